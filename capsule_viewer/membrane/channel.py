"""The channel that the capsule flows through."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, finite_number, positive_number

AXES = ("x", "y", "z")
SECTIONS = ("square", "round")
ROUND_SIDES = 48


@dataclass(frozen=True)
class Channel:
    """A straight channel along `axis`, through the point `centre`.

    `half_width` is a round one's radius. It lies along the next axis (y after x, x after z), and a
    `half_height` along the remaining one makes a square channel rectangular.
    """

    half_width: float
    half_height: float | None = None
    section: str = "square"
    axis: str = "x"
    centre: tuple[float, ...] = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if self.axis not in AXES:
            raise InputError(f"The channel's axis is {self.axis!r}. Choose x, y or z.")
        if self.section not in SECTIONS:
            raise InputError(f"The channel's section is {self.section!r}. Choose square or round.")
        if np.shape(self.centre) != (3,):
            raise InputError(f"The channel's centre is {self.centre!r}. Give a point's x, y and z.")
        vars(self)["half_width"] = positive_number("The channel's half-width", self.half_width)
        vars(self)["centre"] = tuple(finite_number("The channel's centre", each) for each in self.centre)
        if self.half_height is not None:
            vars(self)["half_height"] = positive_number("The channel's half-height", self.half_height)

    @property
    def outline(self) -> Array:
        """The corners of the cross-section, anticlockwise, in the last two of `local`'s coordinates."""
        angles = np.linspace(0, 2 * np.pi, ROUND_SIDES, endpoint=False)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        corners = circle if self.section == "round" else np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
        return corners * np.array([self.half_width, self.half_height or self.half_width])

    def turned(self, vectors: Array) -> Array:
        """Components along the flow, the width and the height."""
        return vectors if self.axis == "x" else np.roll(vectors, -AXES.index(self.axis), axis=-1)

    def local(self, points: Array) -> Array:
        """Coordinates along the flow, the width and the height, from the channel's centre."""
        return self.turned(points - self.centre if any(self.centre) else points)
