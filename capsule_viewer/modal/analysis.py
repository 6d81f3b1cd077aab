"""The modes of a run or of a timed table. Every front end comes through here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.run import Run, centroids, checked_times
from capsule_viewer.membrane.timing import resample, typical_step
from capsule_viewer.modal.probabilistic import probabilistic_dmd
from capsule_viewer.modal.results import Modes, SwitchingModes
from capsule_viewer.modal.snapshots import MIN_SNAPSHOTS, ROUNDING, Numbers, checked_data
from capsule_viewer.modal.standard import dmd
from capsule_viewer.modal.switching import switching_dmd

METHODS = {
    "switching": "Switching DMD",
    "probabilistic": "Probabilistic DMD",
    "exact": "Exact DMD",
    "tls": "Total-least-squares DMD",
}
EVEN = 0.02  # of a step
GAP = 4.5  # a step this many times as long as those beside it is a hole in the record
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

    def decomposition(self, progress: Progress) -> Callable[..., Modes]:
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
    delays: int | None = None,
    progress: Progress = silent,
) -> Analysis:
    """The modes of `data` (T, D) at increasing `times`.

    Each snapshot is joined with `delays` later ones: by default, only if it does not tell the next alone.
    """
    settings, values, times = settings or ModeSettings(), checked_data(data), checked_times(times)
    if len(times) != len(values):
        raise InputError(f"times has {len(times)} values for {len(values)} snapshots. Give one each.")
    _check_no_gap(times)
    values, times, notes = _evenly_spaced(values, times)
    progress(METHODS[settings.method], 0, 0)
    dt = (times[-1] - times[0]) / (len(times) - 1)
    result = settings.decomposition(progress)(values, dt, settings.rank, delays=delays)
    if not result.converged:
        notes += (f"The fit had not converged after {result.iterations} iterations. Try fewer modes.",)
    error = _relative_error(result, values)
    if result.real and result.rank == 1 and error > POOR_FIT:
        notes += ("One real mode cannot oscillate. If the record does, give delays, such as 16.",)
    return Analysis(result, locked(times), settings.method, error, notes + result.notes)


def _evenly_spaced(values: Numbers, times: Array) -> tuple[Numbers, Array, tuple[str, ...]]:
    even, step = np.linspace(times[0], times[-1], len(times), retstep=True)
    if np.abs(times - even).max() <= max(EVEN * step, _last_digit(times, step)):
        return values, even, ()
    steps = max(round((times[-1] - times[0]) / typical_step(times)), MIN_SNAPSHOTS)
    even, step = np.linspace(times[0], times[-1], steps + 1, retstep=True)
    note = f"Uneven time steps, of up to {np.diff(times).max():g}, were resampled to {step:g}."
    return resample(times, values, even), even, (note,)


def _last_digit(times: Array, step: float) -> float:
    """Its worth, if the times were written with barely enough digits for their step; else 0."""
    digit = 10 ** np.floor(np.log10(step / 3))
    return digit if np.abs(times / digit - np.round(times / digit)).max() < 1e-3 else 0


def _check_no_gap(times: Array) -> None:
    """Filling one in would invent snapshots, and switches with them."""
    steps = np.diff(times)
    beside = np.pad(steps, 1, "reflect")
    for n in np.flatnonzero(steps > GAP * np.maximum(beside[:-2], beside[2:]))[:1]:
        raise InputError(
            f"The record has a gap from t = {times[n]:.12g} to {times[n + 1]:.12g}. "
            "Analyse each side on its own."
        )


def _relative_error(result: Modes, values: Numbers) -> float:
    peak = np.abs(values).max()
    misfit = replace(result).reconstruction - values  # a copy, so that the result does not keep the array
    return float(np.linalg.norm(misfit / peak) / np.linalg.norm(values / peak))
