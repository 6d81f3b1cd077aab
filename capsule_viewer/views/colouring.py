"""Fields as colours, on a scale that stays fixed through a run."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.fields import FIELDS, scalar_field
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.run import Run
from capsule_viewer.views.display import ERROR, PLAIN, SOLVER, Display
from capsule_viewer.views.layers import Layer, layers_of
from capsule_viewer.views.style import DIVERGING, ERRORS, SEQUENTIAL
from capsule_viewer.views.subject import Subject, frame_at, sampled_frames
from capsule_viewer.views.ticks import round_step

OUTLIERS = 0.1  # % of the values at each end, which may lie beyond an automatic range
LOPSIDED = 4  # ratio of the two signs' reach, beyond which zero is not put in the middle
NARROWEST = 1e-5  # range, over the size of the values: below it they are one value and rounding
LEAST_ERROR = 1e-4  # % of ℓ at the scale's end, so that an exact model's rounding shows no pattern


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    signed: bool = False
    one_sided_map: str = SEQUENTIAL

    @property
    def colour_map(self) -> str:
        return DIVERGING if self.signed and self.low == -self.high else self.one_sided_map


def colour_choices(subject: Subject) -> dict[str, str]:
    """{label: colour} for all that this subject can show."""
    known = {each.label: name for name, each in FIELDS.items() if not each.absence(subject.run)}
    own = subject.fom.segments[0].fields if subject.fom else ()
    return {"Nothing": PLAIN, "Vertex error": ERROR, **known, **{f"Solver: {n}": SOLVER + n for n in own}}


def colour_label(colour: str) -> str:
    if field := FIELDS.get(colour):
        return ", ".join(filter(None, [field.label, field.unit.replace("length", "ℓ")]))
    return "Vertex error, % of ℓ" if colour == ERROR else colour.removeprefix(SOLVER)


def values_at(layer: Layer, frame: int, colour: str, material: Material, length: float) -> Array | None:
    """One value for each vertex or each triangle, in the label's units; None if the layer has none."""
    if field := FIELDS.get(colour):
        power = field.unit.startswith("1/length") - field.unit.startswith("length")
        return scalar_field(layer.run, colour, frame, material) * length**power
    if colour == ERROR and (pair := layer.comparison):
        if (shared := frame_at(pair.fom, layer.run.times[frame])) is not None:
            return 100 / length * row_norms(pair.fom.positions[shared] - pair.rom.positions[shared])
    elif colour.startswith(SOLVER):
        return _solver_values(layer.run, frame, colour.removeprefix(SOLVER))
    return None


def scale_of(subject: Subject, display: Display) -> Scale | None:
    if display.colour == PLAIN:
        return None
    scale = _automatic_scale(subject.whole or subject, display.colour, display.material)
    ends = display.colour_range
    return replace(scale, low=ends[0], high=ends[1]) if scale and ends else scale


def warm_up(subject: Subject, display: Display) -> None:
    """Do, on any thread, the slow work that is kept for drawing this subject. Drawing reports any error."""
    with suppress(InputError):
        _ = subject.extents, scale_of(subject, display)


def scale_over(samples: Sequence[Array], colour: str) -> Scale:
    values = np.concatenate(samples)
    values = values[np.isfinite(values)]
    shares = (OUTLIERS, 100 - OUTLIERS)
    low, high = np.percentile(values, shares).tolist() if values.size else (0, 0)
    if colour == ERROR:
        low, high = 0, max(high, LEAST_ERROR)
    signed = colour not in FIELDS or FIELDS[colour].signed
    step = round_step(max((high - low) / 20, NARROWEST * max(-low, high)) or 1)
    low, high = step * np.floor(low / step + 1e-6), step * np.ceil(high / step - 1e-6)
    if signed and LOPSIDED * min(-low, high) > max(-low, high):
        low, high = -max(-low, high), max(-low, high)
    return Scale(
        colour_label(colour),
        float(low),
        float(max(high, low + step)),
        signed,
        ERRORS if colour == ERROR else SEQUENTIAL,
    )


@lru_cache(maxsize=2)
def _automatic_scale(subject: Subject, colour: str, material: Material) -> Scale | None:
    samples = [
        values
        for layer in layers_of(subject)
        for frame in sampled_frames(layer.run)
        if not (layer.elsewhere and colour in FIELDS)
        and (values := values_at(layer, frame, colour, material, subject.length)) is not None
    ]
    if not samples and colour != ERROR:
        known = ", ".join(colour_choices(subject).values())
        raise InputError(f"The solver's run has no array {colour_label(colour)!r}. Choose from {known}.")
    return scale_over(samples, colour) if samples else None


def _solver_values(run: Run, frame: int, name: str) -> Array | None:
    for segment in run.segments:
        if 0 <= frame < len(segment.times) and name in segment.fields:
            return _magnitudes(segment, name)[frame]
        frame -= len(segment.times)
    return None


@lru_cache(maxsize=1)
def _magnitudes(run: Run, name: str) -> Array:
    """Kept, because the solver's arrays are read from their files each time."""
    values = np.asarray(run.fields[name], float)
    if values.ndim < 2 or values.shape[1] not in (run.positions.shape[1], len(run.triangles)):
        raise InputError(f"The array {name!r} is not on the vertices or the triangles. Choose another.")
    values = values.reshape(*values.shape[:2], -1)
    return values[..., 0] if values.shape[2] == 1 else row_norms(values)
