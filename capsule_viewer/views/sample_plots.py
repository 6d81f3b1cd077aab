"""A value of each run, over the parameters."""

from typing import TYPE_CHECKING, Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.reduction.interpolant import varying
from capsule_viewer.views.figures import ink, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def shown_columns(space: ParameterSpace) -> list[int]:
    """The parameters that a map's axes stand for: the first two that vary."""
    return [int(column) for column in np.flatnonzero(varying(space.samples))[:2]]


def draw_over_samples(
    axes: "Axes", space: ParameterSpace, values: Array, label: str, scale: str = "linear", **colours: Any
) -> Array:
    """As colours over two parameters, or as heights over one. Returns where the runs are drawn, (J, 2)."""
    columns = shown_columns(space)
    names = [literal(space.names[column]) for column in columns]
    if len(columns) < 2:
        places = np.column_stack([space.samples[:, columns] if columns else [1], values])
        axes.plot(*places[np.argsort(places[:, 0])].T, "o-")
        axes.set(xlabel=names[0] if names else "Run", ylabel=label, yscale=scale)
        return places
    places, size = space.samples[:, columns], np.clip(2000 / len(values), 8, 45)
    dots = axes.scatter(
        places[:, 0], places[:, 1], size, values, norm=scale, edgecolors=ink(), linewidths=0.25, **colours
    )
    axes.figure.colorbar(dots, ax=axes, label=label, aspect=25, pad=0.02).outline.set_visible(False)
    axes.set(xlabel=names[0], ylabel=names[1], xmargin=0.07, ymargin=0.09)
    return places
