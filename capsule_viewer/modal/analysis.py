"""The modes of a run or of a timed table. Every front end comes through here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.run import Run, centroids, checked_times
from capsule_viewer.membrane.timing import resample, typical_step
from capsule_viewer.modal.probabilistic import probabilistic_dmd
from capsule_viewer.modal.results import Modes, SwitchingModes
from capsule_viewer.modal.snapshots import MIN_SNAPSHOTS, ROUNDING, Numbers, checked_data, prepared
from capsule_viewer.modal.standard import dmd
from capsule_viewer.modal.switching import switching_dmd

METHODS = {
    "switching": "Switching DMD",
    "probabilistic": "Probabilistic DMD",
    "exact": "Exact DMD",
    "tls": "Total-least-squares DMD",
}
EVEN = 0.02  # of a step: times are often written with few digits
MAX_DELAYS = 100
POOR_FIT = 0.01


@dataclass(frozen=True)
class ModeSettings:
    """What is None is chosen from the data. `kernel` and `time_scale` are the prior of the switches."""

    method: str = "switching"
    rank: int | None = None
    kernel: str | None = None
    time_scale: float | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"method is {self.method!r}. Choose from {', '.join(METHODS)}.")
        if self.method != "switching" and (self.kernel, self.time_scale) != (None, None):
            raise InputError(f"{METHODS[self.method]} has no switches. Leave out the kernel and time scale.")

    def decomposition(self, progress: Progress) -> Callable[[Numbers, float, int | None], Modes]:
        if self.method == "switching":
            return partial(switching_dmd, kernel=self.kernel, time_scale=self.time_scale, progress=progress)
        if self.method == "probabilistic":
            return partial(probabilistic_dmd, progress=progress)
        return partial(dmd, tls=self.method == "tls")


@dataclass(frozen=True, eq=False)
class Analysis:
    """A `result` whose snapshots are at `times`. `error` is the reconstruction's relative error."""

    result: Modes
    times: Array
    method: str
    error: float
    notes: tuple[str, ...]

    @property
    def activation(self) -> Array:
        """(T, rank). Without switches, every mode is always on."""
        result = self.result
        return result.activation if isinstance(result, SwitchingModes) else np.ones(result.amplitudes.shape)

    @property
    def description(self) -> str:
        result = self.result
        state = "converged in" if result.converged else "not converged after"
        ending = f", {state} {result.iterations} iterations" if result.iterations else ""
        return f"{METHODS[self.method]} of rank {result.rank}: error {100 * self.error:.3g} %{ending}."

    def spans(self, mode: int) -> Array:
        """The first and last time of each stretch in which a mode is more likely on than off, (S, 2)."""
        edges = np.flatnonzero(np.diff(self.activation[:, mode] > 0.5, prepend=False, append=False))
        return np.column_stack([self.times[edges[::2]], self.times[edges[1::2] - 1]])

    def shape(self, mode: int) -> Numbers:
        """A run's mode as a complex velocity of each vertex, (I, 3)."""
        return self.result.modes[mode].reshape(-1, 3)


def analyse_run(run: Run, settings: ModeSettings | None = None, *, progress: Progress = silent) -> Analysis:
    """The modes of the vertices' velocities relative to the centroid, over each step from its start."""
    if len(run.times) <= MIN_SNAPSHOTS:
        raise InputError(f"The run has {len(run.times)} snapshots. Give {MIN_SNAPSHOTS + 1} or more.")
    positions, times, notes = _evenly_spaced(run.positions.reshape(len(run.times), -1), run.times)
    velocities = np.diff(positions, axis=0).reshape(len(times) - 1, -1, 3)
    velocities -= centroids(velocities)[:, None]
    if np.abs(velocities).max() <= ROUNDING * np.abs(positions[[0, -1]]).max():
        raise InputError("The membrane neither deforms nor turns, so it has no modes. Choose another run.")
    velocities /= times[1] - times[0]
    analysis = analyse_table(velocities.reshape(len(velocities), -1), times[:-1], settings, progress=progress)
    return replace(analysis, notes=notes + analysis.notes)


def analyse_table(
    data: ArrayLike,
    times: ArrayLike,
    settings: ModeSettings | None = None,
    *,
    delays: int = 0,
    progress: Progress = silent,
) -> Analysis:
    """The modes of `data` (T, D) at increasing `times`.

    An oscillation needs two channels out of phase. `delays` adds that many later copies of each channel.
    """
    settings, values, times = settings or ModeSettings(), checked_data(data), checked_times(times)
    if len(times) != len(values):
        raise InputError(f"times has {len(times)} values for {len(values)} snapshots. Give one each.")
    values, times, notes = _evenly_spaced(values, times)
    values = _with_delays(values, delays)
    progress(METHODS[settings.method], 0, 0)
    dt, rank = (times[-1] - times[0]) / (len(times) - 1), settings.rank
    if delays and rank is None:  # the copies repeat the noise, which would pass for modes
        rank = prepared(values, dt, None, lag=delays + 1).rank
    result = settings.decomposition(progress)(values, dt, rank)
    if not result.converged:
        notes += (f"The fit had not converged after {result.iterations} iterations. Try fewer modes.",)
    error = _relative_error(result, values)
    if result.real and result.rank == 1 and error > POOR_FIT:
        notes += ("One real mode cannot oscillate. If the record does, add delayed copies of its channels.",)
    return Analysis(result, locked(times[: len(values)]), settings.method, error, notes + result.notes)


def _evenly_spaced(values: Numbers, times: Array) -> tuple[Numbers, Array, tuple[str, ...]]:
    even, step = np.linspace(times[0], times[-1], len(times), retstep=True)
    if np.abs(times - even).max() <= EVEN * step:
        return values, even, ()
    steps = max(round((times[-1] - times[0]) / typical_step(times)), MIN_SNAPSHOTS)
    even, step = np.linspace(times[0], times[-1], steps + 1, retstep=True)
    note = f"Uneven time steps, of up to {np.diff(times).max():g}, were resampled to {step:g}."
    return resample(times, values, even), even, (note,)


def _with_delays(values: Numbers, delays: int) -> Numbers:
    most = min(len(values) - MIN_SNAPSHOTS, MAX_DELAYS)
    if not isinstance(delays, Integral) or not 0 <= delays <= most:
        raise InputError(f"delays is {delays!r}. Give a whole number from 0 to {most}.")
    length = len(values) - delays
    return np.hstack([values[lag : lag + length] for lag in range(delays + 1)]) if delays else values


def _relative_error(result: Modes, values: Numbers) -> float:
    peak = np.abs(values).max()
    misfit = replace(result).reconstruction - values  # a copy, so that the result does not keep the array
    return float(np.linalg.norm(misfit / peak) / np.linalg.norm(values / peak))
