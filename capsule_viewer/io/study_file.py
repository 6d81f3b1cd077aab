"""A whole study in one HDF5 file. docs/files.md gives the layout."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import h5py
import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Indices, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel, silent
from capsule_viewer.io.hdf5 import creating, opening, read_channel, write_array, write_channel
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.run_names import short_names
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.remeshed import RemeshedRun
from capsule_viewer.membrane.run import Run, check_run_size
from capsule_viewer.membrane.stored_fields import StoredFields
from capsule_viewer.membrane.study import RunSource, Study


def pack(study: Study, path: PathLike, *, progress: Progress = silent) -> None:
    """Write every run, with its fields, to one file that opens at once. Few runs are in memory at a time."""
    names = short_names([source.name for source in study.sources])
    with creating(path, "study") as file:
        file.attrs.update(identity=uuid4().hex, notes=json.dumps(study.notes))
        write_channel(file, study.channel)
        if study.given_length:
            file.attrs.update(length=study.given_length, length_origin=study.length_origin)
        write_array(file, "triangles", study.sources[0].triangles)
        runs = in_parallel(lambda source: source.read(), study.sources, progress, "Packing runs")
        for index, (run, source) in enumerate(zip(runs, study.sources, strict=True)):
            _write_run(file.create_group(f"runs/{index}"), names[index], source, run)
            file.check()


def read_study_file(path: Path) -> Study:
    with opening(path, "study") as file:
        triangles, about = locked(file["triangles"][()]), file.attrs
        sources = [_source(path, file[f"runs/{index}"], triangles) for index in range(len(file["runs"]))]
        return Study(
            sources,
            read_channel(file),
            about.get("length"),
            json.loads(about["notes"]),
            about.get("length_origin", ""),
        )


def _write_run(group: h5py.Group, name: str, source: RunSource, run: Run) -> None:
    group.attrs.update(
        name=json.dumps(name),
        parameters=json.dumps(run.parameters),
        notes=json.dumps(run.notes),
        forecast_after=run.forecast_after,
        rest_radius=source.rest_radius,
    )
    for number, segment in enumerate(run.segments):
        part = group.create_group(str(number))
        part.attrs["fields"] = json.dumps(list(segment.fields))
        for array in ("times", "positions", "triangles")[: 3 if number else 2]:
            write_array(part, array, getattr(segment, array))
        for index, values in enumerate(segment.fields.values()):
            write_array(part, f"fields/{index}", values)


def _source(path: Path, group: h5py.Group, triangles: Indices) -> RunSource:
    about, parts = group.attrs, [group[str(number)] for number in range(len(group))]
    name, parameters = f"{path}/{json.loads(about['name'])}", Parameters(json.loads(about["parameters"]))
    times, vertices = (
        locked(np.concatenate([part["times"][()] for part in parts])),
        parts[0]["positions"].shape[1],
    )
    check_run_size(name, len(times), vertices)
    stored = StoredRun(
        path.absolute(),
        group.file.attrs["identity"],
        {part.name: json.loads(part.attrs["fields"]) for part in parts},
        triangles,
        parameters,
        tuple(json.loads(about["notes"])),
        float(about["forecast_after"]),
    )
    return RunSource(name, parameters, times, triangles, vertices, float(about["rest_radius"]), stored)


@dataclass(frozen=True, eq=False)
class StoredRun:
    path: Path
    identity: str
    segments: dict[str, list[str]]  # the group of each, and its fields
    triangles: Indices
    parameters: Parameters
    notes: tuple[str, ...]
    forecast_after: float

    def __call__(self) -> Run:
        runs: list[Run] = []
        for group, names in self.segments.items():
            triangles = self._array(f"{group}/triangles") if runs else self.triangles
            positions, times = self._array(f"{group}/positions"), self._array(f"{group}/times")
            fields = StoredFields(names, partial(self._field, group))
            runs.append(
                Run(positions, triangles, times, self.parameters, fields, self.notes, self.forecast_after)
            )
        return runs[0] if len(runs) == 1 else RemeshedRun(runs, notes=self.notes)

    def _field(self, group: str, name: str) -> NDArray[Any]:
        return self._array(f"{group}/fields/{self.segments[group].index(name)}")

    def _array(self, name: str) -> NDArray[Any]:
        with opening(self.path, "study") as file:
            if file.attrs["identity"] != self.identity:
                raise InputError(f"{self.path} has been replaced since it was opened. Open it again.")
            return locked(file[name][()])
