"""Modes that share an eigenvalue. DMD returns any mixture of them; only their switches tell them apart."""

import numpy as np
from scipy.linalg import eigh
from scipy.ndimage import convolve1d
from scipy.sparse.csgraph import connected_components

from capsule_viewer.base.arrays import Array, Mask
from capsule_viewer.modal.maximisation import Parameters
from capsule_viewer.modal.snapshots import Numbers, leading_vectors

DRIFT = np.pi  # eigenvalues whose powers part by less than half a turn over the record may be one
QUIET = 4.0  # in σ²
LEAST_GAIN = 0.1  # of the record, for which the unmixed modes must be quiet and the mixed ones not
SWEEPS, WINDOW = 20, 5


def alike(eigenvalues: Numbers, snapshots: int) -> Mask:
    return np.abs(eigenvalues[:, None] - eigenvalues) * snapshots < DRIFT


def unmixed(start: Parameters, snapshots: Numbers) -> Parameters:
    """Where modes of one eigenvalue combine into modes that are more often off, those replace them."""
    shapes, eigenvalues, real = start.shapes.copy(), start.eigenvalues.copy(), np.isrealobj(snapshots)
    groups = connected_components(alike(eigenvalues, len(snapshots)))[1]
    for group in np.flatnonzero(np.bincount(groups) > 1):
        members = np.flatnonzero(groups == group)
        sides = start.eigenvalues[members].imag
        if real and sides.max() < 0:
            continue
        on_axis = real and sides.min() <= 0
        own = shapes[:, members]
        basis = leading_vectors(np.hstack([own.real, own.imag]) if on_axis else own, len(members))
        readers = np.linalg.pinv(np.hstack([basis, np.delete(shapes, members, axis=1)]))[: len(members)]
        readers = readers.real if on_axis else readers
        if _unswitched(readers, snapshots, start.variance):
            continue
        apart = _sparsest(readers, snapshots, start.variance)
        mixed = np.linalg.pinv(basis.conj().T @ own)
        before, after = (_quiet(rows @ readers, snapshots, start.variance) for rows in (mixed, apart))
        if after - before < LEAST_GAIN:
            continue
        found, shared = basis @ np.linalg.inv(apart), eigenvalues[members].mean()
        shapes[:, members] = found / np.linalg.norm(found, axis=0)
        eigenvalues[members] = shared.real if on_axis else shared
        if real and not on_axis:  # each conjugate follows its mode
            shapes[:, members + 1], eigenvalues[members + 1] = shapes[:, members].conj(), shared.conj()
    return Parameters(shapes, eigenvalues, start.variance)


def _unswitched(readers: Numbers, snapshots: Numbers, variance: float) -> bool:
    """Whether one linear map carries the amplitudes far ahead, as it does two tones that only beat."""
    amplitudes, lag = snapshots @ readers.T, max(len(snapshots) // 4, 1)
    before, after = amplitudes[:-lag], amplitudes[lag:]
    misfit = np.linalg.norm(after - before @ np.linalg.lstsq(before, after, rcond=None)[0]) ** 2 / len(after)
    return bool(misfit < QUIET * variance * np.linalg.norm(readers) ** 2)


def _sparsest(readers: Numbers, snapshots: Numbers, variance: float) -> Numbers:
    """The combinations of `readers` whose powers, free to change in time, make the record likeliest."""
    amplitudes, noise = snapshots @ readers.T, variance * readers @ readers.conj().T

    def spread(weights: Array) -> Numbers:
        return (amplitudes.T * weights) @ amplitudes.conj() + noise

    times = np.linspace(-1, 1, len(amplitudes))
    rows = eigh(spread(times), spread(np.ones_like(times)))[1].conj().T  # exact for modes that take turns
    for _ in range(SWEEPS):
        for index, unit in enumerate(np.eye(len(rows))):
            weights = 1 / (1 + _powers(rows[[index]] @ readers, snapshots, variance)[:, 0])
            row = np.linalg.solve(rows @ spread(weights), unit).conj()
            rows[index] = row / np.linalg.norm(row)
    return rows


def _powers(readers: Numbers, snapshots: Numbers, variance: float) -> Array:
    """The local power of what each row reads, over that of noise alone."""
    power = np.abs(snapshots @ readers.T / np.linalg.norm(readers, axis=1)) ** 2 / variance
    return convolve1d(power, np.full(WINDOW, 1 / WINDOW), axis=0)


def _quiet(readers: Numbers, snapshots: Numbers, variance: float) -> float:
    """How many of the rows read noise alone, on average."""
    return float(np.mean(_powers(readers, snapshots, variance) < QUIET, axis=0).sum())
