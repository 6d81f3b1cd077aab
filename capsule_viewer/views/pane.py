"""Drawing the capsules of one pane."""

from dataclasses import dataclass, field

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.membrane.fields import marks
from capsule_viewer.membrane.run import centroids
from capsule_viewer.membrane.section import section, spaced
from capsule_viewer.views.colouring import Scale, values_at
from capsule_viewer.views.display import Display, Mode
from capsule_viewer.views.framing import Framing
from capsule_viewer.views.layers import Layer
from capsule_viewer.views.lettering import SMALL, Phrase
from capsule_viewer.views.mode_overlay import arrows, displacement
from capsule_viewer.views.overlay import CENTRE
from capsule_viewer.views.stage import Surface
from capsule_viewer.views.subject import Subject, frame_at
from capsule_viewer.views.ticks import numeral
from capsule_viewer.views.tile import Tile

MARKED = ("tension_min", "tension_max", "compression")
GREY, DARK, PEAK = "#aab2bd", "#1f2933", "#f0366f"
GHOST = 0.3  # opacity
NET_COVER = 0.035  # a fine mesh is drawn faint, so that the colours under it still show
DOT_SPACING = 0.7


def peak_remark(tension: float) -> Phrase:
    return f"● peak tension = {numeral(tension, 3)} Gs", PEAK


@dataclass
class Pane:
    """Drawing fills `values`, which are the coloured ones, and `remarks`."""

    tile: Tile
    framing: Framing
    subject: Subject
    display: Display
    layers: list[Layer]
    scale: Scale | None
    mode: Mode | None
    phase: float
    values: list[Array] = field(default_factory=list)
    remarks: list[Phrase] = field(default_factory=list)

    def draw(self, time: float) -> None:
        """An instant that the next would hide is translucent."""
        layer, times = self.layers[0], self.display.instants or (time,)
        pairs = zip(times, self.framing.offsets, strict=True)
        shown = [(t, offset) for t, offset in pairs if frame_at(layer.run, t) is not None]
        centres = np.reshape([centroids(self._mesh(layer, *each)[0]) for each in shown], (-1, 3))
        gaps = [*row_norms(np.diff(centres, axis=0)), np.inf]
        for each, gap in zip(shown, gaps, strict=False):
            if self.display.section:
                self._draw_sections(*each)
            else:
                self._draw_capsule(*each, GHOST if gap < self.subject.extents[1] else 1)
        if self.display.instants:
            self._label([layer.run.times[frame_at(layer.run, t)].item() for t, _ in shown], centres)

    def _mesh(self, layer: Layer, time: float, offset: Array) -> tuple[Array, Indices]:
        vertices, triangles = layer.run.mesh_at(frame_at(layer.run, time) or 0)
        return self.subject.placed(vertices) + offset, triangles

    def _present(self, time: float) -> list[Layer]:
        return [layer for layer in self.layers if frame_at(layer.run, time) is not None]

    def _colour(self, layer: Layer) -> str:
        return GREY if layer.elsewhere else self.tile.overlay.theme.series[layer.series]

    def _displacement(self, mode: Mode, points: Array) -> Array:
        factor = self.display.amplitude * np.exp(1j * self.phase)
        return displacement(self.subject, mode, len(points), factor)

    def _draw_capsule(self, time: float, offset: Array, opacity: float) -> None:
        display, layer = self.display, self.layers[0]
        frame, values = frame_at(layer.run, time) or 0, None
        surface = self.tile.stage.membrane(*self._mesh(layer, time, offset))
        if self.mode:
            surface, values = self._draw_mode(surface, self.mode)
        elif self.scale:
            values = values_at(layer, frame, display.colour, display.material, self.subject.length)
            if display.colour in MARKED:
                self._mark_tensions(surface, frame, offset)
        surface.paint(self._colour(layer), opacity)
        if values is not None and self.scale:
            surface.colour_by(values, self.scale)
            self.values.append(values)
        points = surface.points
        for other in self._present(time)[1:]:
            self._net(*self._mesh(other, time, offset), self._colour(other))
        if display.edges:
            self._net(points, surface.triangles, DARK)
        if display.vertex is not None and display.vertex < len(points):
            self._mark(surface, points[display.vertex], DARK)

    def _draw_mode(self, surface: Surface, mode: Mode) -> tuple[Surface, Array | None]:
        """Returns the surface to colour, and the outward displacement to colour it by."""
        stage, points = self.tile.stage, surface.points
        vectors = self._displacement(mode, points)
        outward = np.einsum("ij,ij->i", vectors, surface.normals)
        if self.display.mode_style == "arrows":
            stage.arrows(*arrows(points, vectors, outward), self.tile.overlay.theme.ink)
            return surface, None
        if self.display.mode_style == "deformation":
            surface.paint(GREY, GHOST)
            surface = stage.membrane(points + vectors, surface.triangles)
        return surface, 100 * outward

    def _mark_tensions(self, surface: Surface, frame: int, offset: Array) -> None:
        compressed, peak, tension = marks(self.layers[0].run, frame, self.display.material)
        if compressed.any():
            self._net(surface.points, surface.triangles[compressed], DARK)
        if tension > 1e-9:
            self._mark(surface, self.subject.placed(peak) + offset, PEAK)
            if not self.display.instants:
                self.remarks.append(peak_remark(tension))

    def _net(self, points: Array, triangles: Indices, colour: str) -> None:
        project, width = self.framing.projection, self.tile.overlay.em / 20
        lift = (1.5 * width + 1) / project.scale * project.axes[2]  # clear of the surface
        spacing = project.scale * self.subject.extents[1] * np.sqrt(4 * np.pi / len(points))  # in pixels
        opacity = float(np.clip(NET_COVER * spacing / max(width, 1), 0.1, 1))
        self.tile.stage.net(points + lift, triangles, colour, width, opacity)

    def _mark(self, surface: Surface, point: Array, colour: str) -> None:
        """A dot, or a ring if the point is on the far side."""
        overlay, project = self.tile.overlay, self.framing.projection
        if surface.normals[row_norms(surface.points - point).argmin()] @ project.axes[2] >= 0:
            overlay.dots(project(point), 0.45, "white")
            overlay.dots(project(point), 0.33, colour)
        else:
            overlay.ring(project(point), 0.44, "white")
            overlay.ring(project(point), 0.32, colour)

    def _draw_sections(self, time: float, offset: Array) -> None:
        overlay = self.tile.overlay
        for layer in self._present(time):
            points, triangles = self._mesh(layer, time, offset)
            if self.mode and layer is self.layers[0]:
                points = points + self._displacement(self.mode, points)
            segments = self.framing.projection(section(points, triangles, centroids(points), (0, 0, 1)))
            if not len(segments):
                continue
            if layer.model or len(self.layers) == 1:
                overlay.lines(segments, self._colour(layer), 0.16 if layer.series < 2 else 0.1)
            else:
                overlay.dots(spaced(segments[:, 0], DOT_SPACING * overlay.em), 0.17, self._colour(layer))

    def _label(self, times: list[float], centres: Array) -> None:
        """Each instant's time, under its capsule, moved right where it would cover the one before."""
        overlay, project, free = self.tile.overlay, self.framing.projection, -np.inf
        drop = project.scale * abs(project.axes[1, 1:]) @ self.framing.half[1:] + 0.7 * overlay.em
        for time, (x, y, _) in sorted(zip(times, project(centres), strict=True), key=lambda pair: pair[1][0]):
            text = f"t = {numeral(time, 4)}"
            half = overlay.text_width(text, SMALL) / 2
            x = max(x, free + half)
            overlay.text(text, x, max(y - drop, overlay.em / 2), overlay.theme.ink, CENTRE, SMALL)
            free = x + half + 0.6 * overlay.em
