"""The formats that VTK and meshio read: legacy VTK, VTKHDF, STL, OBJ, OFF, Gmsh and Abaqus."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import h5py
import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats.child import in_child
from capsule_viewer.io.formats.containers import numbers_in
from capsule_viewer.io.formats.shot import Hints, Shot, check_count, check_size, single, time_in_title
from capsule_viewer.io.formats.vtk_readers import read_with_vtk
from capsule_viewer.membrane.cleaning.raw import RawMesh, blocks_of

MESHIO = {".msh": "gmsh", ".inp": "abaqus"}
MEMBRANE_ELEMENTS = {
    "M3D3": "triangle",
    "M3D4": "quad",
    "M3D4R": "quad",
    "M3D6": "triangle6",
    "M3D8": "quad8",
}


def read(path: Path, hints: Hints) -> list[Shot]:
    check_size(path.stat().st_size)
    if path.suffix.lower() in MESHIO:
        return single(in_child(_read_with_meshio, path))
    if path.suffix.lower() == ".vtk":
        with path.open("rb") as file:
            title = file.read(512).decode("latin-1").partition("\n")[2].partition("\n")[0]
        if (time := time_in_title(title)) is not None:
            return [Shot(partial(in_child, read_with_vtk, path), time)]
    return single(in_child(read_with_vtk, path))


def read_vtkhdf(path: Path, hints: Hints) -> list[Shot]:
    with h5py.File(path) as file:
        root = file["VTKHDF"]
        steps = next(
            (g["Steps"] for g in (root, *root.values()) if isinstance(g, h5py.Group) and "Steps" in g), None
        )
        check_count(0 if steps is None else steps.attrs["NSteps"])
        times = [None] if steps is None else steps["Values"][: steps.attrs["NSteps"]].tolist()
        labels = numbers_in(file.attrs)

    def load(step: int) -> RawMesh:
        return replace(in_child(read_with_vtk, path, step), labels=labels)

    return [Shot(partial(load, step), time) for step, time in enumerate(times)]


def _read_with_meshio(path: Path) -> RawMesh:
    try:
        import meshio
    except ImportError:
        raise InputError(f"{path} needs meshio, which this Python lacks. Pack the study first.") from None
    meshio.abaqus._abaqus.abaqus_to_meshio_type.update(MEMBRANE_ELEMENTS)
    mesh = getattr(meshio, MESHIO[path.suffix.lower()]).read(path)
    cell_data = {name: np.concatenate(values) for name, values in mesh.cell_data.items() if ":" not in name}
    point_data = {name: values for name, values in mesh.point_data.items() if ":" not in name}
    return RawMesh(
        mesh.points, blocks_of(*((each.type, each.data) for each in mesh.cells)), point_data, cell_data
    )
