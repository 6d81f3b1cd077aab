"""Continuing a record past its end.

A capsule's motion does not depend on where it is. So its shape follows stable affine dynamics of
its own, fitted to the second half of the record, and its velocity is a function of that shape.
"""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.dynamics.operator import stabilised

SHORTEST_RECORD = 8
HELD_OUT = 0.25  # of the second half, to choose the rank by
RANKS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 28)
LOOK_AHEAD = 10  # records
SETTLED_REACH = 4  # how far a settled shape may yet go, in units of its range over the second half
NEGLIGIBLE = 0.005  # of ℓ
PREDICTABLE = 0.02  # of ℓ: the most that the held-out snapshots may be missed by


@dataclass(frozen=True, eq=False)
class Continuation:
    """Steps z⁺ = `step` z from z = `state`; each moves the shape and the centroid by `moves` z."""

    step: Array
    state: Array
    moves: Array

    def changes(self, steps: int) -> Array:
        """The change since the record's end after 0, 1, ... `steps` steps: shape, then centroid."""
        states, power = self.state[None], self.step
        while len(states) < steps:
            states, power = np.vstack([states, states @ power.T]), power @ power
        return np.vstack([0 * self.state, states[:steps].cumsum(axis=0)]) @ self.moves.T


def continue_record(shapes: Array, centroids: Array) -> tuple[Continuation, bool]:
    """The continuation of evenly spaced `shapes` (T, K) and `centroids` (T, 3), and whether it settles.

    Both are in units of ℓ, with a shape's norm the root mean square over its vertices.
    """
    record = np.hstack([shapes, centroids])
    if len(record) < SHORTEST_RECORD:
        return _fitted(record[-2:], (0,))[0], False
    tail = record[len(record) // 2 - 1 :]
    held = max(1, int(HELD_OUT * len(tail)))
    trials = _fitted(tail[:-held], RANKS)
    misses = np.array(
        [row_norms(t.changes(held) + tail[-held - 1] - tail[-held - 1 :]).max() for t in trials]
    )
    best = int(np.flatnonzero(misses <= 1.5 * misses.min() + 1e-12)[0])
    continuation = _fitted(tail, RANKS[best : best + 1])[0]

    offsets = tail[:, :-3] - tail[:, :-3].mean(axis=0)
    reach = row_norms(continuation.changes(LOOK_AHEAD * len(record))[:, :-3] + offsets[-1]).max()
    bounded = reach <= SETTLED_REACH * row_norms(offsets).max() + NEGLIGIBLE
    return continuation, bool(bounded and misses[best] <= PREDICTABLE)


def _fitted(record: Array, ranks: tuple[int, ...]) -> list[Continuation]:
    """One continuation for each rank, up to the first that the record cannot determine."""
    shapes = record[:, :-3]
    left, values, right = np.linalg.svd(shapes - shapes.mean(axis=0), full_matrices=False)
    most = min(int((values > 1e-10).sum()), (len(record) - 1) // 2)
    travel = np.diff(record[:, -3:], axis=0) if len(record) > 1 else np.zeros((1, 3))
    fitted = []
    for rank in (min(rank, most) for rank in ranks):
        states = np.column_stack([left[:, :rank], np.ones(len(record))])
        before = states[: len(travel)]
        inverse = np.linalg.pinv(before)
        step = np.eye(rank + 1)
        if rank:
            step[:rank] = _stable_step(states, inverse)
        shape_moves = (right[:rank].T * values[:rank]) @ (step - np.eye(rank + 1))[:rank]
        fitted.append(Continuation(step, states[-1], np.vstack([shape_moves, (inverse @ travel).T])))
        if rank == most:
            break
    return fitted


def _stable_step(states: Array, inverse: Array) -> Array:
    step = (inverse @ states[1:, :-1]).T
    if (stable := stabilised(step[:, :-1])) is not None:
        step = np.column_stack([stable, (states[1:, :-1] - states[:-1, :-1] @ stable.T).mean(axis=0)])
    return step
