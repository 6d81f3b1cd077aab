"""Continuing a record past its end.

A capsule's motion does not depend on where it is. So its shape follows stable affine dynamics of
its own, and its drifts (the centroid, and the angle that a membrane has turned) move at rates that
are functions of that shape. Shapes are in units of ℓ, with norms that are means over the vertices.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.operator import stabilised
from capsule_viewer.membrane.timing import even_grid, resample, typical_step

SHORTEST_RECORD = 8
TRANSIENTS = (0.5, 0.25, 0.75)  # shares of the record that may be left out of the fit
HELD_OUT = 0.125  # of the record, to choose the rank and the transient by
RANKS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 28)
FINALISTS = 6
LOOK_AHEAD = 10  # records
SETTLED_REACH = 4  # how far a settled shape may yet go, in units of its range over the second half
NEGLIGIBLE = 0.005
PREDICTABLE = 0.02  # the most that the held-out snapshots may be missed by
USELESS = 0.25  # the doubt after as long again as the record
MOST_STEPS = 200_000
DELAYS = 3  # earlier shapes that join the state, where the present one does not tell the next
GOOD_ENOUGH = 1e-4  # a score that no other kind of fit is tried against
CLEARLY_BETTER = 0.25  # of the usual fit's score


@dataclass(frozen=True, eq=False)
class Stepper:
    """Steps z⁺ = `step` z from z = `state`; each moves the shape and the drifts by `moves` z."""

    step: Array
    state: Array
    moves: Array

    def sums(self, steps: int) -> Array:
        """The sum of the states before each of 0, 1, ... `steps` steps."""
        states, power = self.state[None], self.step
        while len(states) < steps:
            states, power = np.vstack([states, states @ power.T]), power @ power
        return np.vstack([0 * self.state, states[:steps].cumsum(axis=0)])

    def changes(self, steps: int) -> Array:
        return self.sums(steps) @ self.moves.T


@dataclass(frozen=True, eq=False)
class Continuation:
    """`trial` is `stepper` fitted without the last `held` steps, which it missed by `miss`.

    A shape that `settles` stays bounded. The lower the `score`, the more the forecast can be trusted.
    """

    stepper: Stepper
    trial: Stepper
    held: int
    end: float
    step: float
    settles: bool
    miss: float = 0.0
    score: float = np.inf
    oscillates: bool = False  # so that a miss of period or growth goes on adding up

    def or_better(self, rival: Callable[[], "Continuation"], accuracy: float) -> "Continuation":
        """This one, unless it is doubtful and the rival is clearly better."""
        if self.score <= GOOD_ENOUGH + accuracy:
            return self
        other = rival()
        return other if other.score < CLEARLY_BETTER * min(self.score, PREDICTABLE) else self

    def changes(self, wanted: Array) -> Array:
        """How far the shape, and then the drifts, have moved since the record's end."""
        return self._moved(self.stepper, wanted, self.end)

    def doubt(self, wanted: Array) -> Array:
        """How far the forecast would have gone astray by each time, had the record been shorter."""
        earlier = self._moved(self.trial, np.append(self.end, wanted), self.end - self.held * self.step)
        astray = np.maximum.accumulate(row_norms(earlier[1:] - earlier[0] - self.changes(wanted)))
        spans = (wanted - self.end) / (self.held * self.step)
        return np.maximum(astray, self.miss * (spans if self.oscillates else spans.clip(max=1)))

    def _moved(self, stepper: Stepper, wanted: Array, start: float) -> Array:
        if wanted[-1] - self.end > MOST_STEPS * self.step:
            raise InputError(
                f"t = {wanted[-1]:g} is more than {MOST_STEPS:,} steps of {self.step:g} away. "
                "Ask for an earlier time."
            )
        grid = even_grid(start, wanted[-1] + 2 * self.step, self.step)
        return resample(grid, stepper.sums(len(grid) - 1), wanted) @ stepper.moves.T


@one_blas_thread()
def continue_record(times: Array, shapes: Array, drifts: Array, accuracy: float = 0.0) -> Continuation:
    """The fit that best foretells the held-out snapshots, and changes least once it is shown them.

    Failing that, a shape that moves by less than the record's own `accuracy` is held as it is.
    """
    step, size = typical_step(times), shapes.shape[1]
    record = resample(times, np.hstack([shapes, drifts]), even_grid(times[0], times[-1], step))
    if len(record) < SHORTEST_RECORD:
        [last] = _steppers(record[-2:], size, (0,))
        return Continuation(last, last, 1, times[-1], step, False)
    fitted = partial(_best_fit, record, size, times[-1], step, accuracy)
    lag = int(HELD_OUT * len(record)) // DELAYS
    return fitted(0).or_better(partial(fitted, lag), accuracy) if lag else fitted(0)


def _best_fit(record: Array, size: int, end: float, step: float, accuracy: float, lag: int) -> Continuation:
    held, half = int(HELD_OUT * len(record)), record[len(record) // 2 - 1 :]
    offsets = half[:, :size] - half[:, :size].mean(axis=0)
    extent, ahead = row_norms(offsets).max(), end + step * np.linspace(0, len(record) - 1, 33)
    trials = [
        (row_norms(trial.changes(held) + tail[-held - 1] - tail[-held - 1 :]).max(), tail, rank, trial)
        for tail in (record[int(share * len(record)) - 1 :] for share in TRANSIENTS)
        if len(tail) > held + 2 * DELAYS * lag
        for rank, trial in zip(RANKS, _steppers(tail[:-held], size, RANKS, lag), strict=False)
    ]
    finalists = []
    for miss, tail, rank, trial in sorted(trials, key=lambda each: max(each[0], 1e-12))[:FINALISTS]:
        [stepper] = _steppers(tail, size, (rank,), lag)
        sums = stepper.sums(LOOK_AHEAD * len(record))[:: 1 + held // 4]
        reach = row_norms(sums @ stepper.moves[:size].T + offsets[-1]).max()
        if reach <= SETTLED_REACH * extent + NEGLIGIBLE and miss <= PREDICTABLE + accuracy:
            found = Continuation(stepper, trial, held, end, step, True)
            if (doubt := found.doubt(ahead)[-1]) <= USELESS:
                score = miss + HELD_OUT * doubt
                finalists.append(replace(found, miss=miss, score=score, oscillates=bool(lag)))
    if finalists:
        return min(finalists, key=lambda each: each.score)
    [steady], (miss, *_, trial) = _steppers(half, size, (0,)), trials[0]
    return Continuation(steady, trial, held, end, step, bool(extent <= accuracy), miss)


def _steppers(record: Array, size: int, ranks: tuple[int, ...], lag: int = 0) -> list[Stepper]:
    """One for each rank, up to the first that the record cannot determine. Delays are `lag` steps apart."""
    delays = lag * np.arange(DELAYS + 1 if lag else 1)
    shapes = np.hstack([record[delays[-1] - delay : len(record) - delay, :size] for delay in delays])
    record = record[delays[-1] :]
    rates = np.diff(record[:, size:], axis=0)
    left, values, right = np.linalg.svd(shapes - shapes.mean(axis=0), full_matrices=False)
    most = min(int((values > 1e-10).sum()), (len(record) - 1) // 2)
    fitted = []
    for rank in (min(rank, most) for rank in ranks):
        states = np.column_stack([left[:, :rank], np.ones(len(record))])
        inverse = np.linalg.pinv(states[:-1])
        step = np.eye(rank + 1)
        if rank:
            step[:rank] = _stable_step(states, inverse)
        shape_moves = (right[:rank, :size].T * values[:rank]) @ (step - np.eye(rank + 1))[:rank]
        fitted.append(Stepper(step, states[-1], np.vstack([shape_moves, (inverse @ rates).T])))
        if rank == most:
            break
    return fitted


def _stable_step(states: Array, inverse: Array) -> Array:
    step = (inverse @ states[1:, :-1]).T
    if (stable := stabilised(step[:, :-1])) is not None:
        step = np.column_stack([stable, (states[1:, :-1] - states[:-1, :-1] @ stable.T).mean(axis=0)])
    return step
