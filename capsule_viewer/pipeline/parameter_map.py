"""A quantity on a grid over one or two of a model's parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral

import numpy as np

from capsule_viewer.base.arrays import Array, lock_fields
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.probing import varied_names

MOST_POINTS = 201  # along each parameter


@dataclass(frozen=True, eq=False)
class ParameterMap:
    """`values` has one axis for each of `names`, along `axes`. The other parameters are `fixed`.

    A value is NaN outside the hull of the `samples` (J, 1 or 2), and where the quantity has no meaning.
    `sample_values` (J,) carry the map to the hull's very edge.
    """

    label: str
    names: tuple[str, ...]
    axes: tuple[Array, ...]
    values: Array
    fixed: Parameters
    samples: Array
    sample_values: Array
    assumptions: str = ""

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def scattered(self) -> tuple[Array, Array]:
        """The distinct points of the grid and the samples, in order, and their values."""
        points = np.vstack([self.samples, list(product(*self.axes))])
        first = np.unique((points / np.ptp(points, axis=0)).round(9), axis=0, return_index=True)[1]
        return points[first], np.append(self.sample_values, self.values)[first]

    @property
    def columns(self) -> dict[str, Array]:
        """As a table, with one row for each point that has a value."""
        grids = dict(zip(self.names, np.meshgrid(*self.axes, indexing="ij"), strict=True))
        grids |= {name: np.full(self.values.shape, value) for name, value in self.fixed.items()}
        return {
            name: grid[~np.isnan(self.values)] for name, grid in (grids | {self.label: self.values}).items()
        }


def mapped(
    model: Model,
    label: str,
    quantity: Callable[[Parameters], float],
    over: Sequence[str] | None,
    at: Mapping[str, float] | None,
    points: int,
    progress: Progress,
) -> ParameterMap:
    """Over the first two parameters that vary and are not in `at`. Others are at the central run's."""
    space, names = model.space, _names(model, over, Parameters(at))
    if not (isinstance(points, Integral) and 2 <= points <= MOST_POINTS):
        raise InputError(f"points is {points!r}. Give a whole number from 2 to {MOST_POINTS}.")
    base = space.complete({**space.central(), **Parameters(at)})
    axes = tuple(np.linspace(*space.ranges[name], points) for name in names)
    samples = np.unique(space.samples[:, [space.names.index(name) for name in names]], axis=0)
    grid = [Parameters(base | dict(zip(names, point, strict=True))) for point in (*samples, *product(*axes))]
    inside = np.flatnonzero([space.contains(each) for each in grid])
    fixed = Parameters({name: value for name, value in base.items() if name not in names})
    if not inside.size:
        raise InputError(f"With {fixed.label}, the map lies outside the sampled parameters. Choose others.")
    values = np.full(len(grid), np.nan)
    for done, index in enumerate(inside):
        progress("Mapping", done, len(inside))
        values[index] = quantity(grid[index])
    at_samples, on_grid = np.split(values, [len(samples)])
    return ParameterMap(
        label, names, axes, on_grid.reshape([points] * len(names)), fixed, samples, at_samples
    )


def _names(model: Model, over: Sequence[str] | None, at: Parameters) -> tuple[str, ...]:
    varied = varied_names(model)
    if over is None:
        over = [name for name in varied if name not in at][:2]
    if not over:
        raise InputError("No parameter is left to map over. Give a model of runs at several parameters.")
    names = (over,) if isinstance(over, str) else tuple(over)
    if len(names) > 2 or len(set(names) & set(varied)) < len(names):
        raise InputError(f"A map over {', '.join(names)} cannot be made. Choose one or two of {varied}.")
    return names
