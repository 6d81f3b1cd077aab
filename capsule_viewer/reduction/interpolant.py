"""One quantity between the sampled parameters: the runs' weights, and how far to trust them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask, lock_fields, row_norms
from capsule_viewer.membrane.parameters import SAME_VALUE
from capsule_viewer.reduction.spline import Spline, polynomial_terms
from capsule_viewer.reduction.spline_choice import choose_splines

NEIGHBOURS = 16
FEW_SAMPLES = 20  # up to here, one run more or less can change the best spline
COVERAGE = 2.5  # turns a typical miss into one that nine in ten stay below
ROW_SHARE = 0.5  # midway between two rows, the error is at most about an eighth of a missing row's
NOTABLE_ROW = 0.1  # a row's share in the value


def varying(samples: Array) -> Mask:
    return np.asarray(~same_values(samples, samples[0]).all(axis=0))


def same_values(one: Array | float, other: Array | float) -> Mask:
    return np.asarray(np.abs(one - other) <= SAME_VALUE * np.abs(other))


@dataclass(frozen=True, eq=False)
class Interpolant:
    """`rows` (J, any) are as far apart as the runs at `samples` (J, P) are in this quantity.

    `splines` are the best and the runner-up, on the parameters that vary. A single run has none.
    """

    samples: Array
    rows: Array
    splines: tuple[Spline, ...]

    def __post_init__(self) -> None:
        lock_fields(self)

    @classmethod
    def chosen(cls, samples: Array, rows: Array) -> "Interpolant":
        return cls(samples, rows, choose_splines(samples[:, varying(samples)], rows) if len(rows) > 1 else ())

    def without(self, index: int) -> "Interpolant":
        samples, rows = (np.delete(each, index, axis=0) for each in (self.samples, self.rows))
        if len(rows) > FEW_SAMPLES and np.array_equal(varying(samples), self._varies):
            nodes = samples[:, self._varies]
            terms = [(polynomial_terms(nodes, each.degree), each.exponents) for each in self.splines]
            if all(new is not None and np.array_equal(new, old) for new, old in terms):
                return Interpolant(samples, rows, tuple(each.without(index) for each in self.splines))
        return self.chosen(samples, rows)

    def weights(self, point: Array) -> Array:
        """The share of each run in the value at `point`, (J,)."""
        matches = same_values(self.samples, point)[:, self._varies].all(axis=1)
        return matches.astype(float) if matches.any() else self.splines[0].weights(point[self._varies])

    def doubt(self, point: Array, distance: Callable[[Array], Array]) -> Array:
        """A likely bound on the error at `point`. `distance` gives the norms of combinations (n, J) of runs.

        It scales the neighbours' leave-one-out misses by how exposed the point is, compared with
        them, and adds the disagreement with the runner-up and the bends that the runs cannot show.
        """
        weights = self.weights(point)
        if np.count_nonzero(weights) == 1:
            return distance(0 * weights[None])[0]
        best, place = self.splines[0], point[self._varies]
        near = np.argsort(-np.abs(weights))
        if best.smoothed and not best.crowded.all():
            near = near[~best.crowded[near]]  # a twin's miss says nothing of the gaps between runs
        near = near[:NEIGHBOURS]
        shares = np.abs(weights[near]) / np.abs(weights[near]).sum()
        exposure = np.sqrt(best.gaps(place[None]).min()) * np.linalg.norm(weights)
        norms = distance(np.vstack([self._misses[near], self.splines[-1].weights(place) - weights]))
        typical = (shares @ np.sqrt(norms[:-1])) ** 2  # one odd neighbour counts less than in a mean
        unseen = sum(distance(bend[None])[0] for bend in self._unseen_bends(place))
        local = np.maximum(exposure * typical, self._doubt_between_rows(place, weights, distance))
        return np.hypot(COVERAGE * np.hypot(local, norms[-1]), unseen)

    def left_out_misses(self, runs: Indices) -> Array:
        """Rows that combine all runs into the miss at each of these, when it is left out."""
        return self._misses[runs] / -self._misses[runs, runs][:, None]

    @property
    def roughness(self) -> float:
        """The sum of the runs' leave-one-out misses."""
        return float(row_norms(self.left_out_misses(np.arange(len(self.rows))) @ self.rows).sum())

    def _doubt_between_rows(
        self, place: Array, weights: Array, distance: Callable[[Array], Array]
    ) -> Array | float:
        """On a grid, a run is too easily guessed from its row. So whole rows are left out too."""
        best, doubt = self.splines[0], 0.0
        for value, column in zip(place, best.samples.T, strict=True):
            levels = np.unique(column)
            above = int(np.searchsorted(levels, value))
            if not 0 < above < len(levels) or same_values(levels, value).any():
                continue
            share = (value - levels[above - 1]) / (levels[above] - levels[above - 1])
            rows = [np.flatnonzero(column == level) for level in levels[1:-1][max(above - 2, 0) : above]]
            misses = [
                weights[row] @ missed / total
                for row in rows
                if len(row) > 1
                and abs(total := weights[row].sum()) > NOTABLE_ROW
                and (missed := best.left_out_misses(row)) is not None
            ]
            if misses:
                doubt = doubt + ROW_SHARE * share * (1 - share) * distance(np.array(misses)).min(axis=0)
        return doubt

    def _unseen_bends(self, place: Array) -> Iterator[Array]:
        """For each parameter with only two values, how far a parabola that starts flat is from the line."""
        best = self.splines[0]
        for column, low, high in self._two_valued:
            share, own = (place[column] - low) / (high - low), np.arange(len(place)) == column
            rise = best.weights(np.where(own, high, place)) - best.weights(np.where(own, low, place))
            yield share * (1 - share) * rise

    @cached_property
    def _two_valued(self) -> list[tuple[int, float, float]]:
        samples = self.samples[:, self._varies]
        low, high = samples.min(axis=0), samples.max(axis=0)
        at_ends = same_values(samples, low) | same_values(samples, high)
        return [(int(column), low[column], high[column]) for column in np.flatnonzero(at_ends.all(axis=0))]

    @cached_property
    def _varies(self) -> Mask:
        return varying(self.samples)

    @cached_property
    def _misses(self) -> Array:
        """Row j combines the runs into the miss at sample j when it is left out, over its exposure.

        Where the spline cannot do without a sample, the nearest run stands in for it.
        """
        best, identity = self.splines[0], np.eye(len(self.samples))
        gaps = best.gaps(best.samples) + np.where(identity, np.inf, 0)
        own = best.precision.diagonal()[:, None]
        needed = own <= best.least_precision
        if best.smoothed:
            needed |= (~best.crowded).sum() < len(best.exponents)
        weights = np.where(
            needed, identity[gaps.argmin(axis=1)], identity - best.precision / np.where(needed, 1, own)
        )
        return (weights - identity) / (np.sqrt(gaps.min(axis=1)) * row_norms(weights))[:, None]
