"""Smooth functions on a membrane that rests as a sphere or an ellipsoid, and their turning about an axis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, Indices

HIGHEST_DEGREE = 14
VERTICES_PER_FUNCTION = 4


@dataclass(frozen=True, eq=False)
class Harmonics:
    """Spherical harmonics of `labels` (I, 3): each vertex's place on a unit sphere whose pole is z.

    Coefficients are (..., n, 3): those of order 0, then of the cosines, then of the sines.
    """

    labels: Array

    @cached_property
    def functions(self) -> Array:
        """Their values, (I, n), with norms close to 1."""
        x, y, z = self.labels.T
        degree = self._degree
        waves = [
            np.linalg.qr(
                (x + 1j * y)[:, None] ** order * np.polynomial.legendre.legvander(z, degree - order)
            )[0]
            for order in range(1, degree + 1)
        ]
        zonal, turning = (
            np.linalg.qr(np.polynomial.legendre.legvander(z, degree))[0],
            2**0.5 * np.hstack(waves),
        )
        return np.hstack([zonal, turning.real, turning.imag])

    def coefficients(self, vectors: Array) -> Array:
        """Of the least-squares fit to fields (..., 3I) on the vertices."""
        return self._inverse @ vectors.reshape(*vectors.shape[:-1], -1, 3)

    def turned(self, coefficients: Array, angles: Array) -> Array:
        """The coefficients (T, n, 3) of each field once it is taken at labels turned by `angles` (T,)."""
        zonal, cosines, sines = np.split(coefficients, [self._degree + 1, -len(self._orders)], axis=1)
        phases = np.outer(angles, self._orders)[..., None]
        cos, sin = np.cos(phases), np.sin(phases)
        return np.concatenate([zonal, cosines * cos + sines * sin, sines * cos - cosines * sin], axis=1)

    @property
    def _degree(self) -> int:
        return int(np.clip(np.sqrt(len(self.labels) / VERTICES_PER_FUNCTION) - 1, 1, HIGHEST_DEGREE))

    @cached_property
    def _orders(self) -> Indices:
        return np.arange(1, self._degree + 1).repeat(np.arange(self._degree, 0, -1))

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.pinv(self.functions, rcond=1e-6)


def sphere_labels(rest: Array) -> Array | None:
    """The vertices (I, 3) mapped onto the unit sphere, or None if they do not lie on a whole ellipsoid."""
    centred = rest - rest.mean(axis=0)
    size = np.abs(centred).max()
    if not size:
        return None
    points = np.column_stack([centred / size, np.ones(len(rest))])
    products = (points[:, :, None] * points[:, None]).reshape(len(rest), 16)[:, :-1]
    quadric = np.append(np.linalg.lstsq(products, np.ones(len(rest)), rcond=1e-9)[0], 0).reshape(4, 4)
    squares, axes = np.linalg.eigh(quadric[:3, :3])
    if squares[0] <= 1e-4 * abs(squares[-1]):
        return None
    labels = (points[:, :3] + np.linalg.solve(quadric[:3, :3], quadric[3, :3])) @ (
        axes * squares**0.5 @ axes.T
    )
    radii = np.linalg.norm(labels, axis=1, keepdims=True)
    whole = radii.std() < 0.02 * radii.mean() and np.linalg.norm((labels / radii).mean(axis=0)) < 0.2
    return labels / radii if whole else None
