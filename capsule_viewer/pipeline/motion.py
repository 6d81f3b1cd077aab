"""One cluster's capsule at one point of the parameter space, at any times."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, Mask, locked, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.continuation import Continuation, continue_record
from capsule_viewer.dynamics.named import STEPPED, Dynamics, Identified, identify_dynamics
from capsule_viewer.dynamics.record import Record
from capsule_viewer.membrane.timing import resample, slack
from capsule_viewer.pipeline.cluster import Cluster

DIVERGED = 10  # a miss of this many times the record's own size
FORECAST_COVERAGE = 2.0


@dataclass(frozen=True, eq=False)
class Motion:
    cluster: Cluster
    point: Array
    choices: Dynamics

    @cached_property
    def record(self) -> Record:
        return self.cluster.record(self.point)

    @cached_property
    def weights(self) -> Array:
        return self.cluster.interpolants["shape"].weights(self.point)

    def positions(self, times: Array) -> Array:
        """(T, 3I). Past the record, its continuation moves the last snapshot on."""
        cluster, later, end = self.cluster, self._later(times), self.record.times[-1]
        coordinates, shifts = self._coordinates(times.clip(max=end)), np.zeros((len(times), 3))
        turning = later.any() and self._turning
        if turning:
            shifts[later] = self._continuation.changes(times[later])[:, -3:]
        elif later.any():
            changes, shifts[later] = self.record.changes(times[later])
            coordinates[later] += changes
        translations = np.tile(cluster.length * np.eye(3), cluster.modes.shape[1] // 3)
        basis = np.vstack([cluster.modes, translations, cluster.rest(self.point)])
        positions = np.column_stack([coordinates, shifts, np.ones(len(times))]) @ basis
        if turning:
            positions[later] += self._further_turn(times[later])
        return positions

    def error_estimate(self, times: Array, aligned: bool) -> Array:
        """A likely bound on ε. Past the record, errors of speed go on adding up."""
        known, later = self.record.times, self._later(times)
        doubts = self.cluster.doubt(self.point, aligned) + self.stepping_errors()
        estimate = np.interp(times, known, doubts)
        if later.any():
            estimate[later] *= (times[later] - known[0]) / (known[-1] - known[0])
            estimate[later] += FORECAST_COVERAGE * self._continuation.doubt(times[later]) + self._unturned()
        return estimate

    def stepping_errors(self) -> Array:
        """How far the dynamics stray from the record, over ℓ, at the study's times."""
        if self.choices.dynamics not in STEPPED:
            return np.zeros(len(self.record.times))
        return row_norms(self._coordinates(self.record.times) - self.record.coordinates) / self.record.unit

    def identified(self, choices: Dynamics) -> Identified:
        """A record that has not settled is not stabilised, since it may truly grow."""
        record, modes, rest = self.record, self.cluster.modes, self.cluster.rest(self.point)
        inside = modes @ rest
        origin = np.append(inside, np.linalg.norm(rest - inside @ modes))
        return identify_dynamics(record.at(record.even_times), origin, choices, self._continuation.settles)

    def _coordinates(self, recorded: Array) -> Array:
        if self.choices.dynamics in STEPPED and self.record.coordinates.any():
            return resample(self.record.even_times, self._stepped, recorded)
        return self.record.at(recorded)

    @cached_property
    def _stepped(self) -> Array:
        identified = self.identified(self.choices)
        if identified.miss > DIVERGED * row_norms(self.record.coordinates).max():
            raise InputError("The fitted dynamics diverge. Raise the Tikhonov weight, or leave it automatic.")
        return identified.coordinates

    def _later(self, times: Array) -> Mask:
        """Which times are past the record, once it is known that they can be forecast."""
        end = self.record.times[-1]
        later = times > end + slack(self.record.times)
        if later.any() and self.choices.dynamics == "tensor":
            raise InputError(
                f"t = {times[-1]:g} is past the last snapshot, t = {end:g}, and `tensor` has no dynamics. "
                "Fit with the default dynamics to forecast."
            )
        if later.any() and not self._continuation.settles:
            raise InputError(
                f"The capsule has not settled by t = {end:g}, so a forecast to t = {times[-1]:g} could not "
                f"be trusted. Ask for times up to {end:g}, or run the solver for longer."
            )
        return np.asarray(later)

    @cached_property
    def _continuation(self) -> Continuation:
        if not (turned := self._turned_continuation):
            return self.record.continuation
        return turned.or_better(lambda: self.record.continuation, self.record.accuracy)

    @cached_property
    def _turned_continuation(self) -> Continuation | None:
        record = self.record
        if not self.cluster.spin:
            return None
        shapes, turns = (self.cluster.value(quantity, self.point) for quantity in ("shape", "turn"))
        return continue_record(record.times, shapes, np.hstack([turns, record.travel]), record.accuracy)

    @property
    def _turning(self) -> bool:
        """Whether the forecast turns the membrane. A body that tumbles is better continued as it is."""
        return self._continuation is self._turned_continuation

    def _unturned(self) -> float:
        """How much of a tank-treading membrane is too rough to turn with it, over ℓ."""
        if not (self._turning and (spin := self.cluster.spin)):
            return 0.0
        last = self.record.coordinates[-1] @ self.cluster.modes + self.cluster.rest(self.point)
        smooth = spin.harmonics.functions @ spin.harmonics.coefficients(last)
        return 2 * float(np.linalg.norm(last - smooth.ravel())) / self.cluster.unit

    def _further_turn(self, later: Array) -> Array:
        """How the smooth part of a tank-treading membrane has moved since the record's end, (T, 3I)."""
        cluster, spin = self.cluster, self.cluster.spin
        assert spin
        last = np.append(*(cluster.value(quantity, self.point)[-1] for quantity in ("shape", "turn")))
        states = np.vstack([last, last + self._continuation.changes(later)[:, :-3]])
        coefficients = spin.turned(cluster.unit * states[:, :-1], states[:, -1] / cluster.radius)
        return (spin.harmonics.functions @ (coefficients[1:] - coefficients[0])).reshape(len(later), -1)


def blended_positions(motions: Mapping[Motion, float], times: Array) -> Array:
    """(T, I, 3), from motions with their shares."""
    first, *others = motions
    positions = first.positions(times)
    if others:
        positions = motions[first] * positions + sum(motions[each] * each.positions(times) for each in others)
    return locked(positions).reshape(len(times), -1, 3)


def blended_estimate(motions: Mapping[Motion, float], times: Array, aligned: bool = False) -> Array:
    """Where clusters meet, either may be the right one, so their disagreement counts too."""
    estimate = np.sum(
        [share * motion.error_estimate(times, aligned) for motion, share in motions.items()], axis=0
    )
    if len(motions) > 1:
        blend = blended_positions(motions, times).reshape(len(times), -1)
        gaps = [
            share**0.5 * row_norms(m.positions(times) - blend) / m.cluster.unit
            for m, share in motions.items()
        ]
        estimate += 2 * np.linalg.norm(gaps, axis=0)
    return estimate
