"""Text and flat shapes over a viewport. Positions are pixels from its bottom left."""

from functools import lru_cache
from typing import Any

import matplotlib
import numpy as np
import pyvista as pv
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike
from PIL import ImageFont
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkPolyDataMapper2D

from capsule_viewer.views.actor_pool import ActorPool
from capsule_viewer.views.stage import polygons, polylines
from capsule_viewer.views.style import THEMES

LEFT, CENTRE, RIGHT = 0, 1, 2  # VTK's justifications
PLAIN_TEXT = str.maketrans({"$": r"\$", "|": "\N{DIVIDES}", "\n": " "})  # VTK reads these as markup
BACKING = 0.85  # opacity
CIRCLE = np.column_stack([wave(np.linspace(0, 2 * np.pi, 21)) for wave in (np.cos, np.sin)])


class Overlay:
    """Widths, radii and sizes of text are in units of `em`, the height of ordinary text in pixels."""

    def __init__(self, renderer: Any) -> None:
        self._shapes = ActorPool(renderer, _flat_actor)
        self._texts = ActorPool(renderer, pv.Text)
        self._settings: dict[int, object] = {}
        self.pools = self._shapes, self._texts
        self.em = self.pixels_per_point = 1.0
        self.theme = THEMES["light"]
        self.width = self.height = 0.0
        self.backed = False  # text lies on a patch of paper, since the capsule may be behind it

    @property
    def written(self) -> list[str]:
        return [actor.GetInput() for actor in self._texts.shown]

    def lines(self, points: ArrayLike, colour: str, width: float = 0.08) -> None:
        """Several lines of N points each, (..., N, 2 or 3)."""
        self._show(polylines(_flattened(points)), colour).SetLineWidth(max(width * self.em, 1))

    def fill(self, corners: ArrayLike, colour: str | ArrayLike) -> None:
        """Polygons of N corners each, (..., N, 2 or 3), in one colour, or in RGB bytes for each."""
        if isinstance(colour, str):
            self._show(polygons(_flattened(corners)), colour)
        else:
            self._show(polygons(_flattened(corners), colour), "white")

    def dots(self, points: ArrayLike, radius: float, colour: str) -> None:
        self.fill(np.atleast_2d(points)[:, None, :2] + radius * self.em * CIRCLE[1:], colour)

    def ring(self, point: ArrayLike, radius: float, colour: str) -> None:
        inner, outer = (np.asarray(point)[:2] + (radius + side) * self.em * CIRCLE for side in (-0.07, 0.07))
        self.fill(np.stack([inner[:-1], outer[:-1], outer[1:], inner[1:]], axis=1), colour)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        colour: str,
        align: int = LEFT,
        size: float = 1,
        bold: bool = False,
    ) -> None:
        """Write one line, centred on the height `y`."""
        if not text:
            return
        actor = self._texts.take()
        actor.SetPosition(round(x), round(y))
        settings = text, colour, align, self._points(size), bold, self.backed, self.theme
        if self._settings.get(id(actor)) != settings:
            self._settings[id(actor)] = settings
            actor.SetInput(text.translate(PLAIN_TEXT))
            style = actor.GetTextProperty()
            style.SetFontFamily(4)  # VTK_FONT_FILE
            style.SetFontFile(_font_file(bold))
            style.SetFontSize(self._points(size))
            style.SetColor(to_rgb(colour))
            style.SetJustification(align)
            style.SetVerticalJustification(CENTRE)
            style.SetBackgroundColor(to_rgb(self.theme.paper))
            style.SetBackgroundOpacity(BACKING * self.backed)

    def text_width(self, text: str, size: float = 1, bold: bool = False) -> float:
        return _text_width(text, self._points(size) * self.pixels_per_point, bold)

    def _points(self, size: float) -> int:
        return max(round(size * self.em / self.pixels_per_point), 1)

    def _show(self, mesh: Any, colour: str) -> Any:
        actor = self._shapes.take()
        actor.GetMapper().SetInputData(mesh)
        actor.GetProperty().SetColor(to_rgb(colour))
        return actor.GetProperty()


def _flat_actor() -> vtkActor2D:
    mapper = vtkPolyDataMapper2D()
    mapper.SetScalarModeToUseCellData()
    return vtkActor2D(mapper=mapper)


def _flattened(points: ArrayLike) -> Any:
    flat = np.zeros((*np.shape(points)[:-1], 3))
    flat[..., :2] = np.asarray(points)[..., :2]
    return flat


@lru_cache(maxsize=2)
def _font_file(bold: bool) -> str:
    """The plots' font, which has ℓ and Greek."""
    return f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf"


@lru_cache(maxsize=16)
def _font(pixels: float, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_font_file(bold), pixels, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=512)
def _text_width(text: str, pixels: float, bold: bool) -> float:
    return _font(pixels, bold).getlength(text)
