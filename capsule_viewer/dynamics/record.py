"""Reduced coordinates against time, and their values at any time under each dynamics."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.svd import left_singular
from capsule_viewer.dynamics.continuation import Continuation, continue_record
from capsule_viewer.dynamics.operator import fit_operator
from capsule_viewer.membrane.run import centroids
from capsule_viewer.membrane.timing import even_grid, resample, typical_step

MOST_STEPS = 200_000


def mode_translations(modes: Array) -> Array:
    """The part of each unit mode (K, 3I) that lies along the three unit translations, (K, 3)."""
    vertices = modes.shape[1] // 3
    return centroids(modes.reshape(len(modes), vertices, 3)) * np.sqrt(vertices)


@dataclass(frozen=True, eq=False)
class Record:
    """`coordinates` (T, K) in modes with the given `translations`.

    `unit` is ℓ √I, the norm of moving every vertex by ℓ.
    """

    times: Array
    coordinates: Array
    translations: Array
    unit: float

    @property
    def settles(self) -> bool:
        return self._continuation[1]

    def continued(self, wanted: Array) -> tuple[Array, Array]:
        """The record within its times, and its continuation past them.

        Returns coordinates, and a further translation in units of ℓ, which the modes need not span.
        """
        coordinates = resample(self.times, self.coordinates, wanted.clip(max=self.times[-1]))
        shifts = np.zeros((len(wanted), 3))
        if (later := wanted > self.times[-1]).any():
            grid = self._grid(self.times[-1], wanted[-1])
            changes = resample(grid, self._continuation[0].changes(len(grid) - 1), wanted[later])
            directions, sizes = self._shape_axes
            deformation = changes[:, :-3] / sizes @ directions.T
            coordinates[later] += self.unit * deformation
            shifts[later] = changes[:, -3:] - deformation @ self.translations
        return coordinates, shifts

    def stepped(self, wanted: Array, centres: int, sigma: float | None, tikhonov: float | None) -> Array:
        """Coordinates from an operator that is fitted to the record, and stepped from rest."""
        directions, values = left_singular(self._even.T)
        directions = directions[:, values > 1e-10 * values[0]]
        if not directions.size:
            return np.zeros((len(wanted), len(directions)))
        operator = fit_operator(self._even @ directions, centres, sigma, tikhonov, stabilise=self.settles)
        grid = self._grid(self.times[0], max(wanted[-1], self.times[-1]))
        with np.errstate(over="ignore", invalid="ignore"):
            states = operator.rollout(np.zeros(directions.shape[1]), len(grid) - 1)
        if not np.isfinite(states).all():
            raise InputError("The fitted dynamics diverge. Raise the Tikhonov weight, or leave it automatic.")
        return resample(grid, states, wanted) @ directions.T

    def _grid(self, start: float, end: float) -> Array:
        step = typical_step(self.times)
        if end - start > MOST_STEPS * step:
            raise InputError(
                f"t = {end:g} is more than {MOST_STEPS:,} steps of {step:g} away. Ask for an earlier time."
            )
        return even_grid(start, end + 2 * step * (end > self.times[-1]), step)

    @cached_property
    def _even(self) -> Array:
        return resample(self.times, self.coordinates, self._grid(self.times[0], self.times[-1]))

    @cached_property
    def _shape_axes(self) -> tuple[Array, Array]:
        """Directions of the coordinates, and how much a unit along each deforms rather than moves."""
        rigid = self.translations @ self.translations.T
        squares, directions = np.linalg.eigh(np.eye(len(rigid)) - rigid)
        return directions[:, squares > 1e-12], np.sqrt(squares[squares > 1e-12])

    @cached_property
    def _continuation(self) -> tuple[Continuation, bool]:
        directions, sizes = self._shape_axes
        scaled = self._even / self.unit
        return continue_record(scaled @ directions * sizes, scaled @ self.translations)
