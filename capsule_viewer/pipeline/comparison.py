"""A full-order run against a reduced one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, lock_fields, locked, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.distance import check_runs, same_mesh, shape_error
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.timing import nearest_frames, slack


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two runs at the times that they share. Errors are fractions of `length`."""

    fom: Run
    rom: Run
    length: float
    error: Array
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def times(self) -> Array:
        return self.fom.times

    @cached_property
    def aligned_error(self) -> Array:
        """ε(t) with the centroids put together."""
        return locked(shape_error(self.fom, self.rom, self.length, aligned=True))

    @cached_property
    def centroid_error(self) -> Array:
        return locked(row_norms(centroids(self.fom.positions) - centroids(self.rom.positions)) / self.length)

    @cached_property
    def vertex_errors(self) -> Array:
        """How far each vertex is from its counterpart, (T, I)."""
        if not same_mesh(self.fom, self.rom):
            raise InputError("The runs have different meshes, so a vertex has no counterpart. Use `error`.")
        frames = zip(self.fom.positions, self.rom.positions, strict=True)
        return locked(np.array([row_norms(one - other) / self.length for one, other in frames], np.float32))


def compare(fom: Run, rom: Run, length: float = 1.0, *, progress: Progress = silent) -> Comparison:
    """The errors between two runs, at the times that both have."""
    check_runs(fom, rom)
    nearest = nearest_frames(rom.times, fom.times)
    shared = np.flatnonzero(np.abs(rom.times[nearest] - fom.times) <= min(slack(fom.times), slack(rom.times)))
    if not shared.size:
        raise InputError(
            f"The runs share no time: one has t = {fom.times[0]:g} to {fom.times[-1]:g}, the other "
            f"t = {rom.times[0]:g} to {rom.times[-1]:g}. Fit a model to one, and compare the other with it."
        )
    notes = []
    if len(shared) < max(len(fom.times), len(rom.times)):
        notes.append(
            f"The runs have {len(fom.times)} and {len(rom.times)} snapshots. "
            f"They are compared at the {len(shared)} times that they share."
        )
    if not same_mesh(fom, rom):
        notes.append("The meshes differ, so distances are measured from vertex to surface.")
    fom, rom = _frames(fom, shared), _frames(rom, nearest[shared])
    return Comparison(fom, rom, length, shape_error(fom, rom, length, progress=progress), tuple(notes))


def _frames(run: Run, frames: Indices) -> Run:
    if len(frames) == len(run.times):
        return run
    positions = locked(run.positions[frames])
    return Run(
        positions, run.triangles, run.times[frames], run.parameters, None, run.notes, run.forecast_after
    )
