"""How a comparison is shown."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from numpy.typing import NDArray

from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.membrane.material import Material

LAYOUTS = ("side-by-side", "overlay")
PICTURE_SIZE = (1600, 900)
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
SIDES = (200, 8192)

FOM_COLOUR, ROM_COLOUR = "#5b8fc9", "#f0994a"
ACCENT, INK, MUTED, RULE, PAPER = "#2563a8", "#1f2933", "#5f6b7a", "#d5dbe3", "#ffffff"


@dataclass(frozen=True, eq=False)
class Mode:
    """A real or complex displacement of each vertex, (I, 3)."""

    shape: NDArray[Any]
    label: str = "Mode"


@dataclass(frozen=True)
class Display:
    """`mode` counts from 1. `amplitude` is the mode's largest displacement, as a fraction of ℓ."""

    layout: str = "side-by-side"
    error_colours: bool = True
    follow: bool = True
    mode: int | Mode | None = None
    amplitude: float = 0.2
    oscillate: bool = False
    theme: str = "light"
    material: Material = field(default_factory=Material)

    def __post_init__(self) -> None:
        if self.layout not in LAYOUTS:
            raise InputError(f"layout is {self.layout!r}. Choose {' or '.join(LAYOUTS)}.")
        if not isinstance(self.mode, Mode | None) and not (
            isinstance(self.mode, Integral) and self.mode >= 1
        ):
            raise InputError(f"mode is {self.mode!r}. Give a whole number from 1.")
        finite_number("amplitude", self.amplitude)


def check_size(size: tuple[int, int]) -> None:
    if len(size) != 2 or not all(
        isinstance(side, Integral) and SIDES[0] <= side <= SIDES[1] for side in size
    ):
        raise InputError(f"size is {size!r}. Give a width and a height from {SIDES[0]} to {SIDES[1]} pixels.")
