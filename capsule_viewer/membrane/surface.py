"""A membrane as a VTK surface."""

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkDoubleArray, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData

from capsule_viewer.base.arrays import Array, Indices


def to_surface(vertices: Array, triangles: Indices) -> vtkPolyData:
    """A surface with its own copy of the arrays, since VTK writes through read-only ones."""
    points, cells, surface = vtkPoints(), vtkCellArray(), vtkPolyData()
    points.SetData(numpy_to_vtk(vertices, deep=True))
    offsets = np.arange(0, triangles.size + 1, 3, dtype=np.int64)
    cells.SetData(*(numpy_to_vtkIdTypeArray(ids, deep=True) for ids in (offsets, triangles.ravel())))
    surface.SetPoints(points)
    surface.SetPolys(cells)
    return surface


def distance_to_surface(points: Array, vertices: Array, triangles: Indices) -> Array:
    from vtkmodules.vtkFiltersCore import vtkImplicitPolyDataDistance

    function, distances = vtkImplicitPolyDataDistance(), vtkDoubleArray()
    function.SetInput(to_surface(vertices, triangles))
    function.FunctionValue(numpy_to_vtk(points, deep=True), distances)
    return np.abs(vtk_to_numpy(distances))
