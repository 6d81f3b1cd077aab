"""Factorially switching DMD (Takeishi, Yairi and Kawahara): each mode has its own switch at each time."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.modal.coefficients import Coefficients
from capsule_viewer.modal.delays import with_delays
from capsule_viewer.modal.maximisation import Parameters, maximised
from capsule_viewer.modal.prior import Prior, candidates
from capsule_viewer.modal.results import SwitchingModes, partners, per_snapshot, presented
from capsule_viewer.modal.snapshots import Numbers, Snapshots
from capsule_viewer.modal.start import robust_start
from capsule_viewer.modal.switches import Switches, likeliest
from capsule_viewer.modal.tuning import tuned

MAX_RANK = 64
MAX_ITERATIONS = 200
WARM_UP = 3  # sweeps of EP before the first M-step, and after the prior is chosen
PRIOR_CHOSEN_AT = 10
STEP, PATIENCE = 0.7, 40  # EP's damping, and the iterations after which it shrinks to end any cycle
SWITCH_TOLERANCE = 3e-3
EARLY_TOLERANCE, TOLERANCE = 1e-4, 1e-3  # within PATIENCE, when EM may be crossing a plateau; and after
NEGLIGIBLE = 2e-4  # of the record: a step so small ends EM after PATIENCE, however low the noise
LEAST_SLAB = 4.0  # in σ²: a mode that is on stands out from the noise


def switching_dmd(
    data: ArrayLike,
    dt: float = 1.0,
    rank: int | None = None,
    *,
    kernel: str | None = None,
    time_scale: float | None = None,
    delays: int | None = None,
    progress: Progress = silent,
) -> SwitchingModes:
    """The modes of snapshots `data` (T, D) taken every `dt`, and how likely each is to be on at each time.

    `kernel` ("exponential" or "matern32") and `time_scale` (in the units of `dt`) set the switches' prior.
    They, the `rank` and the `delays` are chosen from the data unless given.
    """
    fit = partial(_fitted, kernel=kernel, time_scale=time_scale, progress=progress)
    return with_delays(fit, data, dt, rank, delays)


def _fitted(
    record: Snapshots, kernel: str | None, time_scale: float | None, progress: Progress
) -> SwitchingModes:
    if record.rank > MAX_RANK:
        raise InputError(
            f"rank is {record.rank}, and switching DMD takes {MAX_RANK} at most. Give fewer modes."
        )
    fit = _Fit(record, candidates(kernel, time_scale, record.dt, len(record.coordinates) - 1))
    with one_blas_thread():
        while not fit.converged and fit.iterations < MAX_ITERATIONS:
            progress("Switching DMD", fit.iterations, 0)
            fit.iterate()
    return fit.result()


class _Fit:
    """EM, with one sweep of expectation propagation as each E-step.

    It sees twice as many singular vectors as there are modes. So σ² measures what the modes fail to
    describe, and does not vanish just because a smooth solution has thousands of channels.
    """

    def __init__(self, record: Snapshots, priors: list[Prior]) -> None:
        self.record, self.priors, self.pairs = record, priors, record.pairs(2 * record.rank)
        self.parameters, powers = robust_start(self.pairs, record.rank)
        # σ² starts high and halves each time, or a mode would stay on for what others leak into it.
        weakest = np.mean(np.abs(self.pairs[..., record.rank - 1]) ** 2)
        self.heat = min(weakest / 30, 1000 * self.parameters.variance)
        self.partner = partners(self.parameters.eigenvalues, record.real)
        self.coefficients = Coefficients(self.pairs, self.partner, powers)
        self.switches = Switches(priors[len(priors) // 4], np.zeros(len(self.coefficients.leaders)))
        self.iterations, self.converged = 0, False

    def iterate(self) -> None:
        self.iterations += 1
        step, was_on = STEP * min(1, PATIENCE / self.iterations), self.coefficients.on
        old = self.parameters._replace(variance=max(self.parameters.variance, self.heat))
        means, covariance = self.coefficients.condition(old)
        evidence = self.coefficients.match(self.switches.log_odds, step)
        self.switches.absorb(evidence, step)
        if self.iterations > WARM_UP:
            self._maximise(old, means, covariance)
        if self.iterations == PRIOR_CHOSEN_AT:
            self.switches = likeliest(self.priors, self.switches.means, evidence)
        self.converged = bool(
            self.iterations > PRIOR_CHOSEN_AT + WARM_UP
            and np.abs(self.coefficients.on - was_on).mean() < SWITCH_TOLERANCE * step
            and self._at_rest(old, means)
        )

    def _at_rest(self, old: Parameters, means: Numbers) -> bool:
        if self.iterations <= PATIENCE:
            return self.parameters.distance(old, means) < EARLY_TOLERANCE
        floor = NEGLIGIBLE**2 / self.pairs.shape[2] / TOLERANCE
        return self.parameters.distance(old, means, floor) < TOLERANCE

    def _maximise(self, old: Parameters, means: Numbers, covariance: Numbers) -> None:
        hold = self.coefficients.slabs[self.coefficients.switch_of, 0] / 3
        new = maximised(old, self.pairs, means, covariance, hold, self.partner)
        self.parameters = new._replace(shapes=new.shapes / np.linalg.norm(new.shapes, axis=0))
        self.coefficients.maximise_slabs(LEAST_SLAB * new.variance)
        self.switches.maximise_means()
        self.heat /= 2

    def result(self) -> SwitchingModes:
        (shapes, eigenvalues, variance), coefficients = self.parameters, self.coefficients
        turn = self.parameters.turns
        amplitudes = per_snapshot(coefficients.condition(self.parameters)[0] * turn)
        spread = per_snapshot(coefficients.per_mode(coefficients.variance) * np.abs(turn) ** 2)
        activation = per_snapshot(coefficients.per_mode(coefficients.on))
        eigenvalues = tuned(eigenvalues, amplitudes, activation > 0.5, self.partner)
        fields, order, sizes = presented(self.record, eigenvalues, shapes, amplitudes)
        return SwitchingModes(
            **fields,
            noise=float(np.sqrt(self.record.over_channels(variance, len(shapes))) * self.record.unit),
            converged=self.converged,
            iterations=self.iterations,
            activation=activation[:, order],
            amplitude_variance=spread[:, order] * sizes**2,
            kernel=self.switches.prior.kernel,
            time_scale=self.switches.prior.scale * self.record.dt,
            switch_means=self.switches.means[coefficients.switch_of][order],
        )
