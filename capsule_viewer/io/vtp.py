"""One snapshot as a VTK XML PolyData file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader, vtkXMLPolyDataWriter

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.surface import to_surface


@dataclass(frozen=True, eq=False)
class Snapshot:
    vertices: Array
    triangles: Indices
    fields: dict[str, NDArray[Any]]  # on vertices or on triangles
    labels: dict[str, NDArray[Any]]  # on the whole mesh


def read_vtp(path: Path) -> Snapshot:
    surface = _read_surface(path)
    cells = surface.GetPolys()
    count = cells.GetNumberOfCells()
    if not count or count != surface.GetNumberOfCells() or cells.IsHomogeneous() != 3:
        raise InputError(f"{path} is not a mesh of triangles alone. Triangulate it, as ParaView can.")
    vertices = vtk_to_numpy(surface.GetPoints().GetData())
    triangles = vtk_to_numpy(cells.GetConnectivityArray()).reshape(-1, 3)
    if triangles.min() < 0 or triangles.max() >= len(vertices):
        raise InputError(f"{path} has triangles on vertices that it lacks. Write it again.")
    if not np.isfinite(vertices).all():
        vertex = np.argwhere(~np.isfinite(vertices))[0, 0]
        raise InputError(
            f"{path} has NaN or infinity at vertex {vertex}. If the run diverged, "
            "remove this snapshot and the later ones from its .pvd, or leave the run out."
        )
    fields = _arrays(surface.GetPointData())
    for name, values in _arrays(surface.GetCellData()).items():
        fields[f"{name} (cells)" if name in fields else name] = values
    return Snapshot(vertices, triangles, fields, _arrays(surface.GetFieldData()))


def write_vtp(path: Path, snapshot: Snapshot) -> None:
    surface = to_surface(snapshot.vertices, snapshot.triangles)
    for name, values in snapshot.fields.items():
        on_vertices = len(values) == len(snapshot.vertices)
        _add_array(surface.GetPointData() if on_vertices else surface.GetCellData(), name, values)
    for name, values in snapshot.labels.items():
        _add_array(surface.GetFieldData(), name, values)
    surface.GetPolys().ConvertToSmallestStorage()
    writer = vtkXMLPolyDataWriter()
    writer.SetFileName(str(path))
    writer.SetInputData(surface)
    writer.SetCompressorTypeToNone()
    writer.EncodeAppendedDataOff()
    if not writer.Write() or writer.GetErrorCode():
        raise OSError("the disk is full or cannot be written to")


def _read_surface(path: Path) -> Any:
    """VTK reports a damaged file through events, and may still return a mesh."""
    reader, failures = vtkXMLPolyDataReader(), []

    def watch(part: Any) -> int:
        return int(part.AddObserver("ErrorEvent", lambda *_: failures.append(True)))

    reader.SetParserErrorObserver(reader.GetCommand(watch(reader)))
    watch(reader.GetExecutive())
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    if not failures:
        if compressor := reader.GetXMLParser().GetCompressor():
            watch(compressor)
        reader.Update()
    if failures:
        raise InputError(
            f"{path} is cut off, damaged or not a .vtp file. Copy it again, or remove it from its .pvd."
        )
    return reader.GetOutput()


def _arrays(holder: Any) -> dict[str, NDArray[Any]]:
    arrays = (holder.GetArray(index) for index in range(holder.GetNumberOfArrays()))
    return {array.GetName(): vtk_to_numpy(array) for array in arrays if array is not None and array.GetName()}


def _add_array(holder: Any, name: str, values: NDArray[Any]) -> None:
    array = numpy_to_vtk(values.reshape(len(values), -1), deep=True)
    array.SetName(name)
    holder.AddArray(array)
