"""Model files. docs/files.md gives the layout."""

import json
from dataclasses import asdict
from pathlib import Path

import h5py

from capsule_viewer.io.hdf5 import creating, opening, read_channel, write_array, write_channel
from capsule_viewer.io.output import PathLike
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.reduction.hosvd import Hosvd
from capsule_viewer.reduction.interpolation import Spline

ARRAYS = ("triangles", "times", "end_times", "truncation_errors", "rest_coordinates", "rest_modes")
SPLINE_ARRAYS = ("samples", "powers", "stretches", "exponents")
AXES = ("spatial", "parameter", "time")


def save_model(model: Model, path: PathLike) -> None:
    with creating(path, "model") as file:
        file.attrs.update(
            settings=json.dumps(asdict(model.settings)),
            parameter_names=json.dumps(model.space.names),
            notes=json.dumps(model.notes),
            length=model.length,
            length_origin=model.length_origin,
            norm=model.norm,
        )
        write_channel(file, model.channel)
        for name in ARRAYS:
            write_array(file, name, getattr(model, name))
        write_array(file, "core", model.hosvd.core)
        for axis, modes, values in zip(AXES, model.hosvd.factors, model.singular_values, strict=True):
            write_array(file, f"modes/{axis}", modes.T)
            write_array(file, f"singular_values/{axis}", values)
        write_array(file, "samples", model.space.samples)
        write_array(file, "hull", model.space.facets)
        splines = file.create_group("splines")
        for quantity, spline in model.space.splines.items():
            group = splines.create_group(quantity)
            group.attrs["degree"] = spline.degree
            for name in SPLINE_ARRAYS:
                write_array(group, name, getattr(spline, name))


def load_model(path: PathLike) -> Model:
    """Open a file that `Model.save` or `capsule-viewer fit` wrote."""
    with opening(Path(path).expanduser(), "model") as file:
        core = file["core"][()]
        spectra = tuple(file[f"singular_values/{axis}"][()] for axis in AXES)
        kept = tuple(values[:rank] for values, rank in zip(spectra, core.shape, strict=True))
        splines = {quantity: _read_spline(file["splines"][quantity]) for quantity in file["splines"]}
        names = tuple(json.loads(file.attrs["parameter_names"]))
        return Model(
            settings=Settings(**json.loads(file.attrs["settings"])),
            space=ParameterSpace(names, file["samples"][()], file["hull"][()], splines),
            hosvd=Hosvd(core, tuple(file[f"modes/{axis}"][()].T for axis in AXES), kept),
            singular_values=spectra,
            norm=float(file.attrs["norm"]),
            length=float(file.attrs["length"]),
            length_origin=file.attrs["length_origin"],
            channel=read_channel(file),
            notes=tuple(json.loads(file.attrs["notes"])),
            **{name: file[name][()] for name in ARRAYS},
        )


def _read_spline(group: h5py.Group) -> Spline:
    return Spline(degree=int(group.attrs["degree"]), **{name: group[name][()] for name in SPLINE_ARRAYS})
