"""The things in a 3D view: membranes, and the channel's walls. Lengths are in units of ℓ."""

from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkFiltersCore import vtkTriangleMeshPointNormals
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.membrane.surface import to_surface

MOST_RINGS = 400


class Membrane:
    """A surface whose vertices are moved in place."""

    def __init__(self, renderer: Any, **style: Any) -> None:
        self.mesh = pv.PolyData()
        self._triangles: Indices | None = None
        self._normals = vtkTriangleMeshPointNormals()
        self.actor = _add_actor(renderer, interpolation="phong", ambient=0.28, diffuse=0.8, **style)
        self.actor.GetMapper().SetInputConnection(self._normals.GetOutputPort())
        self.actor.GetMapper().UseLookupTableScalarRangeOn()
        self.actor.GetMapper().InterpolateScalarsBeforeMappingOn()

    def show(self, vertices: Array, triangles: Indices, colour: str) -> None:
        known = self._triangles
        if known is None or self.mesh.n_points != len(vertices) or not np.array_equal(known, triangles):
            self.mesh, self._triangles = pv.wrap(to_surface(vertices, triangles)), triangles
            self._normals.SetInputData(self.mesh)
        self.mesh.points[:] = vertices
        self.actor.GetProperty().SetColor(pv.Color(colour).float_rgb)
        self.actor.GetMapper().ScalarVisibilityOff()
        self.actor.VisibilityOn()

    def paint(self, values: Array, colours: pv.LookupTable) -> None:
        self.mesh.point_data.set_scalars(values, "shown", deep_copy=True)
        self.actor.GetMapper().SetLookupTable(colours)
        self.actor.GetMapper().ScalarVisibilityOn()

    def normals(self) -> Array:
        self._normals.Update()
        return np.array(pv.wrap(self._normals.GetOutput()).point_data.active_normals)

    def hide(self) -> None:
        self.actor.VisibilityOff()


class Walls:
    """The walls behind the capsule, ruled at every ℓ so that its travel shows."""

    def __init__(self, renderer: Any) -> None:
        self._actor = _add_actor(
            renderer, color="#f1f4f9", ambient=0.8, diffuse=0.24, show_edges=True, edge_color="#bcc5d1"
        )
        self._actor.GetProperty().FrontfaceCullingOn()
        self._shape: tuple[float, ...] = ()

    def show(self, half_width: float, start: float, end: float, shift: Array) -> None:
        if (shape := (half_width, np.floor(start), np.ceil(end))) != self._shape:
            self._shape = shape
            self._actor.GetMapper().SetInputData(_duct(*shape))
        self._actor.SetPosition(*shift)
        self._actor.VisibilityOn()

    def hide(self) -> None:
        self._actor.VisibilityOff()


def _duct(half_width: float, start: float, end: float) -> pv.PolyData:
    """Quads that face outwards."""
    rings = np.append(np.arange(start, end, np.ceil((end - start) / MOST_RINGS)), end)
    corners = half_width * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    points = np.column_stack([rings.repeat(4), np.tile(corners, (len(rings), 1))])
    first = np.arange(len(points) - 4)
    second = first - first % 4 + (first + 1) % 4
    return pv.PolyData.from_regular_faces(points, np.column_stack([first, second, second + 4, first + 4]))


def _add_actor(renderer: Any, **style: Any) -> vtkActor:
    actor, mapper = vtkActor(), vtkPolyDataMapper()
    if style.get("style") == "wireframe":
        mapper.SetRelativeCoincidentTopologyLineOffsetParameters(-1, -4)
        mapper.SetResolveCoincidentTopologyToPolygonOffset()
    actor.SetMapper(mapper)
    actor.SetProperty(pv.Property(**style))
    actor.VisibilityOff()
    renderer.AddActor(actor)
    return actor
