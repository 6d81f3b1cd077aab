"""Exact and total-least-squares DMD: one set of modes for the whole record."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.modal.delays import with_delays
from capsule_viewer.modal.results import Modes, presented
from capsule_viewer.modal.snapshots import ROUNDING, Numbers, Snapshots, leading_vectors


def dmd(
    data: ArrayLike, dt: float = 1.0, rank: int | None = None, *, tls: bool = False, delays: int | None = None
) -> Modes:
    """The eigenvalues and modes of A = Y X⁺, for snapshots `data` (T, D) taken every `dt`.

    With `tls`, X is allowed as much noise as Y, which removes the false damping that noise causes.
    The amplitudes are the exponentials that fit all the snapshots best.
    """
    return with_delays(partial(_fitted, tls=tls), data, dt, rank, delays)


def _fitted(record: Snapshots, tls: bool) -> Modes:
    eigenvalues, shapes = eigenpairs(record.coordinates[:-1], record.coordinates[1:], record.rank, tls)
    amplitudes = _exponentials(record.coordinates, eigenvalues, shapes)
    return Modes(**presented(record, eigenvalues, shapes, amplitudes)[0])


def eigenpairs(before: Numbers, after: Numbers, rank: int, tls: bool) -> tuple[Numbers, Numbers]:
    """Eigenvalues (rank,) and exact modes (K, rank) of the map from the rows of `before` to `after`."""
    if tls:
        times = leading_vectors(np.hstack([before, after]), rank)
        before, after = times.conj().T @ before, times.conj().T @ after
    space = leading_vectors(before.T, rank)
    image = (np.linalg.pinv(before @ space.conj(), ROUNDING) @ after).T
    eigenvalues, vectors = np.linalg.eig(space.conj().T @ image)
    shapes = np.where(np.abs(eigenvalues) > ROUNDING, image @ vectors, space @ vectors)
    return eigenvalues.astype(complex), (shapes / np.linalg.norm(shapes, axis=0)).astype(complex)


def _exponentials(coordinates: Numbers, eigenvalues: Numbers, shapes: Numbers) -> Numbers:
    steps = np.arange(len(coordinates))[:, None]
    growing = np.abs(eigenvalues) > 1  # counted back from the end, so that no power overflows
    powers = np.divide(1, eigenvalues, out=eigenvalues.copy(), where=growing) ** np.where(
        growing, steps[::-1], steps
    )
    overlaps = (shapes.conj().T @ shapes) * (powers.conj().T @ powers)
    projections = np.sum(powers.conj() * (coordinates @ shapes.conj()), axis=0)
    return powers * np.linalg.lstsq(overlaps, projections, rcond=None)[0]
