"""Symmetric 2 × 2 matrices that act on complex numbers as points of the plane."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.modal.snapshots import Numbers

THINNEST = 1e-7  # a smaller ratio of eigenvalues would be lost in the determinant


@dataclass(frozen=True)
class Ellipse:
    """The maps z → `round` z + `skew` z̄, element by element. Their eigenvalues are round ± |skew|.

    One is the covariance or precision of a conjugate pair's coefficient. For a lone mode `skew` is zero,
    so real modes, complex modes and pairs share every formula.
    """

    round: Array
    skew: Numbers

    @staticmethod
    def outer(points: Numbers, paired: Array) -> "Ellipse":
        return Ellipse(points.real**2 + points.imag**2, paired * points**2)

    def __add__(self, other: "Ellipse") -> "Ellipse":
        return Ellipse(self.round + other.round, self.skew + other.skew)

    def __sub__(self, other: "Ellipse") -> "Ellipse":
        return Ellipse(self.round - other.round, self.skew - other.skew)

    def __mul__(self, weight: Array | float) -> "Ellipse":
        return Ellipse(self.round * weight, self.skew * weight)

    def __matmul__(self, points: Numbers) -> Numbers:
        return self.round * points + self.skew * points.conj()

    def __getitem__(self, index: int) -> "Ellipse":
        return Ellipse(self.round[index], self.skew[index])

    def widened(self, amount: Array) -> "Ellipse":
        return Ellipse(self.round + amount, self.skew)

    def determinant(self) -> Array:
        return self.round**2 - self.skew.real**2 - self.skew.imag**2

    def inverse(self) -> "Ellipse":
        return Ellipse(self.round, -self.skew) * (1 / self.determinant())

    def at_least(self, least: Array | float) -> "Ellipse":
        """With smaller eigenvalues raised to `least`."""
        reach = np.abs(self.skew)
        high = np.maximum(self.round + reach, least)
        low = np.maximum(self.round - reach, np.maximum(least, THINNEST * high))
        return Ellipse((high + low) / 2, self.skew * ((high - low) / (2 * reach + np.finfo(float).tiny)))
