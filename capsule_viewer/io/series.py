"""Writing a run for ParaView: a .pvd series, or one VTKHDF file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.labels import labels_for
from capsule_viewer.io.output import PathLike, checked_target
from capsule_viewer.io.writers.pvd import write_pvd
from capsule_viewer.io.writers.stretch import Stretch
from capsule_viewer.io.writers.vtkhdf import write_vtkhdf
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.run import Run

WRITERS = {".pvd": write_pvd, ".vtkhdf": write_vtkhdf}


def save_series(
    run: Run,
    path: PathLike,
    channel: Channel | None = None,
    length: float | None = None,
    *,
    fields: Mapping[str, NDArray[Any]] | None = None,
    progress: Progress = silent,
) -> None:
    """Write the run with its own fields and any more `fields`, each (T, I, ...) or (T, F, ...).

    Only a series of ours is replaced.
    """
    target = checked_target(path, *WRITERS)
    stretches, start = [], 0
    for segment in run.segments:
        more = {name: values[start : start + len(segment.times)] for name, values in (fields or {}).items()}
        stretches.append(_stretch(segment, {**segment.fields, **more}))
        start += len(segment.times)
    WRITERS[target.suffix.lower()](target, stretches, labels_for(run, channel, length), progress)


def _stretch(run: Run, fields: Mapping[str, NDArray[Any]]) -> Stretch:
    stretch, snapshots = Stretch(run, {}, {}), len(run.times)
    holders = {len(run.triangles): stretch.cell_data, run.positions.shape[1]: stretch.point_data}
    for name, stored in fields.items():
        values = np.asarray(stored)
        if (
            values.ndim < 2
            or len(values) != snapshots
            or values.shape[1] not in holders
            or values.dtype.kind not in "fiub"
        ):
            raise InputError(
                f"The field {name} has shape {values.shape}. "
                "Give real numbers for each snapshot and each vertex or triangle."
            )
        values = values.view(np.uint8) if values.dtype == bool else values
        holders[values.shape[1]][name] = values.reshape(*values.shape[:2], -1) if values.ndim > 3 else values
    return stretch
