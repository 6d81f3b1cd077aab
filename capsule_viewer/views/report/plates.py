"""The report's figures: what each shows, and what is said under it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.timing import nearest_frames
from capsule_viewer.pipeline.appraisal import RIVALS, Appraisal
from capsule_viewer.pipeline.settings import DYNAMICS
from capsule_viewer.views import dynamics_plots, hosvd_plots
from capsule_viewer.views.figures import COLUMN, PAGE, Draw, literal
from capsule_viewer.views.measure_plot import PANELS_ACROSS, draw_measures
from capsule_viewer.views.network_plot import draw_network
from capsule_viewer.views.report import pictures
from capsule_viewer.views.report.units import Units
from capsule_viewer.views.sample_plots import draw_heat_maps, draw_samples, varied_columns
from capsule_viewer.views.section_plot import draw_sections
from capsule_viewer.views.validation_plots import draw_validation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INSTANTS = (
    0,
    0.04,
    0.28,
    0.52,
    0.76,
    1,
)  # shares of the run: closer at first, where a capsule changes fastest
MAPPED = (
    "velocity",
    "parachute_depth",
    "taylor",
    "peak_tension",
    "tank_treading_period",
    "steady_time",
    "area",
)
WIDE = PAGE[0]


class Plate(NamedTuple):
    draw: Draw
    size: tuple[float, float]  # inches
    caption: str


class Entry(NamedTuple):
    """`make` raises an InputError where the study has no such figure."""

    name: str
    title: str
    make: Callable[[Appraisal, Units], Plate]


def _capsule(found: Appraisal, units: Units) -> Plate:
    draw = partial(pictures.draw_instants, found=found, frames=_frames(found, INSTANTS[:-1]))
    apart = "" if found.study.channel else " With no channel, the instants are set side by side."
    return Plate(draw, (WIDE, 2.1), f"The solver's run at several times t ({units.time}).{apart}")


def _spatial_modes(found: Appraisal, _: Units) -> Plate:
    _check_motion(found)
    return Plate(
        partial(pictures.draw_spatial_modes, found=found),
        (WIDE, 2.3),
        f"Each is added to the rest shape, which is translucent, and amplified until it moves a vertex by "
        f"{pictures.AMPLITUDE:.0%} of the radius. The flow is to the right.",
    )


def _information(found: Appraisal, _: Units) -> Plate:
    _check_motion(found)
    if len(found.study) == 1 and found.own_singular_values[1] < 1e-12 * found.own_singular_values[0]:
        raise InputError("One mode holds all of the motion, so no rank leaves anything out.")
    caption = "The share that a rank leaves out. A capsule's travel dwarfs its deformation, so RIC flatters."
    if len(found.cluster.members) > 1:
        caption += (
            " Dots mark the model's ranks. For the three flattenings, the left form is a lower bound, since "
            "the fit drops the smallest singular values; the energy form is from the exact norm."
        )
    draw = partial(hosvd_plots.draw_information, cluster=found.cluster, own=found.own_singular_values)
    return Plate(draw, PAGE, caption)


def _residuals(found: Appraisal, _: Units) -> Plate:
    draw = _on_axes(partial(dynamics_plots.draw_residuals, diagnoses=found.diagnoses))
    return Plate(
        draw, COLUMN, "How far one step of each operator, from the record, lands from its next state."
    )


def _eigenvalues(found: Appraisal, _: Units) -> Plate:
    draw = _on_axes(partial(dynamics_plots.draw_eigenvalues, diagnoses=found.diagnoses))
    caption = "With the unit circle. For ROM-B, they are of the step's Jacobian at the last time."
    return Plate(draw, COLUMN, caption)


def _sections(found: Appraisal, units: Units) -> Plate:
    frames, flow = _frames(found, INSTANTS[1:]), found.measures["FOM"].flow
    draw = partial(
        draw_sections, pair=found.comparison, frames=frames, flow=flow, channel=found.study.channel
    )
    return Plate(
        draw, (WIDE, 2.3), f"FOM as dots and ROM as a line, at several times t ({units.time}); {flow.label}."
    )


def _errors(found: Appraisal, _: Units) -> Plate:
    _check_motion(found)
    if not (pairs := found.rival_comparisons):
        raise InputError("Both ROM-A and ROM-B diverge on this run.")
    worst = (
        f"{DYNAMICS[name]} "
        + (f"stays within {100 * pairs[name].error.max():.2g} % of ℓ" if name in pairs else "diverges")
        for name in RIVALS
    )
    draw = partial(dynamics_plots.draw_rival_errors, pairs=pairs, sweep=found.sigma_sweep)
    return Plate(draw, PAGE, f"Each is stepped from rest over the whole run. {', and '.join(worst)}.")


def _samples(found: Appraisal, _: Units) -> Plate:
    count = _parameter_count(found)
    size = {1: (COLUMN[0], 1.2), 2: COLUMN}.get(count, (WIDE, 0.8 * WIDE))
    draw = partial(draw_samples, space=found.model.space, shown=found.index)
    return Plate(
        draw, size, f"The {len(found.study)} runs" + (", over each pair of parameters." if count > 2 else ".")
    )


def _parameter_modes(found: Appraisal, _: Units) -> Plate:
    _check_motion(found)
    size = _maps_size(found, min(found.cluster.hosvd.ranks[1], hosvd_plots.MODES))
    draw = partial(hosvd_plots.draw_parameter_modes, cluster=found.cluster, space=found.model.space)
    return Plate(draw, size, "Their values at the runs. Each mode has unit norm.")


def _parameter_spectrum(found: Appraisal, _: Units) -> Plate:
    _parameter_count(found)
    _check_motion(found)
    draw = _on_axes(partial(hosvd_plots.draw_spectrum, cluster=found.cluster, flattening=1))
    return Plate(draw, COLUMN, "A slow fall means that the runs differ in many ways, and may need clusters.")


def _time_modes(found: Appraisal, _: Units) -> Plate:
    _check_motion(found)
    draw = partial(hosvd_plots.draw_time_modes, cluster=found.cluster)
    caption = "The first modes, which start from zero, and the singular values."
    if np.isnan(found.cluster.truncation_errors).any():
        caption += " Where it is tinted, some runs have ended, and are extended by their own dynamics."
    return Plate(draw, PAGE, caption)


def _error_maps(found: Appraisal, _: Units) -> Plate:
    size, percent = _maps_size(found, len(RIVALS)), 100 * np.array([run.last_errors for run in found.runs])
    maps = {DYNAMICS[name]: values for name, values in zip(RIVALS, percent.T, strict=True)}
    top = np.nan_to_num(percent).max()
    caption = f"On the runs that were fitted, each at its own last time. The worst is {top:.2g} % of ℓ."
    caption += " Where the dynamics diverge, there is no value." * bool(np.isnan(percent).any())
    draw = partial(
        draw_heat_maps, space=found.model.space, maps=maps, label="ε, % of ℓ", vmin=0, vmax=top or 1
    )
    return Plate(draw, size, caption)


def _network(found: Appraisal, _: Units) -> Plate:
    diagnosis = found.diagnoses[RIVALS.index("kernel")]
    caption = (
        f"One step is a⁺ = A [a; κ(a); 1]. This run spans {diagnosis.operator_shape[0]} directions of the "
        f"{found.cluster.hosvd.ranks[0]} spatial modes, and A acts on those. The table holds A."
    )
    return Plate(partial(draw_network, diagnosis=diagnosis), (WIDE, 3.6), caption)


def _validation(found: Appraisal, _: Units) -> Plate:
    validation, percent = found.validation, 100 * found.validation.errors
    caption = (
        f"Each run is predicted from the others: the median of the worst ε is "
        f"{np.median(percent):.2g} % of ℓ, and the largest {percent.max():.2g} %. "
        "On the right, runs that deform alike lie together."
    )
    caption += " Of runs that share a place on the left, the worst shows." * (_parameter_count(found) > 2)
    return Plate(partial(draw_validation, validation=validation, proposals=found.proposals), PAGE, caption)


def _measures(found: Appraisal, units: Units) -> Plate:
    runs, notes = found.measures, " ".join(found.measures["FOM"].notes)
    titles = {name: units.title(name) for name in runs["FOM"] if name != "volume"}
    size = (WIDE, 0.3 + 1.55 * -(-len(titles) // PANELS_ACROSS))
    return Plate(
        partial(draw_measures, titles=titles, runs=runs),
        size,
        f"For {found.fom.parameters.label or 'the run'}. {notes}",
    )


def _measure_maps(found: Appraisal, units: Units) -> Plate:
    values = {name: np.array([run.measures.at(name, -1) for run in found.runs]) for name in MAPPED}
    maps = {literal(units.title(name)): v for name, v in values.items() if np.isfinite(v).any()}
    draw = partial(draw_heat_maps, space=found.model.space, maps=maps)
    return Plate(draw, _maps_size(found, len(maps)), "Of the solver's runs, each at its own last time.")


SECTIONS = {
    "One run": (
        Entry("01-capsule", "The capsule at several times", _capsule),
        Entry("02-spatial-modes", "Spatial modes", _spatial_modes),
        Entry("03-information", "Relative information content", _information),
        Entry("04-residuals", "One-step residuals", _residuals),
        Entry("05-eigenvalues", "Eigenvalues", _eigenvalues),
        Entry("06-sections", "Mid-plane sections", _sections),
        Entry("07-shape-error", "Shape error of ROM-A and ROM-B", _errors),
    ),
    "The study": (
        Entry("08-samples", "The samples", _samples),
        Entry("09-parameter-modes", "Parameter modes", _parameter_modes),
        Entry("10-parameter-spectrum", "Singular values of the parameter flattening", _parameter_spectrum),
        Entry("11-time-modes", "Time modes", _time_modes),
        Entry("12-error-maps", "Shape error at the last time", _error_maps),
        Entry("13-network", "ROM-B as a recurrent network", _network),
    ),
    "Validation": (Entry("14-validation", "Errors on runs that were left out", _validation),),
    "Measures": (
        Entry("15-measures", "Measures against time", _measures),
        Entry("16-measure-maps", "Measures over the parameters", _measure_maps),
    ),
}


def _on_axes(draw: Callable[..., Mapping[str, ArrayLike]]) -> Draw:
    def on_figure(figure: "Figure") -> Mapping[str, ArrayLike]:
        return draw(figure.add_subplot())

    return on_figure


def _frames(found: Appraisal, shares: tuple[float, ...]) -> list[int]:
    times: Array = found.fom.times
    return sorted(set(nearest_frames(times, times[0] + np.ptp(times) * np.array(shares)).tolist()))


def _check_motion(found: Appraisal) -> None:
    if not found.own_singular_values.any():
        raise InputError("The membrane does not move, so it has no modes and no dynamics.")


def _parameter_count(found: Appraisal) -> int:
    if not (count := len(varied_columns(found.model.space))):
        raise InputError("The study has one run, so no parameter varies.")
    return count


def _maps_size(found: Appraisal, maps: int) -> tuple[float, float]:
    if _parameter_count(found) > 2:
        return WIDE, 0.5 + 1.25 * maps
    return (WIDE, 2.3 * ((maps + 1) // 2)) if maps > 1 else COLUMN
