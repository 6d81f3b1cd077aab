"""FOM against ROM in 3D. The window, pictures and films all draw through this."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pyvista as pv

from capsule_viewer.membrane.channel import AXES
from capsule_viewer.membrane.fields import FIELDS
from capsule_viewer.views.colouring import scale_of
from capsule_viewer.views.display import Display, Mode
from capsule_viewer.views.footer import Footer
from capsule_viewer.views.framing import FOOTER, Box, framing, pane_boxes
from capsule_viewer.views.headings import heading_of
from capsule_viewer.views.layers import Layer, panes_of
from capsule_viewer.views.lettering import write_notice
from capsule_viewer.views.mode_overlay import chosen_mode, mode_scale
from capsule_viewer.views.overlay import Overlay
from capsule_viewer.views.pane import MARKED, Pane, peak_remark
from capsule_viewer.views.style import THEMES, Theme
from capsule_viewer.views.subject import Moment, Subject, frame_at
from capsule_viewer.views.ticks import numeral
from capsule_viewer.views.tile import Tile
from capsule_viewer.views.walls import draw_walls

MOST_PANES = 3
SAMPLES = 8

os.environ.setdefault("VTK_FORCE_MSAA", "0")  # VTK's own averaging is slower, and leaves steps on white


def plotter_options() -> dict[str, Any]:
    """A renderer for each pane and one for the footer. The user's own pyvista theme is left out."""
    return {"shape": (1, MOST_PANES + 1), "border": False, "lighting": "none", "theme": pv.themes.Theme()}


class Scene:
    """Sets the actors of a plotter made with `plotter_options`, and leaves the rendering to its owner."""

    def __init__(self, plotter: pv.BasePlotter) -> None:
        self.plotter = plotter
        *self._tiles, self.footer = (Tile(renderer) for renderer in plotter.renderers)
        self.pixels_per_length = 1.0
        self._footer_for: object = None
        plotter.render_window.LineSmoothingOn()

    @property
    def panes(self) -> list[Tile]:
        return [tile for tile in self._tiles if tile.shown]

    def set_smooth(self, smooth: bool) -> None:
        self.plotter.render_window.SetMultiSamples(SAMPLES * smooth)

    def vertex_at(self, x: float, y: float) -> int | None:
        """Pixels count from the bottom left."""
        found = (tile.stage.vertex_at(x, y) for tile in self.panes)
        return next((vertex for vertex in found if vertex is not None), None)

    def say(self, notice: str, em: float, theme: Theme) -> None:
        """Show only a notice."""
        size = self.plotter.render_window.GetSize()
        self._footer_for = None
        for tile in self._tiles:
            tile.hide()
        with self.footer.redrawn(Box(0, 0, *size), em, theme):
            write_notice(self.footer.overlay, notice)

    def show(self, moment: Moment, em: float) -> None:
        """Text is `em` pixels high."""
        subject, display, time, phase = moment
        size, theme = self.plotter.render_window.GetSize(), THEMES[display.theme]
        groups = panes_of(subject, display)
        modes = _modes(groups, display)
        scale = mode_scale(display) if any(modes) else None if display.section else scale_of(subject, display)
        self.footer.prepare(em, theme)
        headroom = _headroom(self.footer.overlay, subject.whole or subject, display)
        (boxes, room), values = pane_boxes(len(groups), size, em, headroom, subject, display), []
        for tile in self._tiles[len(groups) :]:
            tile.hide()
        for tile, layers, mode, box in zip(self._tiles, groups, modes, boxes, strict=False):
            followed = layers[0].run if layers[0].elsewhere else subject.run
            frame = framing(subject, followed, display, time, room)
            pane = Pane(
                tile, frame, subject, display, layers, scale if mode or not any(modes) else None, mode, phase
            )
            with tile.redrawn(box, em, theme, backed=display.eye.zoom > 1 or any(display.eye.pan)):
                _draw_pane(pane, groups[0][0], time)
                if box.left:
                    tile.overlay.lines([[(0.5, em), (0.5, box.height - 0.6 * em)]], theme.rule)
            tile.stage.look(frame.projection, (box.width, box.height))
            values += pane.values
        self.pixels_per_length = frame.projection.scale
        axes = "".join(np.roll(AXES, -AXES.index(subject.bearing.axis)))
        notes = _notes(display) if values and not any(modes) else ()
        under = any((each < scale.low).any() for each in values) if scale else False
        over = any((each > scale.high).any() for each in values) if scale else False
        footer = Footer(
            display.eye, self.pixels_per_length, axes, notes, scale if values else None, under, over
        )
        if self._footer_for != (footer_for := (footer, size, em, theme)):
            self._footer_for = footer_for
            with self.footer.redrawn(Box(0, 0, size[0], round(FOOTER * em)), em, theme):
                footer.draw(self.footer.overlay)


def _draw_pane(pane: Pane, first: Layer, time: float) -> None:
    subject, display, layers, overlay = pane.subject, pane.display, pane.layers, pane.tile.overlay
    if subject.channel and display.walls:
        draw_walls(pane.tile, subject.channel, subject.length, pane.framing, display)
    pane.draw(time)
    if not display.instants and frame_at(layers[0].run, time) is None:
        write_notice(overlay, f"The solver's run ends at t = {numeral(layers[0].run.times[-1])}.")
    heading_of(layers, first, pane.mode, display, time, pane.remarks).write(overlay)


def _modes(groups: list[list[Layer]], display: Display) -> list[Mode | None]:
    return [chosen_mode(each[0], display) if each[0].model or len(groups) == 1 else None for each in groups]


def _headroom(overlay: Overlay, subject: Subject, display: Display) -> Callable[[float], float]:
    """The height of the tallest heading in panes of a width. At the run's end they say the most."""
    groups = panes_of(subject, display)
    remarks = [peak_remark(1 / 3)] * (display.colour in MARKED and not (display.instants or display.section))
    headings = [
        heading_of(layers, groups[0][0], mode, display, subject.times[-1], remarks)
        for layers, mode in zip(groups, _modes(groups, display), strict=True)
    ]
    return lambda width: max(heading.height(overlay, width) for heading in headings)


def _notes(display: Display) -> tuple[str, ...]:
    strained = display.colour in FIELDS and FIELDS[display.colour].on == "triangles"
    return (display.material.label,) * strained + ("Meshed: in compression",) * (display.colour in MARKED)
