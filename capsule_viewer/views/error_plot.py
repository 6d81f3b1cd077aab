"""The plot of ε(t)."""

from threading import Lock
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import NDArray

from capsule_viewer.pipeline.comparison import Comparison
from capsule_viewer.views.display import ACCENT, INK, MUTED, RULE


class Margins(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


MARGINS = Margins(7.0, 1.9, 6.5, 1.8)  # in heights of the text
DPI = 64  # a power of two keeps sizes in pixels exact
_drawing = Lock()  # matplotlib is not thread-safe


def error_pixels(
    comparison: Comparison,
    span: tuple[float, float],
    size: tuple[int, int],
    em: float,
    cursor: float | None = None,
) -> NDArray[np.uint8]:
    """The plot over the times in `span`, as RGB rows, with text `em` pixels high."""
    width, height = size
    left, bottom, right, top = em * np.array(MARGINS) / [width, height, width, height]
    with _drawing:
        canvas = FigureCanvasAgg(Figure((width / DPI, height / DPI), DPI, facecolor="white"))
        axes = canvas.figure.add_axes((left, bottom, 1 - left - right, 1 - bottom - top), xlim=span)
        _plot_error(axes, comparison, em)
        if cursor is not None:
            axes.axvline(cursor, color=INK, linewidth=em / 14, clip_on=False)
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())[..., :3]


def _plot_error(axes: Axes, comparison: Comparison, points: float) -> None:
    percent = 100 * comparison.error
    axes.plot(comparison.times, percent, color=ACCENT, linewidth=points / 7)
    axes.set_ylim(0, 1.1 * percent.max() or 1)
    axes.yaxis.set(
        major_locator=MaxNLocator(4, min_n_ticks=3, steps=[1, 2, 5, 10]),
        major_formatter=StrMethodFormatter("{x:g}"),
    )
    axes.grid(axis="y", color=RULE, linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(RULE)
    axes.tick_params(colors=MUTED, labelsize=points, length=0, pad=points / 3)
    for text, corner, offset, align in (
        ("Shape error ε, % of ℓ", (0, 1), (0, 0.5), "left"),
        (f"worst {percent.max():.2g} %, with ℓ = {comparison.length:g}", (1, 1), (0, 0.5), "right"),
        ("t", (1, 0), (0.9, -0.25), "left"),
    ):
        shift = (offset[0] * points, offset[1] * points)
        axes.annotate(text, corner, shift, "axes fraction", "offset points", ha=align, color=INK, size=points)
