"""The shape error ε(t): the modified Hausdorff distance between two membranes, over a length."""

from collections.abc import Callable
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.base.work import THREADS, Progress, checkpoint, in_parallel, silent
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.timing import same_times

CLOSE_ENOUGH = 1e-3  # as a share of the result


def shape_error(
    fom: Run, rom: Run, length: float = 1.0, *, aligned: bool = False, progress: Progress = silent
) -> Array:
    """MHD / `length` at each time, (T,), as a fraction. `aligned` first puts the centroids together.

    Distances go from vertex to nearest vertex on one mesh, and to the surface on unrelated meshes.
    """
    length = positive_number("length", length)
    check_runs(fom, rom)
    if not same_times(fom.times, rom.times):
        raise InputError(
            "The two runs have different times. Predict at the other's: model.predict(..., times=fom.times)."
        )
    shifts = centroids(fom.positions) - centroids(rom.positions) if aligned else None
    related = same_mesh(fom, rom)

    def measure(frames: Indices) -> list[float]:
        distance = _VertexDistance() if related else _surface_distance(fom, rom, length)
        distances = []
        for n in frames:
            checkpoint()
            moved = rom.positions[n] if shifts is None else rom.positions[n] + shifts[n]
            distances.append(distance(fom.positions[n], moved))
        return distances

    parts = np.array_split(np.arange(len(fom.times)), 2 * THREADS)
    return np.concatenate(list(in_parallel(measure, parts, progress, "Measuring the error"))) / length


def worst_distance(one: Array, other: Array, worst: float = 0.0) -> float:
    """The largest of `worst` and the MHD between the frames of one mesh, to within `CLOSE_ENOUGH`.

    Any pairing of the vertices bounds a frame's MHD: counterparts, or the last searched frame's nearest.
    """
    bounds = np.array([row_norms(a - b).mean() for a, b in zip(one, other, strict=True)])
    there = back = np.arange(one.shape[1])

    def paired(a: Array, b: Array) -> float:
        return float(max(row_norms(a - b.take(there, 0)).mean(), row_norms(b - a.take(back, 0)).mean()))

    for frame in np.argsort(-bounds):
        a, b, enough = one[frame], other[frame], worst * (1 + CLOSE_ENOUGH)
        if bounds[frame] > enough and paired(a, b) > enough:
            checkpoint()
            there, back = _tree(b).query(a)[1], _tree(a).query(b)[1]
            worst = max(worst, paired(a, b))
    return worst


def check_runs(*runs: object) -> None:
    for run in runs:
        if not isinstance(run, Run):
            raise InputError(f"A {type(run).__name__} is not a Run. Give study[0], or model.predict(...).")


def same_mesh(one: Run, other: Run) -> bool:
    return one.positions.shape[1] == other.positions.shape[1] and np.array_equal(
        one.triangles, other.triangles
    )


class _VertexDistance:
    """Exact MHD between successive frames of one mesh, which mostly needs no search.

    A vertex's counterpart is its nearest point if their gap is under half the counterpart's
    distance to any other vertex. That spacing is measured on one frame, and then bounded on
    later ones by how much the membrane has deformed since.
    """

    def __init__(self) -> None:
        self._shape: Array | None = None
        self._spacing: Array = np.zeros(1)

    def __call__(self, one: Array, other: Array) -> float:
        gaps = row_norms(one - other)
        room = 3 * gaps + gaps.max()  # needed on `one`, for both meshes to have twice the gap
        doubtful = np.ones(len(one), bool)
        if self._shape is not None:
            moved = one - self._shape
            drift = row_norms(moved - centroids(moved))
            doubtful = self._spacing - drift - drift.max() < room
        if not doubtful.any():
            return float(gaps.mean())
        tree = _tree(one)
        if self._shape is None or (self._spacing > 2 * room).mean() > 0.9:
            self._shape, self._spacing = one, tree.query(one, k=[2])[0][:, 0]
            doubtful = self._spacing < room
            if not doubtful.any():
                return float(gaps.mean())
        to_one = tree.query(other[doubtful])[0].sum()
        to_other = _tree(other).query(one[doubtful])[0].sum()
        return float((gaps[~doubtful].sum() + max(to_one, to_other)) / len(one))


def _tree(points: Array) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)


def _surface_distance(fom: Run, rom: Run, length: float) -> Callable[[Array, Array], float]:
    from capsule_viewer.membrane.surface import distance_to_surface

    def distance(one: Array, other: Array) -> float:
        one, other = one / length, other / length  # VTK's tolerances are absolute
        there = distance_to_surface(one, other, rom.triangles).mean()
        back = distance_to_surface(other, one, fom.triangles).mean()
        return length * float(max(there, back))

    return distance
