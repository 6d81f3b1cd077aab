"""One viewport of a scene: a capsule in its channel, with a heading and a colour scale."""

from typing import Any

import numpy as np
import pyvista as pv

from capsule_viewer.base.arrays import Array
from capsule_viewer.views.actors import Membrane, Walls
from capsule_viewer.views.display import MUTED, PAPER
from capsule_viewer.views.lettering import CENTRE, LEFT, RIGHT, add_colour_bar, add_gutter, add_text


class Pane:
    def __init__(self, renderer: Any) -> None:
        self.renderer = renderer
        renderer.set_background(PAPER)
        self.walls = Walls(renderer)
        self.surface = Membrane(renderer, specular=0.12, specular_power=25)
        self.net = Membrane(renderer, style="wireframe", lighting=False)
        self.ghost = Membrane(renderer, opacity=0.3)
        self.gutter = add_gutter(renderer)
        self.title, self.caption = add_text(renderer, bold=True), add_text(renderer, MUTED)
        self.clock, self.legend = add_text(renderer, align=RIGHT), add_text(renderer, align=CENTRE)
        self.scale_ends = add_text(renderer, align=LEFT), add_text(renderer, align=RIGHT)
        self.colours, self._colour_map = pv.LookupTable(), ""
        self._bar = add_colour_bar(renderer, self.colours)

    def clear(self) -> None:
        for part in (self.walls, self.surface, self.net, self.ghost):
            part.hide()
        for actor in (self.title, self.caption, self.clock, self.legend, *self.scale_ends, self._bar):
            actor.VisibilityOff()

    def write(self, title: str, caption: str, clock: str) -> None:
        _set_texts((self.title, self.caption, self.clock), (title, caption, clock))

    def paint(self, values: Array, largest: float, signed: bool, legend: str) -> None:
        """Colour the surface by fractions of ℓ, shown as percentages on a scale with round ends."""
        colour_map, top = "coolwarm" if signed else "magma_r", _rounded_up(100 * largest)
        if colour_map != self._colour_map:
            self.colours.cmap = self._colour_map = colour_map
        self.colours.scalar_range = (-top if signed else 0, top)
        self.surface.paint(100 * values, self.colours)
        ends = (f"{end:g}".replace("-", "−") for end in self.colours.scalar_range)
        _set_texts((self.legend, *self.scale_ends), (legend, *ends))
        self._bar.VisibilityOn()

    def arrange(self, viewport: tuple[float, ...], em: float, pixels_per_point: float) -> None:
        """Place the pane, and its lettering for text `em` pixels high."""
        self.renderer.SetViewport(viewport)
        width, height = self.renderer.GetSize()
        for actor, size, x, y in (
            (self.title, 1.2, em, height - em),
            (self.caption, 1.0, em, height - 2.8 * em),
            (self.clock, 1.0, width - em, height - 1.1 * em),
            (self.legend, 0.9, width - 8 * em, 4.2 * em),
            (self.scale_ends[0], 0.85, width - 15 * em, 1.6 * em),
            (self.scale_ends[1], 0.85, width - em, 1.6 * em),
        ):
            actor.GetTextProperty().SetFontSize(round(size * em / pixels_per_point))
            actor.SetPosition(round(x), round(y))
        self._bar.GetPositionCoordinate().SetValue(width - 15 * em, 2 * em)
        self._bar.GetPosition2Coordinate().SetValue(14 * em, 0.8 * em)


def _set_texts(actors: tuple[Any, ...], texts: tuple[str, ...]) -> None:
    for actor, text in zip(actors, texts, strict=True):
        actor.SetInput(text)
        actor.SetVisibility(bool(text))


def _rounded_up(value: float) -> float:
    unit = 10 ** np.floor(np.log10(max(value, 1e-12)))
    return float(unit * max(1, np.ceil(value / unit - 1e-9)))
