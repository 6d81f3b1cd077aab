"""How a comparison is shown."""

from dataclasses import dataclass
from numbers import Integral

from capsule_viewer.base.errors import InputError, finite_number

LAYOUTS = ("side-by-side", "overlay")
PICTURE_SIZE = (1600, 900)
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
SIDES = (200, 8192)

FOM_COLOUR, ROM_COLOUR = "#5b8fc9", "#f0994a"
ACCENT, INK, MUTED, RULE, PAPER = "#2563a8", "#1f2933", "#5f6b7a", "#d5dbe3", "#ffffff"


@dataclass(frozen=True)
class Display:
    """`mode` counts from 1. `amplitude` is the mode's largest displacement, as a fraction of ℓ."""

    layout: str = "side-by-side"
    error_colours: bool = True
    follow: bool = True
    mode: int | None = None
    amplitude: float = 0.2

    def __post_init__(self) -> None:
        if self.layout not in LAYOUTS:
            raise InputError(f"layout is {self.layout!r}. Choose {' or '.join(LAYOUTS)}.")
        if self.mode is not None and not (isinstance(self.mode, Integral) and self.mode >= 1):
            raise InputError(f"mode is {self.mode!r}. Give a whole number from 1.")
        finite_number("amplitude", self.amplitude)


def check_size(size: tuple[int, int]) -> None:
    if len(size) != 2 or not all(
        isinstance(side, Integral) and SIDES[0] <= side <= SIDES[1] for side in size
    ):
        raise InputError(f"size is {size!r}. Give a width and a height from {SIDES[0]} to {SIDES[1]} pixels.")
