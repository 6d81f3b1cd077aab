"""When each mode is on, and where its eigenvalue lies."""

from typing import TYPE_CHECKING

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.modal.analysis import METHODS, Analysis
from capsule_viewer.modal.results import SwitchingModes
from capsule_viewer.views.figures import ink, muted, time_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

HEIGHT = 0.8  # of a mode's row
MOST_POINTS = 2000
MOST_LABELS = 12


def mode_label(analysis: Analysis, row: int) -> str:
    """Rows count the modes, with a conjugate pair as one."""
    return f"Mode {row + 1}, f = {analysis.result.frequencies[analysis.result.distinct[row]]:.3g}"


def spectrum_points(analysis: Analysis) -> Array:
    """Frequency and growth rate of each row, (rows, 2)."""
    result = analysis.result
    return np.column_stack([result.frequencies, result.growth_rates])[result.distinct]


def draw_modes(analysis: Analysis, figure: "Figure") -> dict[str, Array]:
    timeline, spectrum = figure.subplots(1, 2, width_ratios=(2, 1))
    _spectrum(spectrum, analysis, None)
    return _timeline(timeline, analysis, None)


def draw_timeline(analysis: Analysis, chosen: int | None, figure: "Figure") -> dict[str, Array]:
    return _timeline(figure.add_subplot(), analysis, chosen)


def draw_spectrum(analysis: Analysis, chosen: int | None, figure: "Figure") -> dict[str, Array]:
    return _spectrum(figure.add_subplot(), analysis, chosen)


def _timeline(axes: "Axes", analysis: Analysis, chosen: int | None) -> dict[str, Array]:
    """Row r lies about y = r. Its band is the activation, and its line the amplitude over its own peak."""
    result, columns = analysis.result, {"time": analysis.times}
    switching = isinstance(result, SwitchingModes)
    starts = np.arange(0, len(analysis.times), -(-len(analysis.times) // MOST_POINTS))
    times, activation = analysis.times[starts], analysis.activation
    for row, mode in enumerate(result.distinct):
        amplitude, base, colour = np.abs(result.amplitudes[:, mode]), row + HEIGHT / 2, _colour(row, chosen)
        size = np.maximum.reduceat(amplitude, starts) / (amplitude.max() or 1)
        band = np.maximum.reduceat(activation[:, mode], starts) if switching else size
        axes.fill_between(times, base, base - HEIGHT * band, color=colour, alpha=0.35, linewidth=0)
        axes.plot(times, base - HEIGHT * size, color=colour, linewidth=0.9)
        columns |= {f"activation {row + 1}": activation[:, mode]} if switching else {}
        columns[f"amplitude {row + 1}"] = amplitude
    rows = range(0, len(result.distinct), -(-len(result.distinct) // MOST_LABELS))
    axes.set_yticks(rows, [mode_label(analysis, row) for row in rows])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    shown = "activation (band), amplitude (line)" if switching else "amplitude"
    axes.set(ylim=(len(result.distinct) - 0.4, -0.5), title=f"{METHODS[analysis.method]}: {shown}")
    time_axis(axes)
    return columns


def _spectrum(axes: "Axes", analysis: Analysis, chosen: int | None) -> dict[str, Array]:
    points, strengths = spectrum_points(analysis), analysis.result.strengths[analysis.result.distinct]
    colours = [_colour(row, chosen) for row in range(len(points))]
    axes.axhline(0, color=muted(), linewidth=0.5, zorder=0)
    areas = 10 + 60 * strengths / (strengths.max() or 1)
    axes.scatter(points[:, 0], points[:, 1], areas, colours, alpha=0.8, linewidths=0)
    scaled = points / np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    for row, point in enumerate(points[:MOST_LABELS]):
        neighbour = np.hypot(*(scaled - scaled[row]).T).argsort()[:2][-1]
        offset = (5, 2) if point[1] >= points[neighbour, 1] else (5, -8)  # away from it
        axes.annotate(str(row + 1), point, offset, textcoords="offset points", color=ink(), size="small")
    reach = 0.05 * np.abs(points[:, 0]).max()
    axes.update_datalim([(0, -reach), (0, reach)])  # so that steady modes lie on the line
    axes.set(xlabel="Frequency f", ylabel="Growth rate", title="Spectrum", xmargin=0.12, ymargin=0.15)
    numbers = np.arange(1.0, len(points) + 1)
    return {"mode": numbers, "frequency": points[:, 0], "growth rate": points[:, 1], "strength": strengths}


def _colour(row: int, chosen: int | None) -> str:
    return "C1" if row == chosen else "C0"
