"""Probabilistic DMD: both snapshots of a pair are noisy views of one Gaussian coefficient for each mode."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.modal.delays import with_delays
from capsule_viewer.modal.maximisation import LEAST_VARIANCE, Parameters, maximised
from capsule_viewer.modal.results import Modes, partners, per_snapshot, presented
from capsule_viewer.modal.snapshots import SPARE_VECTORS, Numbers, Snapshots
from capsule_viewer.modal.standard import eigenpairs
from capsule_viewer.modal.start import mean_powers

MAX_ITERATIONS = 2000
TOLERANCE = 1e-6
HOLD = 1e-6


def probabilistic_dmd(
    data: ArrayLike,
    dt: float = 1.0,
    rank: int | None = None,
    *,
    delays: int | None = None,
    progress: Progress = silent,
) -> Modes:
    """The likeliest modes and noise of snapshots `data` (T, D) taken every `dt`, by EM.

    The amplitudes are posterior means, free at each snapshot, so they follow modes that wax and wane.
    """
    return with_delays(partial(_fitted, progress=progress), data, dt, rank, delays)


def _fitted(record: Snapshots, progress: Progress) -> Modes:
    pairs = record.pairs(record.rank + SPARE_VECTORS)
    with one_blas_thread():
        eigenvalues, shapes = eigenpairs(pairs[0], pairs[1], record.rank, tls=True)
        start = Parameters(shapes * np.sqrt(mean_powers(pairs, shapes) + LEAST_VARIANCE), eigenvalues, 1.0)
        fitted, iterations = _likeliest(record, pairs, start, progress)
    amplitudes = per_snapshot(_posterior(pairs, fitted)[0] * fitted.turns)
    return Modes(
        **presented(record, fitted.eigenvalues, fitted.shapes, amplitudes)[0],
        noise=float(np.sqrt(fitted.variance) * record.unit),
        converged=iterations < MAX_ITERATIONS,
        iterations=iterations,
    )


def _likeliest(
    record: Snapshots, pairs: Numbers, start: Parameters, progress: Progress
) -> tuple[Parameters, int]:
    """EM from the W and λ of `start`."""
    _, count, size = pairs.shape
    channels, unseen = record.basis.shape[1], record.over_channels(0, size)
    triangle = np.linalg.qr(np.hstack([*pairs]), "r")  # a few rows with the same second moments
    pairs = np.stack(np.hsplit(triangle, 2)) * np.sqrt(len(triangle) / count)
    partner, hold = partners(start.eigenvalues, np.isrealobj(pairs)), np.full(len(start.eigenvalues), HOLD)

    def over_channels(variance: float) -> float:
        return max(variance * size / channels + unseen, LEAST_VARIANCE)

    guess = _posterior(pairs, start._replace(variance=LEAST_VARIANCE))[0] @ start.loadings.transpose(0, 2, 1)
    new = start._replace(variance=over_channels(np.mean(np.abs(pairs - guess) ** 2)))
    for iteration in range(1, MAX_ITERATIONS):
        progress("Probabilistic DMD", iteration, 0)
        old, (mean, covariance) = new, _posterior(pairs, new)
        means = np.stack([mean, mean])
        new = maximised(old, pairs, means, np.stack([covariance, covariance]) * len(mean), hold, partner)
        sizes = np.sqrt(np.mean(np.abs(mean) ** 2, axis=0) + covariance.diagonal().real)
        new = new._replace(variance=over_channels(new.variance))
        if new.distance(old, means) * size / channels < TOLERANCE:
            return new, iteration
        new = new._replace(shapes=new.shapes * sizes)  # parameter expansion: plain EM barely moves the sizes
    return new, MAX_ITERATIONS


def _posterior(pairs: Numbers, parameters: Parameters) -> tuple[Numbers, Numbers]:
    """The means (n, rank) of φ, and their one covariance."""
    loadings = np.vstack([*parameters.loadings]) / np.sqrt(parameters.variance)
    basis = np.linalg.qr(np.vstack([loadings, np.eye(loadings.shape[1])]))[0]
    root = basis[len(loadings) :]  # R⁻¹ of that QR, whose condition the normal equations would square
    gain = root @ basis[: len(loadings)].conj().T / np.sqrt(parameters.variance)
    return np.hstack([*pairs]) @ gain.T, root @ root.conj().T
