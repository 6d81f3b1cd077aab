"""The scene above its plot of ε(t): one picture, or one frame of a film."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

import numpy as np
from PIL import Image

from capsule_viewer.views.display import Display
from capsule_viewer.views.error_plot import draw_errors, error_curves
from capsule_viewer.views.figures import Drawing, drawn
from capsule_viewer.views.offscreen import Pixels, offscreen_scene, rendered
from capsule_viewer.views.output import Output
from capsule_viewer.views.style import THEMES
from capsule_viewer.views.subject import Moment, Subject

PLOT_HEIGHT, LEAST_HEIGHT = 10, 28  # in heights of the text; a lower picture has no plot


class Sheet(Protocol):
    def __call__(self, moment: Moment, /) -> Pixels: ...


@contextmanager
def open_sheet(subject: Subject, display: Display, output: Output) -> Iterator[Sheet]:
    """Yield a function that draws moments. The plot is drawn once, and only its cursor moves."""
    (width, height), em, theme = output.size, output.em, THEMES[display.theme]
    plot = None
    if output.plot and error_curves(subject) and height >= LEAST_HEIGHT * em and em > 5:
        size = width, round(PLOT_HEIGHT * em)
        plot = drawn(partial(draw_errors, subject), size, 0.92 * em, theme, output.transparent)
        height -= size[1]

    def draw(moment: Moment) -> Pixels:
        scene.show(moment, em)
        view = rendered(scene, output.transparent)
        if output.transparent:
            view = np.array(Image.frombytes("RGBa", (width, height), view.tobytes()).convert("RGBA"))
        if not plot:
            return np.ascontiguousarray(view)
        pixels = np.vstack([view, plot.pixels])
        for time in moment.display.instants or [moment.time]:
            _draw_cursor(pixels[::-1], plot, time, max(1, round(em / 12)), theme.ink)
        return pixels

    with offscreen_scene((width, height)) as scene:
        yield draw


def _draw_cursor(rows: Pixels, plot: Drawing, time: float, width: int, colour: str) -> None:
    frame = plot.frames[0]
    if (x := frame.cursor(time)) is not None:
        left = round(x - width / 2)
        rows[round(frame.box.y0) : round(frame.box.y1), left : left + width] = *bytes.fromhex(colour[1:]), 255
