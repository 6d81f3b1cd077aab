"""One membrane followed through time, by a solver or by a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from capsule_viewer.base.arrays import Array, Indices, locked, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.parameters import Parameters

MAX_RUN_BYTES = 8 * 2**30


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Run:
    """Vertex `positions` (T, I, 3) of a mesh of `triangles` (F, 3), at increasing `times` (T,).

    `fields` holds the solver's own point and cell arrays. In a prediction, `notes` says what to
    know before trusting it, and times later than `forecast_after` are past the solver's record.
    """

    positions: Array
    triangles: Indices
    times: Array
    parameters: Parameters
    fields: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    forecast_after: float = np.inf

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        times: ArrayLike,
        parameters: Mapping[str, float] | None = None,
        fields: Mapping[str, NDArray[Any]] | None = None,
        notes: tuple[str, ...] = (),
        forecast_after: float = np.inf,
    ) -> None:
        positions, times = _checked_positions(positions), checked_times(times)
        if len(times) != len(positions):
            raise InputError(f"times has {len(times)} values for {len(positions)} snapshots. Give one each.")
        vars(self).update(
            positions=positions,
            triangles=_checked_triangles(triangles, positions.shape[1]),
            times=times,
            parameters=Parameters(parameters),
            fields={} if fields is None else fields,
            notes=notes,
            forecast_after=forecast_after,
        )

    @property
    def segments(self) -> "tuple[Run, ...]":
        """The stretches of time over which the mesh stays the same."""
        return (self,)

    def mesh_at(self, frame: int) -> tuple[Array, Indices]:
        """One snapshot's vertices and triangles."""
        return self.positions[frame], self.triangles

    def __repr__(self) -> str:
        snapshots, vertices, _ = self.positions.shape
        return f"Run({snapshots} snapshots, {vertices} vertices, {self.parameters})"


def centroids(positions: Array) -> Array:
    """Mean of the vertices: (..., I, 3) to (..., 3)."""
    return np.full(positions.shape[-2], 1 / positions.shape[-2]) @ positions


def mean_radius(vertices: Array) -> float:
    return float(row_norms(vertices - centroids(vertices)).mean())


def check_run_size(source: str, snapshots: float, vertices: int) -> None:
    size = snapshots * vertices * 24
    if size > MAX_RUN_BYTES:
        raise InputError(
            f"{source}: {snapshots:,.0f} snapshots of {vertices:,} vertices take {size / 2**30:,.1f} GiB, "
            f"and one run may take {MAX_RUN_BYTES / 2**30:g} GiB. Use fewer snapshots."
        )


def checked_times(values: ArrayLike) -> Array:
    times = _read_only("times", values)
    if times.ndim != 1 or not times.size or not np.isfinite(times).all():
        raise InputError("times must be a list of one or more finite numbers.")
    if (backward := np.flatnonzero(np.diff(times) <= 0)).size:
        earlier, later = times[backward[0] : backward[0] + 2]
        raise InputError(
            f"times must increase, but {later:g} follows {earlier:g}. Sort them and drop repeats."
        )
    return times


def _checked_positions(values: ArrayLike) -> Array:
    positions = _read_only("positions", values)
    if positions.ndim != 3 or positions.shape[2] != 3 or not positions.size:
        raise InputError(f"positions has shape {positions.shape}. Give (snapshots, vertices, 3).")
    if not np.isfinite(positions).all():
        snapshot, vertex, _ = np.argwhere(~np.isfinite(positions))[0]
        raise InputError(
            f"positions has NaN or infinity at snapshot {snapshot}, vertex {vertex}. "
            "Keep only the snapshots before the run diverged."
        )
    return positions


def _checked_triangles(values: ArrayLike, vertices: int) -> Indices:
    numbers = _read_only("triangles", values)
    if numbers.ndim != 2 or numbers.shape[1] != 3 or not numbers.size:
        raise InputError(f"triangles has shape {numbers.shape}. Give (triangles, 3).")
    if not ((numbers >= 0) & (numbers < vertices) & (numbers == numbers.round())).all():
        raise InputError(
            f"triangles holds numbers from {numbers.min():g} to {numbers.max():g}. "
            f"Give whole vertex numbers from 0 to {vertices - 1}."
        )
    return locked(numbers.astype(np.int64))


def _read_only(name: str, values: ArrayLike) -> Array:
    """The values as doubles, copied unless they are read-only already."""
    try:
        array = np.asarray(values).astype(np.float64, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of real numbers. Give rows of equal length.") from error
    return locked(array.copy()) if array.flags.writeable else array
