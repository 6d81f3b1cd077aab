"""The size and kind of a picture or film."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.views.style import POINTS

PICTURES, FILMS = (".png", ".tif", ".tiff", ".jpg", ".jpeg"), (".mp4", ".gif")
SIDES = (16, 8192)
MOST_FRAMES = 10_000
RATES = (1, 100)


@dataclass(frozen=True)
class Output:
    """docs/pictures.md explains each choice."""

    size: tuple[int, int] = (1600, 900)
    dpi: float | None = None
    transparent: bool = False
    plot: bool = True
    over: str = "time"
    frames: int | None = None
    fps: float = 25.0

    def __post_init__(self) -> None:
        if np.shape(self.size) != (2,) or not all(_within(side, *SIDES) for side in self.size):
            raise InputError(
                f"size is {self.size!r}. Give a width and a height from {SIDES[0]} to {SIDES[1]} pixels."
            )
        if self.dpi is not None:
            positive_number("dpi", self.dpi)
        if not (self.frames is None or _within(self.frames, 2, MOST_FRAMES)):
            raise InputError(f"frames is {self.frames!r}. Give a whole number from 2 to {MOST_FRAMES:,}.")
        if not RATES[0] <= positive_number("fps", self.fps) <= RATES[1]:
            raise InputError(f"fps is {self.fps:g}. Give {RATES[0]} to {RATES[1]} frames a second.")

    @property
    def em(self) -> float:
        """The height of text in pixels: 8 points at a given `dpi`, as far as that leaves room."""
        width, height = self.size
        if self.dpi:
            return min(self.dpi * POINTS / 72, width / 26, height / 15)
        return min(max(min(width / 80, height / 42), 11), width / 26, height / 15)


def _within(value: object, low: int, high: int) -> bool:
    return isinstance(value, Integral) and low <= int(value) <= high
