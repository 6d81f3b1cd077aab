"""The plot of ε(t)."""

from typing import TYPE_CHECKING, NamedTuple

from capsule_viewer.base.arrays import Array
from capsule_viewer.views.figures import time_axis
from capsule_viewer.views.subject import Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Curve(NamedTuple):
    label: str
    times: Array
    percent: Array
    style: str


def error_curves(subject: Subject) -> list[Curve]:
    comparison = subject.comparison
    return [Curve("ROM", comparison.times, 100 * comparison.error, "C1-")] if comparison else []


def draw_errors(subject: Subject, figure: "Figure") -> dict[str, Array]:
    axes = figure.add_subplot()
    columns: dict[str, Array] = {}
    for label, times, percent, style in error_curves(subject):
        axes.plot(times, percent, style, label=f"{label}: worst {percent.max():.2g} %")
        columns |= {f"t ({label})": times, f"ε, % of ℓ ({label})": percent}
    time_axis(axes)
    return columns
