"""Which reader a file goes to, and the checks that every snapshot passes."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import h5py
import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats import arrays, comsol, indexes, libraries, ply, tecplot, text, vtk_xml, xdmf
from capsule_viewer.io.formats.shot import Hints, Shot, blaming
from capsule_viewer.io.table import TABLE_SUFFIXES
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.cleaning.recipe import NotAMesh

INDEXES = {
    ".pvd": indexes.read_pvd,
    ".series": indexes.read_series,
    **dict.fromkeys((".xdmf", ".xmf"), xdmf.read),
    **dict.fromkeys((".vtm", ".pvtp", ".pvtu"), indexes.read_parts),
}
MESHES = {
    **dict.fromkeys((".vtp", ".vtu"), vtk_xml.read),
    **dict.fromkeys((".vtk", ".vts", ".stl", ".obj", ".off", ".msh", ".inp"), libraries.read),
    **dict.fromkeys((".tec", ".plt", ".tp"), tecplot.read),
    ".vtkhdf": libraries.read_vtkhdf,
    ".ply": ply.read,
}
ANYTHING = {
    **dict.fromkeys((".npy", ".npz", ".mat", ".nc", ".h5", ".hdf5", ".hdf"), arrays.read),
    **dict.fromkeys((*TABLE_SUFFIXES, ".xyz"), text.read),
}
READERS = INDEXES | MESHES | ANYTHING


def open_file(path: Path, hints: Hints) -> list[Shot]:
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise NotAMesh(
            f"{path} is not a study, a mesh or a series. Give a folder, or one of {' '.join(READERS)}."
        )
    with blaming(path), np.errstate(all="ignore"):
        if not path.stat().st_size:
            raise ValueError("it is empty")
        if reader is arrays.read and h5py.is_hdf5(path):
            with h5py.File(path) as file:
                reader = libraries.read_vtkhdf if "VTKHDF" in file else reader
        shots = reader(path, hints)
        if reader is vtk_xml.read:
            shots = comsol.instants(shots[0].load()) or shots
    if not shots:
        raise InputError(f"{path} lists no snapshots. Check that the run has started, or leave it out.")
    return [replace(shot, load=partial(_checked, path, shot)) for shot in shots]


def first_mesh(path: Path, hints: Hints) -> RawMesh:
    return open_file(path, hints)[0].load()


def is_mesh_format(path: Path) -> bool:
    """Whether the file can be nothing but a mesh, unlike most text and arrays."""
    if READERS[path.suffix.lower()] is text.read:
        with blaming(path):
            return bool(tecplot.SIGNATURE.search(text.head_of(path)))
    return path.suffix.lower() not in ANYTHING


def _checked(path: Path, shot: Shot) -> RawMesh:
    with blaming(path), np.errstate(all="ignore"):
        mesh = shot.load()
        points = np.asarray(mesh.points, float)
        if points.shape[1] != 3:
            points = np.pad(points, ((0, 0), (0, 3 - points.shape[1])))
        for nodes in (block.nodes for block in mesh.blocks if block.nodes.size and points.size):
            if nodes.view(np.uint64).max() >= len(points):  # as is a negative number
                raise ValueError(
                    f"it has {len(points)} points, and elements on {nodes.min()} to {nodes.max()}"
                )
    return mesh if points is mesh.points else replace(mesh, points=points)
