"""Runs, channels and columns of numbers as VTK data sets, each with its own copy of the arrays."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData, vtkTable

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.channel import AXES, Channel
from capsule_viewer.membrane.surface import to_surface

MOST_RINGS = 200
TIME = "Time"  # a chart puts the column of this name along x, and does not draw it


def add_arrays(holder: Any, arrays: Mapping[str, ArrayLike]) -> None:
    """To point, cell, row or field data. A single number makes an array of one."""
    for name, given in arrays.items():
        values = np.atleast_1d(given)
        values = values.astype(np.uint8) if values.dtype == bool else values
        array = numpy_to_vtk(values.reshape(len(values), -1), deep=True)
        array.SetName(name)
        holder.AddArray(array)


def add_notes(data: Any, notes: Sequence[str]) -> None:
    array = vtkStringArray()
    array.SetName("notes")
    for note in notes:
        array.InsertNextValue(note)
    if notes:
        data.GetFieldData().AddArray(array)


def to_table(columns: Mapping[str, ArrayLike]) -> vtkTable:
    table = vtkTable()
    add_arrays(table.GetRowData(), columns)
    return table


def walls(channel: Channel | None, vertices: Array) -> vtkPolyData:
    """The channel's own mesh, or a duct of quads that reaches past the `vertices` on both sides."""
    if not channel:
        return vtkPolyData()
    if channel.wall:
        return to_surface(channel.wall.vertices, channel.wall.triangles)
    along, outline = channel.local(vertices)[:, 0] / channel.half_width, channel.outline
    start, end = np.floor(along.min() - 0.5), np.ceil(along.max() + 0.5)
    rings = channel.half_width * np.linspace(start, end, min(int(end - start), MOST_RINGS) + 1)
    local = np.column_stack([rings.repeat(len(outline)), np.tile(outline, (len(rings), 1))])
    numbers = np.arange(len(local)).reshape(len(rings), -1)
    beside, quads = np.roll(numbers, -1, axis=1), vtkCellArray()
    for quad in np.stack([numbers[:-1], beside[:-1], beside[1:], numbers[1:]], -1).reshape(-1, 4).tolist():
        quads.InsertNextCell(4, quad)
    duct = to_surface(
        np.roll(local, AXES.index(channel.axis), axis=1) + channel.centre, np.empty((0, 3), int)
    )
    duct.SetPolys(quads)
    return duct
