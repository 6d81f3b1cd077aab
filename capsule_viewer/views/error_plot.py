"""The plot of ε(t)."""

from typing import TYPE_CHECKING, NamedTuple

from capsule_viewer.base.arrays import Array
from capsule_viewer.views.figures import literal, time_axis
from capsule_viewer.views.layers import layers_of
from capsule_viewer.views.subject import Subject
from capsule_viewer.views.ticks import numeral

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDEST_LINEAR = 20  # ratio of two curves' worst errors, beyond which the scale is logarithmic


class Curve(NamedTuple):
    label: str
    times: Array
    percent: Array
    style: str


def error_curves(subject: Subject) -> list[Curve]:
    """Each model's measured error, and its estimate at the times that the solver has not run."""
    curves = []
    for layer in layers_of(subject):
        times, estimate = layer.run.times, getattr(layer.run, "error_estimate", None)
        if pair := layer.comparison:
            curves.append(Curve(layer.name, pair.times, 100 * pair.error, f"C{layer.series}-"))
        first = len(pair.times) if pair else 0
        if estimate is not None and first < len(times):
            label = f"{layer.name}, estimated"
            curves.append(Curve(label, times[first:], 100 * estimate[first:], f"C{layer.series}--"))
    return curves


def draw_errors(subject: Subject, figure: "Figure") -> dict[str, Array]:
    axes, curves = figure.add_subplot(), error_curves(subject)
    columns: dict[str, Array] = {}
    worst = [curve.percent.max() for curve in curves]
    for label, times, percent, style in curves:
        [line] = axes.plot(
            times, percent, style, label=f"{literal(label)}: at most {numeral(percent.max(), 2)} %"
        )
        if subject.rival and style.startswith("C1"):  # so that it shows where the rival's lies on it
            line.set_linewidth(2.5 * line.get_linewidth())
        columns |= {f"t ({label})": times, f"ε, % of ℓ ({label})": percent}
    if max(worst) > WIDEST_LINEAR * min(worst) > 0:
        axes.set(yscale="log", ylim=(min(worst) / 10, 2 * max(worst)))
    else:
        axes.set_ylim(0, 1.1 * max(worst) or 1)
        axes.locator_params(axis="y", nbins=4)
        axes.yaxis.set_major_formatter(lambda value, _: numeral(value))
    axes.set_ylabel("ε, % of ℓ")
    axes.grid(axis="y")
    shade_forecast(axes, subject, "Forecast")
    columns_that_fit = max(1, int(figure.get_figwidth() / 2.3))
    axes.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=columns_that_fit, borderaxespad=0, borderpad=0.2
    )
    return columns


def shade_forecast(axes: "Axes", subject: Subject, label: str = "") -> None:
    """Make x the subject's time, and tint what lies past the solver's record."""
    time_axis(axes)
    if (end := subject.times[-1]) > subject.times[0]:
        axes.set_xlim(subject.times[0], end)
    if end > subject.run.forecast_after:
        axes.axvspan(subject.run.forecast_after, end, color="C1", alpha=0.1, linewidth=0, label=label)
