"""VTK's own readers. They run in a child process."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.io.formats.vtk_cells import POLYDATA, Cells, blocks_in
from capsule_viewer.membrane.cleaning.elements import grid_elements
from capsule_viewer.membrane.cleaning.raw import RawMesh, blocks_of, joined

READERS = {
    ".vtk": ("Legacy", "vtkDataSetReader"),
    ".vtp": ("XML", "vtkXMLPolyDataReader"),
    ".vtu": ("XML", "vtkXMLUnstructuredGridReader"),
    ".vts": ("XML", "vtkXMLStructuredGridReader"),
    ".stl": ("Geometry", "vtkSTLReader"),
    ".obj": ("Geometry", "vtkOBJReader"),
    ".off": ("Geometry", "vtkOFFReader"),
}
EVERY_ARRAY = ("Scalars", "Vectors", "Normals", "Tensors", "ColorScalars", "TCoords", "Fields")


def read_with_vtk(path: Path, step: int | None = None) -> RawMesh:
    """`step` is that of a VTKHDF file."""
    from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

    module, name = READERS[path.suffix.lower()] if step is None else ("HDF", "vtkHDFReader")
    reader = getattr(import_module(f"vtkmodules.vtkIO{module}"), name)()
    for kind in EVERY_ARRAY * (module == "Legacy"):
        getattr(reader, f"ReadAll{kind}On")()
    if name == "vtkSTLReader":
        reader.MergingOff()  # it would number the corners anew in each snapshot
    if step:
        reader.SetStep(step)
    usual, complaints = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(complaints)
    try:
        _update(reader, path)
    finally:
        vtkOutputWindow.SetInstance(usual)
    if found := re.search(
        r"(?:ERROR|Generic Warning): In .*\n(?:\w+ \(\w+\): )?(.*)", complaints.GetOutput()
    ):
        raise ValueError(re.sub(r"(for file|in file)?:? *\S*[/\\]\S*", "", found[1]))
    return raw_mesh(reader.GetOutputDataObject(0))


def _update(reader: Any, path: Path) -> None:
    with TemporaryDirectory() as scratch:
        if path.suffix.lower() == ".obj":  # with normals or textures, VTK gives each face its own points
            bare = re.sub(rb"(?m)(?<=\d)/\S*|^(v[nt]|usemtl|mtllib|g)\b.*", b"", path.read_bytes())
            (path := Path(scratch, "bare.obj")).write_bytes(bare)
        reader.SetFileName(str(path))
        reader.Update()


def raw_mesh(data: Any) -> RawMesh:
    from vtkmodules.util.numpy_support import vtk_to_numpy

    if data.IsA("vtkCompositeDataSet"):
        (walk := data.NewIterator()).InitTraversal()
        parts = []
        while not walk.IsDoneWithTraversal():
            parts.append(raw_mesh(walk.GetCurrentDataObject()))
            walk.GoToNextItem()
        whole = joined(parts)  # with its arrays at hand, as it goes to another process
        return replace(whole, point_data=dict(whole.point_data), cell_data=dict(whole.cell_data))
    if not (data.IsA("vtkPointSet") and data.GetNumberOfPoints()):
        return RawMesh(np.empty((0, 3)), ())

    def cells(types: NDArray[Any] | int, stored: Any) -> Cells:
        return types, vtk_to_numpy(stored.GetOffsetsArray())[1:], vtk_to_numpy(stored.GetConnectivityArray())

    def arrays(holder: Any) -> dict[str, NDArray[Any]]:
        found = (holder.GetArray(index) for index in range(holder.GetNumberOfArrays()))
        return {each.GetName(): vtk_to_numpy(each).copy() for each in found if each and each.GetName()}

    if data.IsA("vtkPolyData"):
        blocks = blocks_in([cells(code, getattr(data, f"Get{name}")()) for name, code in POLYDATA.items()])
    elif data.IsA("vtkStructuredGrid"):
        blocks = blocks_of(grid_elements(np.diff(data.GetExtent())[::2] + 1))
    else:
        types = np.fromiter(map(data.GetCellType, range(data.GetNumberOfCells())), np.int64)
        blocks = blocks_in([cells(types, data.GetCells())]) if types.size else ()
    labels = {k: float(v.flat[0]) for k, v in arrays(data.GetFieldData()).items() if v.size == 1}
    points = vtk_to_numpy(data.GetPoints().GetData()).copy()
    return RawMesh(points, blocks, arrays(data.GetPointData()), arrays(data.GetCellData()), labels)
