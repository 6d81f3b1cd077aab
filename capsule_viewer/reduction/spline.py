"""Interpolation between the sampled parameters, by polyharmonic splines."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask, lock_fields, row_norms

MOST_TERMS = 0.5  # polynomial terms above the linear ones, for each sample
CROWDED = 0.1  # of the even spacing: closer than this, two runs may differ mostly by their noise
SMOOTHING = 0.03  # the noise allowed to such runs, as a share of the kernel at the even spacing


@dataclass(frozen=True, eq=False)
class Spline:
    """The kernel r^(2 `degree` + 1) with a polynomial of that degree, through the `samples` (J, P).

    Each parameter is first raised to its power (0: the logarithm), scaled to [−1, 1] and, in the
    kernel, multiplied by its stretch. A `smoothed` spline need not pass through crowded samples.
    """

    samples: Array
    degree: int
    powers: Array
    stretches: Array
    exponents: Indices  # of each polynomial term, (terms, P)
    smoothed: bool = False

    def __post_init__(self) -> None:
        lock_fields(self)

    def weights(self, point: Array) -> Array:
        """The share of each sample's value in the value at `point`, (J,)."""
        basis = self._basis(point[None])[0]
        weights = self.inverse @ basis
        return (weights + self.inverse @ (basis - self.system @ weights))[: len(self.samples)]

    def without(self, index: int) -> "Spline":
        """Less one sample. Where the others span the same box, the inverse is updated, not found again."""
        smaller = replace(self, samples=np.delete(self.samples, index, axis=0))
        if np.array_equal(np.ptp(smaller.samples, axis=0), np.ptp(self.samples, axis=0)):
            inverse = self.inverse - np.outer(
                self.inverse[:, index], self.inverse[index] / self.inverse[index, index]
            )
            for name, matrix in ("inverse", inverse), ("system", self.system):
                vars(smaller)[name] = np.delete(np.delete(matrix, index, axis=0), index, axis=1)
        return smaller

    def left_out_misses(self, group: Indices) -> Array | None:
        """Rows that combine the values into the misses at the `group`, if the spline can do without it."""
        block = self.precision[np.ix_(group, group)]
        if np.linalg.eigvalsh(block)[0] <= self.least_precision:
            return None
        return np.linalg.solve(block, self.precision[group])

    @property
    def precision(self) -> Array:
        """The map from values to kernel coefficients."""
        return self.inverse[: len(self.samples), : len(self.samples)]

    @cached_property
    def least_precision(self) -> float:
        """Samples with no more than this are needed by the polynomial terms, and cannot be left out."""
        return 1e-9 * max(float(np.abs(self.precision).max()), 1)

    def gaps(self, points: Array) -> Array:
        """From each point to each sample, in the unit box."""
        return row_norms(unit_box(points, self.samples, self.powers)[:, None] - self._nodes)

    @cached_property
    def crowded(self) -> Mask:
        return np.asarray((self.gaps(self.samples) < CROWDED * self._spacing).sum(axis=1) > 1)

    @property
    def _spacing(self) -> float:
        return 2 / len(self.samples) ** (1 / self.samples.shape[1])

    @cached_property
    def inverse(self) -> Array:
        return np.linalg.inv(self.system)

    @cached_property
    def system(self) -> Array:
        basis, terms = self._basis(self.samples), len(self.exponents)
        if self.smoothed:
            basis[:, :-terms] += np.diag(SMOOTHING * self._spacing ** (2 * self.degree + 1) * self.crowded)
        return np.vstack([basis, np.hstack([basis[:, -terms:].T, np.zeros((terms, terms))])])

    @cached_property
    def _nodes(self) -> Array:
        return unit_box(self.samples, self.samples, self.powers)

    def _basis(self, points: Array) -> Array:
        nodes = self._nodes
        scaled = nodes if points is self.samples else unit_box(points, self.samples, self.powers)
        stretches = self.stretches / np.linalg.norm(self.stretches)
        squares, polynomial = np.zeros((len(scaled), len(nodes))), np.ones((len(scaled), len(self.exponents)))
        for column, stretch in enumerate(stretches):
            squares += (stretch * np.subtract.outer(scaled[:, column], nodes[:, column])) ** 2
            polynomial *= np.vander(scaled[:, column], self.degree + 1, True)[:, self.exponents[:, column]]
        kernel = -np.sqrt(squares)
        for _ in range(self.degree):
            kernel *= -squares
        return np.hstack([kernel, polynomial])


def unit_box(points: Array, samples: Array, powers: Array) -> Array:
    """Raise to the powers, and map the samples' range to [−1, 1]. Outside it, go on in a straight line."""
    low, high = samples.min(axis=0), samples.max(axis=0)
    inside = points.clip(low, high)
    scaled = 2 * (points - low) / (high - low) - 1
    for column in np.flatnonzero(powers != 1):
        power, ratios = powers[column], np.append(inside[:, column], high[column]) / low[column]
        bent = (ratios**power - 1) / power if power else np.log(ratios)
        bent[:-1] += ratios[:-1] ** (power - 1) * (points - inside)[:, column] / low[column]
        scaled[:, column] = 2 * bent[:-1] / bent[-1] - 1
    return scaled


def polynomial_terms(samples: Array, degree: int) -> Indices | None:
    """The terms up to `degree` that the samples determine, or None if they are too few for it."""
    count, size = samples.shape
    nodes = unit_box(samples, samples, np.ones(size))
    terms, basis = [], np.empty((count, 0))
    for order in range(degree + 1):
        for factors in combinations_with_replacement(range(size), order):
            column = nodes[:, list(factors)].prod(axis=1)
            rest = column - basis @ (basis.T @ column)
            if np.linalg.norm(rest) > 1e-4 * np.linalg.norm(column):
                terms.append(np.bincount(factors, minlength=size) if factors else np.zeros(size, int))
                basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
            if order > 1 and len(terms) > max(MOST_TERMS * count, min(3, count - 1)):
                return None
    return np.array(terms)
