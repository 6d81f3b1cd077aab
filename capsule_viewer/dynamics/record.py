"""Reduced coordinates against time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.dynamics.continuation import Continuation, continue_record
from capsule_viewer.membrane.run import centroids
from capsule_viewer.membrane.timing import even_grid, resample, typical_step


def mode_translations(modes: Array) -> Array:
    """The part of each unit mode (K, 3I) that lies along the three unit translations, (K, 3)."""
    vertices = modes.shape[1] // 3
    return centroids(modes.reshape(len(modes), vertices, 3)) * np.sqrt(vertices)


@dataclass(frozen=True, eq=False)
class Record:
    """`coordinates` (T, K) in modes with the given `translations`, known to an `accuracy` over ℓ.

    `unit` is ℓ √I, the norm of moving every vertex by ℓ.
    """

    times: Array
    coordinates: Array
    translations: Array
    unit: float
    accuracy: float = 0.0

    def at(self, wanted: Array) -> Array:
        return resample(self.times, self.coordinates, wanted)

    @property
    def even_times(self) -> Array:
        return even_grid(self.times[0], self.times[-1], typical_step(self.times))

    @property
    def travel(self) -> Array:
        """The centroid's displacement over ℓ, (T, 3)."""
        return self.coordinates @ self.translations / self.unit

    @cached_property
    def continuation(self) -> Continuation:
        directions, sizes = self._shape_axes
        shapes = self.coordinates @ directions * (sizes / self.unit)
        return continue_record(self.times, shapes, self.travel, self.accuracy)

    def changes(self, later: Array) -> tuple[Array, Array]:
        """Since the last time: of the coordinates, and a translation over ℓ that the modes need not span."""
        changes, (directions, sizes) = self.continuation.changes(later), self._shape_axes
        deformation = changes[:, :-3] / sizes @ directions.T
        return self.unit * deformation, changes[:, -3:] - deformation @ self.translations

    @cached_property
    def _shape_axes(self) -> tuple[Array, Array]:
        """Directions of the coordinates, and how much a unit along each deforms rather than moves."""
        rigid = self.translations @ self.translations.T
        squares, directions = np.linalg.eigh(np.eye(len(rigid)) - rigid)
        return directions[:, squares > 1e-12], np.sqrt(squares[squares > 1e-12])
