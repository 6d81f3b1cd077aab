"""A whole study in one HDF5 file. docs/files.md gives the layout."""

import json
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import h5py
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Indices, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel, silent
from capsule_viewer.io.fields import StoredFields
from capsule_viewer.io.hdf5 import creating, opening, read_channel, write_array, write_channel
from capsule_viewer.io.output import PathLike
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run, check_run_size
from capsule_viewer.membrane.study import RunSource, Study


def pack(study: Study, path: PathLike, *, progress: Progress = silent) -> None:
    """Write every run, with its fields, its channel and its length, to one file that opens at once."""
    with creating(path, "study") as file:
        file.attrs["identity"] = uuid4().hex
        write_channel(file, study.channel)
        if study.given_length:
            file.attrs["length"] = study.given_length
        write_array(file, "triangles", study.sources[0].triangles)
        runs = in_parallel(lambda source: source.read(), study.sources, progress, "Packing runs")
        for index, (run, source) in enumerate(zip(runs, study.sources, strict=True)):
            _write_run(file.create_group(f"runs/{index}"), source, run)


def read_study_file(path: Path) -> Study:
    with opening(path, "study") as file:
        triangles = locked(file["triangles"][()])
        sources = [_source(path, file[f"runs/{index}"], triangles) for index in range(len(file["runs"]))]
        return Study(sources, read_channel(file), file.attrs.get("length"))


def _write_run(group: h5py.Group, source: RunSource, run: Run) -> None:
    group.attrs.update(
        name=json.dumps(Path(source.name).name),
        parameters=json.dumps(run.parameters),
        fields=json.dumps(list(run.fields)),
        notes=json.dumps(run.notes),
        forecast_after=run.forecast_after,
        rest_radius=source.rest_radius,
    )
    write_array(group, "times", run.times)
    write_array(group, "positions", run.positions)
    for index, values in enumerate(run.fields.values()):
        write_array(group, f"fields/{index}", values)


def _source(path: Path, group: h5py.Group, triangles: Indices) -> RunSource:
    about, times = dict(group.attrs), locked(group["times"][()])
    name, parameters = f"{path}/{json.loads(about['name'])}", Parameters(json.loads(about["parameters"]))
    vertices, fields = group["positions"].shape[1], json.loads(about["fields"])
    check_run_size(name, len(times), vertices)
    read_array = partial(_read_array, path.absolute(), group.file.attrs["identity"], group.name)

    def read() -> Run:
        stored = StoredFields(fields, lambda field: read_array(f"fields/{fields.index(field)}"))
        notes, forecast_after = tuple(json.loads(about["notes"])), float(about["forecast_after"])
        return Run(read_array("positions"), triangles, times, parameters, stored, notes, forecast_after)

    return RunSource(name, parameters, times, triangles, vertices, float(about["rest_radius"]), read)


def _read_array(path: Path, identity: str, group: str, name: str) -> NDArray[Any]:
    with opening(path, "study") as file:
        if file.attrs["identity"] != identity:
            raise InputError(f"{path} has been replaced since it was opened. Open it again.")
        return locked(file[group][name][()])
