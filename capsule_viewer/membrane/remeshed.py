"""A run whose mesh changes: it can be played and measured, but not fitted."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NoReturn

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.run import Run, checked_times


class RemeshedRun(Run):
    """Runs that follow one another in time. Each of the `segments` has its own mesh and `fields`."""

    _segments: tuple[Run, ...]
    change: str

    def __init__(self, segments: Sequence[Run], change: str = "", notes: tuple[str, ...] = ()) -> None:
        """`change` says where the mesh first changes."""
        vars(self).update(
            _segments=tuple(segments),
            change=change or f"The mesh changes at t = {segments[1].times[0]:g}.",
            times=checked_times(np.concatenate([segment.times for segment in segments])),
            parameters=segments[0].parameters,
            fields={},
            notes=notes,
            forecast_after=np.inf,
        )

    def _refuse(self) -> NoReturn:
        raise InputError(
            f"{self.change} A remeshed run can be played and measured, but this needs one mesh throughout. "
            f"End the run at t = {self._segments[0].times[-1]:g} (--end-time), or leave it out (--leave-out)."
        )

    positions = triangles = property(_refuse)

    @property
    def segments(self) -> tuple[Run, ...]:
        return self._segments

    def mesh_at(self, frame: int) -> tuple[Array, Indices]:
        frame = range(len(self.times))[frame]
        ends = accumulate(len(segment.times) for segment in self._segments)
        segment, end = next(pair for pair in zip(self._segments, ends, strict=True) if frame < pair[1])
        return segment.mesh_at(frame - end)

    def __repr__(self) -> str:
        return f"Run({len(self.times)} snapshots on {len(self._segments)} meshes, {self.parameters})"
