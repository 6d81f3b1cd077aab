"""Writing a run for ParaView: a .pvd series, or one VTKHDF file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.labels import labels_for
from capsule_viewer.io.output import PathLike, checked_target
from capsule_viewer.io.writers.pvd import write_pvd
from capsule_viewer.io.writers.stretch import Batch, Stretch
from capsule_viewer.io.writers.vtkhdf import write_vtkhdf
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.fields import FIELDS, field
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.run import Run

WRITERS = {".pvd": write_pvd, ".vtkhdf": write_vtkhdf}
COMPUTED = " (computed)"  # after a membrane field's name, if the solver has an array of that name


def save_series(
    run: Run,
    path: PathLike,
    channel: Channel | None = None,
    length: float | None = None,
    *,
    material: Material | None = None,
    fields: Mapping[str, ArrayLike] | None = None,
    progress: Progress = silent,
) -> None:
    """Write the run with its own fields and any more `fields`, each (T, I, ...) or (T, F, ...).

    With a `material`, the membrane's fields are written too. Only a series of ours is replaced.
    """
    target = checked_target(path, *WRITERS)
    computed = [name for name, each in FIELDS.items() if material and not each.absence(run)]
    stretches, start = [], 0
    for segment in run.segments:
        own = slice(start, start := start + len(segment.times))
        more = {name: np.atleast_1d(values)[own] for name, values in (fields or {}).items()}
        stretches.append(_stretch(segment, {**segment.fields, **more}, computed, material))
    WRITERS[target.suffix.lower()](target, stretches, labels_for(run, channel, length), progress)


def _stretch(
    run: Run, fields: Mapping[str, ArrayLike], computed: list[str], material: Material | None
) -> Stretch:
    stored = {name: _checked(run, name, np.asarray(values)) for name, values in fields.items()}

    def batch(frames: slice) -> Batch:
        found = Batch(run.times[frames], run.positions[frames], {}, {})
        for name, values in stored.items():
            holder = found.point_data if values.shape[1] == run.positions.shape[1] else found.cell_data
            holder[name] = values[frames]
        for name in computed:
            holder = found.point_data if FIELDS[name].on == "vertices" else found.cell_data
            holder[name + COMPUTED * (name in stored)] = field(run, name, frames, material).astype(np.float32)
        return found

    return Stretch(run, batch)


def _checked(run: Run, name: str, values: NDArray[Any]) -> NDArray[Any]:
    shapes = [(len(run.times), count) for count in (run.positions.shape[1], len(run.triangles))]
    if values.shape[:2] not in shapes or values.dtype.kind not in "fiub":
        raise InputError(
            f"The field {name} has shape {values.shape}. "
            "Give real numbers for each snapshot and each vertex or triangle."
        )
    values = values.astype({"?": "u1", "e": "f4", "g": "f8"}.get(values.dtype.char, values.dtype), copy=False)
    return values.reshape(*values.shape[:2], -1) if values.ndim > 3 else values
