"""Where the viewer stands. The projection is parallel, so lengths can be read off a picture."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError, finite_number, positive_number

ZOOMS = (0.1, 100.0)


@dataclass(frozen=True)
class Camera:
    """Angles are in degrees; at 0 and 0 the flow runs to the right. `pan` is in units of ℓ."""

    azimuth: float = -25.0
    elevation: float = 14.0
    zoom: float = 1.0
    pan: tuple[float, ...] = (0.0, 0.0)

    def __post_init__(self) -> None:
        if np.shape(self.pan) != (2,):
            raise InputError(f"pan is {self.pan!r}. Give two numbers: to the right, and up.")
        vars(self).update(
            azimuth=finite_number("azimuth", self.azimuth),
            elevation=finite_number("elevation", self.elevation),
            zoom=min(max(positive_number("zoom", self.zoom), ZOOMS[0]), ZOOMS[1]),
            pan=tuple(finite_number("pan", each) for each in self.pan),
        )

    @cached_property
    def axes(self) -> Array:
        """As rows, the directions to the right, up, and towards the viewer."""
        turn, tilt = np.radians([self.azimuth, self.elevation])
        right = np.array([np.cos(turn), 0, -np.sin(turn)])
        towards = np.array([np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)])
        return locked(np.array([right, np.cross(towards, right), towards]))

    def turned(self, azimuth: float, elevation: float = 0.0) -> "Camera":
        return replace(
            self,
            azimuth=round((self.azimuth + azimuth + 180) % 360 - 180, 2),
            elevation=round(min(max(self.elevation + elevation, -90), 90), 2),
        )


VIEWS = {
    "oblique": Camera(),
    "side": Camera(0, 0),
    "top": Camera(0, 90),
    "front": Camera(90, 0),
    "rear": Camera(-90, 0),
}


@dataclass(frozen=True, eq=False)
class Projection:
    """From units of ℓ to pixels: to the right, up, and towards the viewer."""

    axes: Array
    scale: float
    focus: Array
    origin: Array

    def __call__(self, points: Array) -> Array:
        return (points - self.focus) @ (self.scale * self.axes.T) + self.origin
