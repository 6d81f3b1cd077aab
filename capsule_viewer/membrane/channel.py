"""The channel that the capsule flows through."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, lock_fields
from capsule_viewer.base.errors import InputError, finite_number, positive_number

AXES = ("x", "y", "z")
SECTIONS = ("square", "round")
ROUND_SIDES = 48


@dataclass(frozen=True, eq=False, repr=False)
class Wall:
    """The mesh of a channel that is no straight duct."""

    vertices: Array
    triangles: Indices

    def __post_init__(self) -> None:
        lock_fields(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wall) and all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def __hash__(self) -> int:
        return hash(self.vertices.tobytes())


@dataclass(frozen=True)
class Channel:
    """A straight channel along `axis`, through the point `centre`.

    `half_width` is a round one's radius. It lies along the next axis (y after x, x after z), and a
    `half_height` along the remaining one makes a square channel rectangular. A `wall` is drawn in
    place of that duct, which is then the box around it.
    """

    half_width: float
    half_height: float | None = None
    section: str = "square"
    axis: str = "x"
    centre: tuple[float, ...] = (0.0, 0.0, 0.0)
    wall: Wall | None = None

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
    def label(self) -> str:
        sizes = f"{'radius' if self.section == 'round' else 'half-width'} {self.half_width:g}"
        sizes += f", half-height {self.half_height:g}" if self.half_height else ""
        shape = "rectangular" if self.half_height and self.section == "square" else self.section
        return f"{'wall mesh' if self.wall else shape}, {sizes}, along {self.axis}"

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make it again, less the wall."""
        return {name: value for name, value in vars(self).items() if name != "wall" and value is not None}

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
