"""One renderer of a plotter: its 3D stage, and the overlay in front of that."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.colors import to_rgb

from capsule_viewer.views.framing import Box
from capsule_viewer.views.overlay import Overlay
from capsule_viewer.views.stage import Stage
from capsule_viewer.views.style import Theme


class Tile:
    def __init__(self, renderer: Any) -> None:
        self.renderer = renderer
        self.stage = Stage(renderer)
        self.overlay = Overlay(renderer)

    @property
    def shown(self) -> bool:
        return bool(self.renderer.GetDraw())

    def hide(self) -> None:
        self.renderer.DrawOff()

    def prepare(self, em: float, theme: Theme) -> None:
        """After this, the overlay can measure text."""
        self.overlay.em, self.overlay.theme = em, theme
        self.overlay.pixels_per_point = self.renderer.GetRenderWindow().GetDPI() / 72

    @contextmanager
    def redrawn(self, box: Box, em: float, theme: Theme, backed: bool = False) -> Iterator[None]:
        """Fill `box` of the window, with only what is drawn inside this context."""
        window = self.renderer.GetRenderWindow()
        size = window.GetSize()
        right, top = box.left + box.width, box.bottom + box.height
        self.renderer.SetViewport(box.left / size[0], box.bottom / size[1], right / size[0], top / size[1])
        self.renderer.SetBackground(to_rgb(theme.paper))
        self.renderer.DrawOn()
        overlay, pools = self.overlay, (*self.stage.pools, *self.overlay.pools)
        overlay.width, overlay.height, overlay.backed = box.width, box.height, backed
        self.prepare(em, theme)
        for pool in pools:
            pool.restart()
        try:
            yield
        finally:
            for pool in pools:
                pool.hide_the_rest()
