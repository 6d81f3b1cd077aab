"""Surfaces and lines in one viewport, in units of ℓ."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyvista as pv
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkFiltersCore import vtkTriangleMeshPointNormals
from vtkmodules.vtkRenderingCore import vtkCellPicker, vtkPolyDataMapper

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.membrane.surface import to_surface
from capsule_viewer.membrane.topology import topology
from capsule_viewer.views.actor_pool import ActorPool
from capsule_viewer.views.camera import Projection
from capsule_viewer.views.colouring import Scale

LAMP = (-0.36, 0.55, 1.0)  # from the camera: to the left, up, and behind it
NO_VALUE = "#9aa0a8"
ARROW = {"tip_length": 0.35, "tip_radius": 0.13, "tip_resolution": 8, "shaft_resolution": 5}


class Surface(pv.Actor):
    """Lit triangles, whose vertices are moved in place."""

    mesh: Any
    triangles: Indices

    def __init__(self) -> None:
        super().__init__(prop=pv.Property(interpolation="phong", specular=0.1, specular_power=30))
        pv.set_new_attribute(self, "mesh", pv.PolyData())
        pv.set_new_attribute(self, "triangles", None)
        self.SetMapper(mapper := vtkPolyDataMapper())
        mapper.UseLookupTableScalarRangeOn()
        mapper.InterpolateScalarsBeforeMappingOn()

    def move(self, points: Array, triangles: Indices) -> None:
        """The far side of a closed surface is never drawn."""
        if self.mesh.n_points != len(points) or not np.array_equal(self.triangles, triangles):
            self.mesh = pv.wrap(to_surface(points, topology(triangles).outward(points)))
            self.triangles = triangles
            self.GetMapper().SetInputData(self.mesh)
        self.GetProperty().SetBackfaceCulling(topology(triangles).closed)
        self.GetProperty().FrontfaceCullingOff()
        self.mesh.points[:] = points
        self.mesh.GetPointData().SetNormals(_normals(self.mesh))

    def paint(self, colour: str, opacity: float = 1.0, ambient: float = 0.5) -> None:
        self.GetMapper().ScalarVisibilityOff()
        style = self.GetProperty()
        style.SetColor(to_rgb(colour))
        style.SetSpecularColor(1, 1, 1)
        style.SetOpacity(opacity)
        style.SetAmbient(ambient)
        style.SetDiffuse(1.1 - ambient)

    def colour_by(self, values: Array, scale: Scale) -> None:
        """Little shade, so that the colours stay near those of the bar."""
        self.GetProperty().SetAmbient(0.68)
        self.GetProperty().SetDiffuse(0.35)
        on_points = len(values) == self.mesh.n_points
        shares = numpy_to_vtk((values - scale.low) / (scale.high - scale.low), deep=True)
        self.mesh.GetPointData().SetScalars(shares if on_points else None)
        self.mesh.GetCellData().SetScalars(None if on_points else shares)
        self.GetMapper().SetLookupTable(colour_table(scale.colour_map))
        self.GetMapper().ScalarVisibilityOn()

    @property
    def points(self) -> Array:
        return np.asarray(self.mesh.points)

    @property
    def normals(self) -> Array:
        return np.nan_to_num(vtk_to_numpy(self.mesh.GetPointData().GetNormals()))


class Stage:
    """The projection is parallel, so moving a thing towards the viewer changes only what it covers."""

    def __init__(self, renderer: Any) -> None:
        self._renderer = renderer
        self._backdrops = ActorPool(renderer, Surface)
        self._flats = ActorPool(renderer, _unlit_actor)
        self._lines = ActorPool(renderer, _unlit_actor)
        self._membranes = ActorPool(renderer, Surface)
        self._arrows = ActorPool(renderer, _lit_actor)
        self.pools = self._backdrops, self._flats, self._lines, self._membranes, self._arrows
        renderer.remove_all_lights()
        renderer.add_light(pv.Light(position=LAMP, light_type="camera light"))
        renderer.UseOITOff()  # slow without a graphics card, and needless where far sides are not drawn
        renderer.camera.ParallelProjectionOn()
        renderer.camera.is_set = True  # else pyvista moves it before the first picture

    @property
    def membranes(self) -> list[Surface]:
        return self._membranes.shown

    def membrane(self, points: Array, triangles: Indices) -> Surface:
        surface: Surface = self._membranes.take()
        surface.move(points, triangles)
        return surface

    def backdrop(self, points: Array, triangles: Indices, colour: str, shift: Array) -> None:
        """The inside of a vessel's far walls."""
        surface = self._backdrops.take()
        if surface.triangles is not triangles or not np.array_equal(surface.mesh.points, points):
            surface.move(points, triangles)
            surface.GetProperty().BackfaceCullingOff()
            surface.GetProperty().FrontfaceCullingOn()
        surface.paint(colour, ambient=0.8)
        surface.SetPosition(shift)

    def flats(self, corners: Array, colours: ArrayLike) -> None:
        """Unlit polygons (P, N, 3), with RGB bytes for each."""
        self._flats.take().GetMapper().SetInputData(polygons(corners, colours))

    def lines(self, points: Array, colour: str, width: float) -> None:
        """Several lines of N points each, (..., N, 3), `width` pixels wide."""
        self._outline(polylines(points), colour, width)

    def net(self, points: Array, triangles: Indices, colour: str, width: float, opacity: float) -> None:
        self._outline(to_surface(points, triangles), colour, width, opacity)

    def arrows(self, tails: Array, vectors: Array, colour: str) -> None:
        cloud = pv.PolyData(tails)
        cloud["vectors"] = vectors
        actor = self._arrows.take()
        actor.GetMapper().SetInputData(cloud.glyph(orient="vectors", scale="vectors", geom=_arrow()))
        actor.GetProperty().SetColor(to_rgb(colour))

    def look(self, projection: Projection, size: tuple[float, float]) -> None:
        """Put the camera where it gives `projection`, with everything in front of it."""
        right, up, towards = projection.axes
        across, above = (np.divide(size, 2) - projection.origin[:2]) / projection.scale
        focus = projection.focus + across * right + above * up
        bounds = np.reshape(self._renderer.ComputeVisiblePropBounds(), (3, 2)).T
        reach = np.linalg.norm(np.abs(bounds - focus).max(axis=0)) if bounds[0, 0] <= bounds[1, 0] else 1
        camera = self._renderer.GetActiveCamera()
        camera.SetFocalPoint(focus)
        camera.SetPosition(focus + 2 * reach * towards)
        camera.SetViewUp(up)
        camera.SetParallelScale(size[1] / 2 / projection.scale)
        camera.SetClippingRange(0.9 * reach, 3.1 * reach)

    def vertex_at(self, x: float, y: float) -> int | None:
        """The vertex nearest to a pixel of the window, if a membrane is there."""
        picker = vtkCellPicker(tolerance=1e-6, pick_from_list=True)
        for surface in self.membranes:
            picker.AddPickList(surface)
        if not (self._renderer.IsInViewport(round(x), round(y)) and picker.Pick(x, y, 0, self._renderer)):
            return None
        return int(row_norms(picker.GetActor().points - picker.GetPickPosition()).argmin())

    def _outline(self, mesh: vtkPolyData, colour: str, width: float, opacity: float = 1) -> None:
        actor = self._lines.take()
        actor.GetMapper().SetInputData(mesh)
        style = actor.GetProperty()
        style.SetRepresentationToWireframe()
        style.SetColor(to_rgb(colour))
        style.SetLineWidth(max(width, 1))
        style.SetOpacity(opacity)


@cache
def colour_table(name: str) -> Any:
    """From 0 to 1."""
    return pv.LookupTable(name, nan_color=NO_VALUE, scalar_range=(0, 1))


def polygons(corners: Array, colours: ArrayLike | None = None) -> vtkPolyData:
    """From (..., N, 3), with RGB bytes for each polygon."""
    mesh = _points_of(corners)
    mesh.SetPolys(_cells(corners.size // 3, corners.shape[-2]))
    if colours is not None:
        mesh.GetCellData().SetScalars(numpy_to_vtk(np.asarray(colours, np.uint8), deep=True))
    return mesh


def polylines(points: Array) -> vtkPolyData:
    """From (..., N, 3)."""
    mesh = _points_of(points)
    mesh.SetLines(_cells(points.size // 3, points.shape[-2]))
    return mesh


def _points_of(points: Array) -> vtkPolyData:
    mesh, holder = vtkPolyData(), vtkPoints()
    holder.SetData(numpy_to_vtk(points.reshape(-1, 3), deep=True))
    mesh.SetPoints(holder)
    return mesh


@lru_cache(maxsize=32)
def _cells(points: int, each: int) -> Any:
    return pv.CellArray.from_regular_cells(np.arange(points).reshape(-1, each), deep=True)


def _normals(mesh: vtkPolyData) -> Any:
    bare = vtkPolyData()
    bare.CopyStructure(mesh)  # the filter would pass old normals through
    normals = vtkTriangleMeshPointNormals()
    normals.SetInputData(bare)
    normals.Update()
    return normals.GetOutput().GetPointData().GetNormals()


def _unlit_actor() -> Any:
    actor = pv.Actor(prop=pv.Property(lighting=False))
    actor.SetMapper(vtkPolyDataMapper())
    return actor


def _lit_actor() -> Any:
    actor = pv.Actor(prop=pv.Property(ambient=0.5, diffuse=0.6))
    actor.SetMapper(vtkPolyDataMapper(scalar_visibility=False))
    return actor


@cache
def _arrow() -> Any:
    return pv.Arrow(**ARROW)
