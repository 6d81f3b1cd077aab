"""Model files. docs/files.md gives the layout."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import h5py

from capsule_viewer.base.arrays import Array
from capsule_viewer.io.hdf5 import creating, opening, read_channel, write_array, write_channel
from capsule_viewer.io.output import PathLike
from capsule_viewer.pipeline.cluster import Cluster
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.reduction.harmonics import Harmonics
from capsule_viewer.reduction.hosvd import Hosvd
from capsule_viewer.reduction.interpolant import Interpolant
from capsule_viewer.reduction.spin import Spin
from capsule_viewer.reduction.spline import Spline

MODEL_ARRAYS = ("triangles", "times", "start_times", "end_times")
CLUSTER_ARRAYS = ("members", "truncation_errors", "rest_coordinates", "rest_modes")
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
        )
        write_channel(file, model.channel)
        _write_arrays(file, model, MODEL_ARRAYS)
        write_array(file, "samples", model.space.samples)
        for index, cluster in enumerate(model.clusters):
            _write_cluster(file.create_group(f"clusters/{index}"), cluster)


def load_model(path: PathLike) -> Model:
    """Open a file that `Model.save` or `capsule-viewer fit` wrote."""
    with opening(Path(path).expanduser(), "model") as file:
        settings, length = Settings(**json.loads(file.attrs["settings"])), float(file.attrs["length"])
        names = tuple(json.loads(file.attrs["parameter_names"]))
        space = ParameterSpace(names, file["samples"][()])
        arrays = _read_arrays(file, MODEL_ARRAYS)
        groups = [file[f"clusters/{index}"] for index in range(settings.clusters)]
        return Model(
            settings=settings,
            space=space,
            clusters=tuple(_read_cluster(group, space.samples, arrays["times"], length) for group in groups),
            length=length,
            length_origin=file.attrs["length_origin"],
            channel=read_channel(file),
            notes=tuple(json.loads(file.attrs["notes"])),
            **arrays,
        )


def _write_cluster(group: h5py.Group, cluster: Cluster) -> None:
    group.attrs["norm"] = cluster.norm
    _write_arrays(group, cluster, CLUSTER_ARRAYS)
    _write_hosvd(group, cluster.hosvd, cluster.singular_values)
    if spin := cluster.spin:
        _write_hosvd(group.create_group("spin"), spin.shapes, spin.shapes.singular_values)
        write_array(group, "spin/labels", spin.harmonics.labels)
        write_array(group, "spin/angles", spin.angles)
    for quantity, interpolant in cluster.interpolants.items():
        write_array(group, f"interpolants/{quantity}/rows", interpolant.rows)
        splines = group.create_group(f"interpolants/{quantity}/splines")
        for index, spline in enumerate(interpolant.splines):
            splines.create_group(str(index)).attrs.update(degree=spline.degree, smoothed=spline.smoothed)
            _write_arrays(splines[str(index)], spline, SPLINE_ARRAYS)


def _read_cluster(group: h5py.Group, samples: Array, times: Array, length: float) -> Cluster:
    arrays, spin = _read_arrays(group, CLUSTER_ARRAYS), None
    if "spin" in group:
        spin = Spin(
            Harmonics(group["spin/labels"][()]), group["spin/angles"][()], _read_hosvd(group["spin"])[0]
        )
    interpolants = {
        quantity: _read_interpolant(group["interpolants"][quantity], samples[arrays["members"]])
        for quantity in group["interpolants"]
    }
    hosvd, spectra = _read_hosvd(group)
    return Cluster(
        times=times,
        length=length,
        hosvd=hosvd,
        singular_values=spectra,
        norm=float(group.attrs["norm"]),
        spin=spin,
        interpolants=interpolants,
        **arrays,
    )


def _read_interpolant(group: h5py.Group, samples: Array) -> Interpolant:
    splines = tuple(_read_spline(group["splines"][name]) for name in group["splines"])
    return Interpolant(samples, group["rows"][()], splines)


def _read_spline(group: h5py.Group) -> Spline:
    degree, smoothed = int(group.attrs["degree"]), bool(group.attrs["smoothed"])
    return Spline(degree=degree, smoothed=smoothed, **_read_arrays(group, SPLINE_ARRAYS))


def _write_hosvd(group: h5py.Group, hosvd: Hosvd, spectra: tuple[Array, ...]) -> None:
    write_array(group, "core", hosvd.core)
    for axis, modes, values in zip(AXES, hosvd.factors, spectra, strict=True):
        write_array(group, f"modes/{axis}", modes.T)
        write_array(group, f"singular_values/{axis}", values)


def _read_hosvd(group: h5py.Group) -> tuple[Hosvd, tuple[Array, ...]]:
    core, spectra = group["core"][()], tuple(group[f"singular_values/{axis}"][()] for axis in AXES)
    kept = tuple(values[:rank] for values, rank in zip(spectra, core.shape, strict=True))
    return Hosvd(core, tuple(group[f"modes/{axis}"][()].T for axis in AXES), kept), spectra


def _write_arrays(group: h5py.Group, holder: object, names: tuple[str, ...]) -> None:
    for name in names:
        write_array(group, name, getattr(holder, name))


def _read_arrays(group: h5py.Group, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: group[name][()] for name in names}
