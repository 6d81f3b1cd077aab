"""The runs, and a value of each, over the parameters."""

from collections.abc import Mapping
from itertools import combinations
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.reduction.interpolant import varying
from capsule_viewer.views.figures import ink, literal
from capsule_viewer.views.symbols import symbol
from capsule_viewer.views.ticks import numeral

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LABEL_WIDTH = 20
SPARSEST_GRID = 0.6  # the share of a grid's cells that must hold a run


def parameter_label(name: str) -> str:
    """A name too long for one line breaks between its words."""
    text = symbol(name).replace("_", " ") if len(name) > LABEL_WIDTH else symbol(name)
    return literal(fill(text, LABEL_WIDTH, max_lines=3, placeholder="…"))


def varied_columns(space: ParameterSpace) -> list[int]:
    return [int(column) for column in np.flatnonzero(varying(space.samples))]


def shown_columns(space: ParameterSpace) -> list[int]:
    """The parameters that a map's axes stand for: the first two that vary."""
    return varied_columns(space)[:2]


def sample_columns(space: ParameterSpace) -> dict[str, Array]:
    return dict(zip(space.names, space.samples.T, strict=True))


def draw_samples(figure: "Figure", space: ParameterSpace, shown: int) -> dict[str, Array]:
    """Over each pair of parameters, with a ring around the run of index `shown`."""
    columns = varied_columns(space)
    side, labels = max(len(columns) - 1, 1), [parameter_label(space.names[each]) for each in columns]
    places = np.column_stack([space.samples[:, columns], np.zeros(len(space.samples))])
    grid = figure.subplots(side, side, squeeze=False, sharex="col", sharey="row")
    for x, y in combinations(range(side + 1), 2):
        axes = grid[y - 1, x]
        [dots] = axes.plot(places[:, x], places[:, y], "C0o", label="Solver's run")
        [ring] = axes.plot(*places[shown, [x, y]], "C1o", ms=8, fillstyle="none", label="Shown in detail")
        axes.set(xlabel=labels[x], ylabel=[*labels, ""][y], xmargin=0.1, ymargin=0.1)
        _tick_narrowly(axes)
    for axes in grid[np.triu_indices(side, 1)]:
        axes.remove()
    if len(columns) == 1:
        grid[0, 0].yaxis.set_visible(False)
        grid[0, 0].spines["left"].set_visible(False)
    figure.legend(handles=[dots, ring], loc="outside upper right", ncols=2, handletextpad=0.2)
    return sample_columns(space)


def draw_over_samples(
    axes: "Axes",
    space: ParameterSpace,
    values: Array,
    label: str,
    scale: str = "linear",
    cells: bool = False,
    **colours: Any,
) -> Array:
    """As colours over two parameters, or as heights over one. Returns where the runs are drawn, (J, 2).

    Runs on a grid fill its `cells`, if wanted. Of runs in one place, the largest value shows.
    """
    columns = shown_columns(space)
    names = [parameter_label(space.names[column]) for column in columns]
    if len(columns) < 2:
        places = np.column_stack([space.samples[:, columns] if columns else [1], values])
        axes.plot(*places[np.argsort(places[:, 0])].T, "o-")
        axes.set(xlabel=names[0] if names else "Run", ylabel=label, yscale=scale)
        axes.update_datalim(
            [(places[0, 0], colours[end]) for end in ("vmin", "vmax") if end in colours] or []
        )
        return places
    places, order = space.samples[:, columns], np.nan_to_num(np.abs(values), nan=-1).argsort()
    (xs, x), (ys, y) = (np.unique(each[order], return_inverse=True) for each in places.T)
    if cells and len(np.unique(places, axis=0)) >= SPARSEST_GRID * len(xs) * len(ys):
        grid = _last_in_each_cell(values[order], y, x)
        drawn: Any = axes.pcolormesh(xs, ys, grid, norm=scale, edgecolors="face", linewidth=0.1, **colours)
    else:
        size = np.clip(2000 / len(values), 8, 45)
        edges: dict[str, Any] = {"edgecolors": ink(), "linewidths": 0.25}
        drawn = axes.scatter(xs[x], ys[y], size, values[order], norm=scale, **edges, **colours)
        axes.margins(0.07, 0.09)
    axes.figure.colorbar(drawn, ax=axes, label=label, aspect=25, pad=0.02).outline.set_visible(False)
    axes.set(xlabel=names[0], ylabel=names[1])
    return places


def draw_heat_maps(
    figure: "Figure", space: ParameterSpace, maps: Mapping[str, Array], label: str = "", **colours: Any
) -> dict[str, Array]:
    """Two in a row, each under its title. With more than two parameters, a row of plots for each."""
    columns = varied_columns(space)
    if len(columns) > 2:
        grid = figure.subplots(len(maps), len(columns), squeeze=False, sharex="col", sharey="row")
        for row, (title, values) in zip(grid, maps.items(), strict=True):
            for axes, column in zip(row, columns, strict=True):
                axes.plot(space.samples[:, column], values, "o", markersize=2.5, alpha=0.6)
                axes.set(xlabel=parameter_label(space.names[column]), xmargin=0.15)
                axes.set_ylabel(fill(", ".join(filter(None, (title, label))), LABEL_WIDTH))
                _tick_narrowly(axes)
    else:
        for number, (title, values) in enumerate(maps.items(), 1):
            axes = figure.add_subplot((len(maps) + 1) // 2, min(len(maps), 2), number, title=title)
            draw_over_samples(axes, space, values, label, cells=True, **colours)
    return sample_columns(space) | {", ".join(filter(None, (title, label))): maps[title] for title in maps}


def _tick_narrowly(axes: "Axes") -> None:
    """For one of a grid of plots, where a power of ten beside the ticks would run into the label."""
    axes.label_outer()
    if axes.get_gridspec().ncols > 1:  # type: ignore[union-attr]
        axes.locator_params(axis="x", nbins=3)
        axes.xaxis.set_major_formatter(lambda value, _: numeral(value))


def _last_in_each_cell(values: Array, rows: Indices, columns: Indices) -> Array:
    grid = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    grid[rows, columns] = values
    return grid
