"""The parameters and the modulus of a real capsule, from the outline of its steady shape."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, Mask, lock_fields
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.match_quality import looseness, quality, rivalry, unfit
from capsule_viewer.pipeline.matching import STRAY, Match, matches, refined, slid_misfit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.modulus import Experiment
from capsule_viewer.pipeline.parameter_map import ParameterMap, mapped
from capsule_viewer.pipeline.steady_shapes import SteadyShapes

TOLERANCE = 0.005
MOST_POINTS = 1000  # a longer outline is thinned
MOST_STRAYS = 0.05
LARGEST = 1e12
MAP_POINTS = 19


@dataclass(frozen=True, eq=False)
class Identification:
    """`uncertainty` is one standard deviation. Believe the numbers only if they are `determined`.

    `outline` (P, 2), its `strays` (P,) and the matched `section` (S, 2, 2) are in the given coordinates,
    as `radius` is in their unit. `misfit` is the root-mean-square gap over ℓ. `modulus` is Gs in N/m.
    """

    parameters: Parameters
    uncertainty: Parameters
    determined: bool
    reason: str
    misfit: float
    modulus: float | None
    modulus_uncertainty: float | None
    radius: float | None
    outline: Array = field(repr=False)
    strays: Mask = field(repr=False)
    section: Array = field(repr=False)
    _shapes: SteadyShapes = field(repr=False)
    _placed: Array = field(repr=False)

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def lines(self) -> list[str]:
        return self.lines_with(str)

    def lines_with(self, symbol: Callable[[str], str]) -> list[str]:
        """The result in words, with no number that should not be believed."""
        if not self.determined:
            return [self.reason]
        values = [
            f"{symbol(name)} = {_rounded(self.parameters[name], self.uncertainty[name])}"
            for name in self._shapes.names
        ]
        if self.modulus and self.modulus_uncertainty:
            values.append(f"Gs = {_rounded(self.modulus, self.modulus_uncertainty)} N/m")
        return [*values, self.reason]

    def misfit_map(self, points: int = MAP_POINTS, progress: Progress = silent) -> ParameterMap:
        """The misfit in % of ℓ over the first two parameters that were sought, with the others as found."""
        shapes, placed = self._shapes, self._placed[: MOST_POINTS // 5]

        def misfit(parameters: Parameters) -> float:
            return 100 * slid_misfit(shapes.section(shapes.model.predict(parameters, [shapes.time])), placed)

        ranges = shapes.model.space.ranges
        at = {name: np.clip(value, *ranges[name]) for name, value in self.parameters.items()}
        return mapped(shapes.model, "Misfit (% of ℓ)", misfit, shapes.names[:2], at, points, progress)


def identify(
    model: Model,
    outline: ArrayLike,
    *,
    width: float | None = None,
    known: Mapping[str, float] | None = None,
    capillary: str | None = None,
    size: str | None = None,
    time: float | None = None,
    tolerance: float = TOLERANCE,
    **experiment: float | None,
) -> Identification:
    """Match the mid-plane `outline` (P, 2), with x along the flow, to the model's shape at its last time.

    Points are in units of ℓ, unless the channel's full `width` is given in theirs. `capillary` and `size`
    name those parameters. `Experiment` describes the viscosity and the speeds, which give the modulus.
    """
    shapes, conditions = SteadyShapes(model, known, time), Experiment(**experiment)
    capillary, size = _role(model, capillary, "Ca"), _role(model, size, "a_over_l")
    if conditions.viscosity and not capillary:
        raise InputError(
            f"The modulus needs Ca. Say which of {', '.join(model.space.names)} is the capillary number."
        )
    given, unit = _distinct_points(outline), _unit(model, width)
    middle = np.percentile(given, [3, 97], axis=0).mean(axis=0)
    points = (given - middle) / unit
    found, strays = _without_strays(shapes, points)
    best, points = found[0], points[~strays]
    judged = quality(shapes, points, best, steady=time is None)

    loose = {
        name: reason
        for name in shapes.names
        if (
            reason := looseness(shapes, best, judged, name, name == capillary)
            or rivalry(shapes, points, found, judged, name)
        )
    }
    vital = [capillary] if capillary in shapes.names else shapes.names
    doubt = unfit(points, best, shapes, judged, positive_number("tolerance", tolerance))
    doubt = doubt or next((loose[name] for name in vital if name in loose), None)
    remarks = [f"The model matches the outline to {100 * judged.misfit:.2g} % of ℓ.", *loose.values()]
    remarks += [f"Stray points left out: {strays.sum()}."] * bool(strays.any())
    modulus: tuple[float | None, float | None] = None, None
    if conditions.viscosity and capillary and not doubt:
        modulus = conditions.modulus(shapes, capillary, best.point, judged.covariance)
    parameters = shapes.parameters(best.point)
    deviations = dict(zip(shapes.names, shapes.span * judged.deviations, strict=True))
    return Identification(
        parameters,
        Parameters(dict.fromkeys(parameters, 0.0) | deviations),
        not doubt,
        doubt or " ".join(remarks),
        judged.misfit,
        *modulus,
        parameters[size] * unit if size and not doubt else None,
        given,
        strays,
        middle + unit * best.unplaced(shapes.contour(best.point).segments),
        shapes,
        best.placed(points),
    )


def _role(model: Model, given: str | None, usual: str) -> str | None:
    names = model.space.names
    if given is not None and given not in names:
        raise InputError(f"The model has no parameter {given!r}. Its parameters are {', '.join(names)}.")
    return given or (usual if usual in names else None)


def _unit(model: Model, width: float | None) -> float:
    """ℓ in the outline's unit. Without a channel, `width` is 2ℓ."""
    if width is None:
        return 1.0
    half_width = model.channel.half_width if model.channel else model.length
    return positive_number("The channel's width", width) / 2 * model.length / half_width


def _distinct_points(outline: ArrayLike) -> Array:
    """In an order that does not depend on the given one, and of which any start is a fair sample."""
    try:
        points = np.asarray(outline).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError("outline is not an array of numbers. Read a file with cv.load_outline.") from error
    if points.ndim != 2 or points.shape[1] != 2 or not points.size:
        raise InputError(f"outline has shape {points.shape}. Give (points, 2), with x along the flow.")
    if not (np.abs(points) < LARGEST).all():
        raise InputError("outline holds NaN or a huge number. Remove those points.")
    points = np.unique(points @ [1, 1j])
    return np.random.default_rng(0).permutation(points)[:MOST_POINTS].view(float).reshape(-1, 2)


def _without_strays(shapes: SteadyShapes, points: Array) -> tuple[list[Match], Mask]:
    """A few points far from all the others' curve, such as specks of dust, are left out."""
    found = matches(shapes, points)
    gaps = np.abs(found[0].gaps(shapes, points))
    strays = gaps > max(STRAY, 8 * np.median(gaps))
    if not 0 < strays.mean() <= MOST_STRAYS:
        return found, np.zeros(len(points), bool)
    return [refined(shapes, points[~strays], match) for match in found], strays


def _rounded(value: float, deviation: float) -> str:
    """To the second digit of the deviation."""
    digits = max(0, 1 - int(np.floor(np.log10(deviation))))
    return f"{value:.{digits}f} ± {deviation:.{digits}f}"
