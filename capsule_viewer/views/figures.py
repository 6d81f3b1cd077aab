"""Plots in one style, as pixels or as files.

A plot is a function `draw(figure)`. It adds its own axes to an empty matplotlib Figure with constrained
layout, and returns its numbers as {column heading: values}. It sets no font sizes and uses no pyplot. For
colours that suit the theme, it uses "C0" (FOM), "C1" (ROM), "C2" and so on, `ink()` and `muted()`.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from capsule_viewer.base.errors import positive_number
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.io.table import write_csv
from capsule_viewer.views.style import POINTS, SEQUENTIAL, Theme, theme_named

if TYPE_CHECKING:  # matplotlib is imported late, so that the window shows first
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

FIGURE_SUFFIXES = (".pdf", ".svg", ".png", ".tif", ".tiff", ".csv")
COLUMN, PAGE = (3.4, 2.5), (7.0, 2.8)  # inches: one column of a journal, and both
TIME = "time"
_drawing = RLock()  # matplotlib's settings are global


class Draw(Protocol):
    def __call__(self, figure: "Figure", /) -> Mapping[str, ArrayLike]: ...


@dataclass(frozen=True)
class Frame:
    """Where a pair of axes lies, in pixels from the bottom left."""

    box: "Bbox"
    from_data: Any  # a matplotlib Transform
    is_time: bool

    def cursor(self, time: float) -> float | None:
        """The x of `time`, if these axes show it."""
        x = float(self.from_data.transform((time, 1))[0]) if self.is_time else np.nan
        return x if self.box.x0 - 0.5 <= x <= self.box.x1 + 0.5 else None


@dataclass(frozen=True, eq=False)
class Drawing:
    pixels: NDArray[np.uint8]
    frames: tuple[Frame, ...]


def time_axis(axes: "Axes", label: str = "Time t") -> None:
    """Say that x is time, so that the window and films draw their cursor there."""
    axes.set(gid=TIME, xlabel=label, xmargin=0)


def literal(text: str) -> str:
    """A user's text, safe from being read as mathematics."""
    return text.replace("$", r"\$")


def ink() -> str:
    return _setting("text.color")


def muted() -> str:
    return _setting("xtick.labelcolor")


def save_figure(
    draw: Draw,
    path: PathLike,
    size: tuple[float, float] = COLUMN,
    *,
    dpi: float = 300,
    theme: str = "light",
    transparent: bool = False,
) -> Path:
    """Write a plot of `size` inches as PDF or SVG with real text, as PNG or TIFF, or its numbers as CSV."""
    target = checked_target(path, *FIGURE_SUFFIXES)
    save_figure_as(draw, [target], size, dpi, theme, transparent)
    return target


def save_figure_as(
    draw: Draw,
    targets: Sequence[Path],
    size: tuple[float, float],
    dpi: float = 300,
    theme: str = "light",
    transparent: bool = False,
) -> None:
    """One plot in several formats, drawn and laid out once."""
    with _figure(size, positive_number("dpi", dpi), theme_named(theme)) as figure:
        columns = draw(figure)
        _use_plain_ticks(figure)
        for target in targets:
            if target.suffix.lower() == ".csv":
                rows = zip_longest(*(np.ravel(values).tolist() for values in columns.values()), fillvalue="")
                write_csv(target, list(columns), rows)
            else:
                with replacing(target) as draft:
                    figure.savefig(draft, dpi=dpi, transparent=transparent)
                figure.set_layout_engine(None)


def drawn(draw: Draw, size: tuple[int, int], em: float, theme: Theme, transparent: bool = False) -> Drawing:
    """A plot as RGBA rows of `size` pixels, with text `em` pixels high."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    dpi = 72 * em / POINTS
    with _figure(((size[0] + 0.01) / dpi, (size[1] + 0.01) / dpi), dpi, theme) as figure:
        canvas = FigureCanvasAgg(figure)
        draw(figure)
        _use_plain_ticks(figure)
        for patch in (figure.patch, *(axes.patch for axes in figure.axes)) if transparent else ():
            patch.set_alpha(0)
        canvas.draw()
        frames = (Frame(a.bbox.frozen(), a.transData.frozen(), a.get_gid() == TIME) for a in figure.axes)
        return Drawing(np.array(canvas.buffer_rgba()), tuple(frames))


def _use_plain_ticks(figure: "Figure") -> None:
    """Mathematical text is slow, and only an axis with a power of ten needs it."""
    from matplotlib.ticker import ScalarFormatter

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        formatter = axis.get_major_formatter()
        if isinstance(formatter, ScalarFormatter) and 1e-3 < np.abs(axis.get_view_interval()).max() < 1e5:
            formatter.set_useMathText(False)


@contextmanager
def _figure(inches: tuple[float, float], dpi: float, theme: Theme) -> "Iterator[Figure]":
    from matplotlib import style
    from matplotlib.figure import Figure

    with _drawing, style.context(_style(theme), after_reset=True):
        figure = Figure(inches, dpi, layout="constrained")
        yield figure
        figure.clear()


def _setting(name: Any) -> str:
    from matplotlib import rcParams

    return str(rcParams[name])


def _style(theme: Theme) -> dict[str, Any]:
    from matplotlib.rcsetup import cycler

    groups: dict[tuple[str, ...], Any] = {
        ("font.size", "axes.titlesize", "figure.titlesize", "figure.labelsize"): POINTS,
        ("xtick.labelsize", "ytick.labelsize", "legend.fontsize"): 0.9 * POINTS,
        ("figure.facecolor", "axes.facecolor", "legend.facecolor"): theme.paper,
        ("text.color", "axes.labelcolor", "patch.edgecolor", "hatch.color"): theme.ink,
        ("axes.edgecolor", "xtick.color", "ytick.color", "xtick.labelcolor", "ytick.labelcolor"): theme.muted,
        ("axes.linewidth", "grid.linewidth", "xtick.major.width", "ytick.major.width"): 0.5,
        ("xtick.minor.width", "ytick.minor.width"): 0.35,
        ("xtick.major.size", "ytick.major.size", "axes.labelpad", "xtick.major.pad", "ytick.major.pad"): 2.5,
        ("axes.spines.top", "axes.spines.right", "legend.frameon", "axes.formatter.useoffset"): False,
        ("axes.axisbelow", "axes.formatter.use_mathtext"): True,
    }
    return {name: value for names, value in groups.items() for name in names} | {
        "axes.prop_cycle": cycler(color=theme.series),
        "axes.titlelocation": "left",
        "figure.constrained_layout.w_pad": 0.06,
        "grid.color": theme.rule,
        "image.cmap": SEQUENTIAL,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.5,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
    }
