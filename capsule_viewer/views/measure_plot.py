"""A measure against time, and a map over the parameters."""

from collections.abc import Mapping
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.measures import MEASURES, Measures
from capsule_viewer.pipeline.parameter_map import ParameterMap
from capsule_viewer.views.figures import ink, literal, time_axis
from capsule_viewer.views.sample_plots import parameter_label
from capsule_viewer.views.symbols import in_symbols

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, FigureBase

LEGEND_ENTRIES = 8
LEVELS = 10
PANELS_ACROSS, TITLE_WIDTH = 3, 28


def draw_measure(name: str, runs: Mapping[str, Measures], figure: "FigureBase") -> dict[str, Array]:
    """One curve for each labelled run that has the measure. One whose label starts with ROM is dashed."""
    columns = _draw_curves(axes := figure.add_subplot(title=MEASURES[name].title), name, runs)
    if 0 < len(axes.lines) <= LEGEND_ENTRIES:
        axes.legend(**({} if len(axes.lines) <= 2 else {"loc": "upper left", "bbox_to_anchor": (1, 1)}))
    return columns


def draw_measures(
    figure: "Figure", titles: Mapping[str, str], runs: Mapping[str, Measures]
) -> dict[str, Array]:
    """A panel for each measure that has a title. The runs share their times."""
    columns, rows = {"t": next(iter(runs.values())).times}, -(-len(titles) // PANELS_ACROSS)
    for number, (name, title) in enumerate(titles.items(), 1):
        axes = figure.add_subplot(rows, PANELS_ACROSS, number)
        axes.set_title(literal(fill(title, TITLE_WIDTH)))
        _draw_curves(axes, name, runs)
        columns |= {f"{title}, {label}": each[name] for label, each in runs.items() if name in each}
    figure.legend(handles=figure.axes[0].lines, loc="outside upper right", ncols=len(runs))
    return columns


def _draw_curves(axes: "Axes", name: str, runs: Mapping[str, Measures]) -> dict[str, Array]:
    columns: dict[str, Array] = {}
    for label, measures in runs.items():
        if name in measures:
            style = {"FOM": "C0-", "ROM": "C1--"}.get(label[:3], "-")
            axes.plot(
                measures.times,
                measures[name],
                style,
                label=literal(label),
                lw=2.2 if style == "C0-" else None,
            )
            columns |= {f"t ({label})": measures.times, f"{name} ({label})": measures[name]}
    axes.grid(axis="y")
    time_axis(axes)
    return columns


def draw_map(
    found: ParameterMap,
    figure: "FigureBase",
    marked: Mapping[str, float] | None = None,
    colours: str | None = None,
) -> dict[str, Array]:
    """The solver's runs are dots, and the `marked` parameters a cross."""
    axes = figure.add_subplot(xlabel=parameter_label(found.names[0]))
    axes.set_title(literal(found.label + (f"\n{in_symbols(found.fixed)}" if found.fixed else "")))
    if len(found.names) == 1:
        axes.plot(*found.scattered, "C1-")
        axes.plot(found.samples, found.sample_values, "C1o")
        axes.grid(axis="y")
        if marked:
            axes.axvline(marked[found.names[0]], color=ink(), linewidth=0.8)
    else:
        _draw_plane(axes, found, colours)
        if marked:
            axes.plot(
                *(marked[name] for name in found.names),
                "X",
                c="white",
                mec="black",
                ms=7,
                clip_on=False,
                zorder=4,
            )
    return found.columns


def _draw_plane(axes: "Axes", found: ParameterMap, colours: str | None) -> None:
    from matplotlib.tri import Triangulation

    points, values = found.scattered
    points, values = points[~np.isnan(values)], values[~np.isnan(values)]
    scaled = (points - points[0]) / np.ptp(found.samples, axis=0)
    if np.linalg.matrix_rank(scaled, 1e-6) < 2:  # the points are in line
        filled: Any = axes.scatter(points[:, 0], points[:, 1], c=values, cmap=colours)
    else:
        mesh = Triangulation(points[:, 0], points[:, 1], Triangulation(*scaled.T).triangles)
        filled = axes.tricontourf(mesh, values, LEVELS, cmap=colours)
    axes.figure.colorbar(filled, ax=axes).outline.set_visible(False)
    axes.plot(*found.samples.T, "o", c="white", mec="black", mew=0.4, ms=2.2, clip_on=False, zorder=3)
    axes.set_ylabel(parameter_label(found.names[1]))
    axes.locator_params(nbins=5)
