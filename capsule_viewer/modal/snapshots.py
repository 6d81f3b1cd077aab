"""A record of snapshots, checked, freed of its units and written in its own singular vectors."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.base.svd import left_singular
from capsule_viewer.modal.rank import MAX_CHOSEN_RANK, chosen_rank

Numbers = NDArray[Any]  # real or complex

MIN_SNAPSHOTS = 3
ROUNDING = 1e-10  # singular values below this share of the largest are zero
EXACT_SIDE = 600  # with more snapshots and more channels than this, only the leading vectors are found
SPARE_VECTORS = 48


@dataclass(frozen=True, eq=False)
class Snapshots:
    """data ≈ `unit` × `coordinates` (T, K) @ `basis` (K, D), with orthonormal rows in `basis`.

    The data's rows have a mean square norm of 1 in that unit, including what `basis` leaves out.
    """

    coordinates: Numbers
    basis: Numbers
    unit: float
    dt: float
    rank: int
    notes: tuple[str, ...]

    @property
    def real(self) -> bool:
        return np.isrealobj(self.coordinates)

    def pairs(self, size: int) -> Numbers:
        """x and y, (2, T − 1, size), in the leading coordinates."""
        return np.stack([self.coordinates[:-1, :size], self.coordinates[1:, :size]])

    def over_channels(self, variance: float, size: int) -> float:
        """A misfit's `variance` in the first `size` coordinates, joined with the rest, for each channel."""
        unseen = max(1 - np.linalg.norm(self.coordinates[:, :size]) ** 2 / len(self.coordinates), 0)
        return float(variance * size + unseen) / self.basis.shape[1]


def prepared(data: ArrayLike, dt: float, rank: int | None, lag: int = 1) -> Snapshots:
    values, dt = checked_data(data), positive_number("dt", dt)
    _check_rank(rank, *values.shape)
    peak = float(np.abs(values).max())
    if not peak:
        raise InputError("The data are zero throughout, so they have no modes. Give a record that moves.")
    values = values / peak
    size = float(np.linalg.norm(values) / np.sqrt(len(values)))
    coordinates, basis = _decomposed(values, (rank or MAX_CHOSEN_RANK) + SPARE_VECTORS)
    usable = min(len(basis), len(values) - 1)
    notes = (f"The data have rank {usable}, so there are no {rank} modes.",) if (rank or 0) > usable else ()
    rank = min(rank or chosen_rank(coordinates, min(values.shape), lag), usable)
    return Snapshots(coordinates / size, basis, peak * size, dt, int(rank), notes)


def checked_data(data: ArrayLike) -> Numbers:
    try:
        values = np.asarray(data)
        values = values.astype(complex if np.iscomplexobj(values) else float, casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError("data is not an array of numbers. Give rows of equal length.") from error
    if values.ndim != 2 or len(values) < MIN_SNAPSHOTS or not values.size:
        raise InputError(
            f"data has shape {values.shape}. Give (snapshots, channels), with at least {MIN_SNAPSHOTS} rows."
        )
    if (missing := ~np.isfinite(values) | np.ma.getmask(np.asanyarray(data))).any():
        snapshot, channel = np.argwhere(missing)[0]
        raise InputError(
            f"data has a gap, NaN or infinity at snapshot {snapshot}, channel {channel}. "
            "Fill it in, or leave that channel out."
        )
    return values.real if np.iscomplexobj(values) and not values.imag.any() else values


def _check_rank(rank: int | None, snapshots: int, channels: int) -> None:
    most = min(snapshots - 1, channels)
    if rank is not None and (
        isinstance(rank, bool) or not isinstance(rank, Integral) or not 0 < rank <= most
    ):
        raise InputError(
            f"rank is {rank!r}, with {snapshots} snapshots of {channels} channels. "
            f"Give a whole number from 1 to {most}, or leave it out."
        )


def leading_vectors(matrix: Numbers, count: int) -> Numbers:
    """The first `count` left singular vectors."""
    return _left_singular(matrix)[0][:, :count]


def _decomposed(values: Numbers, leading: int) -> tuple[Numbers, Numbers]:
    wide = values if len(values) <= values.shape[1] else values.T
    if len(wide) <= max(EXACT_SIDE, leading):
        left, singular = _left_singular(wide)
    else:
        span = np.random.default_rng(0).standard_normal((len(wide), leading))
        for _ in range(3):
            span = np.linalg.qr(wide @ _normalised(span.conj().T @ wide).conj().T)[0]
        rotation, singular = _left_singular(span.conj().T @ wide)
        left = span @ rotation
    kept = singular > ROUNDING * singular[0]
    left, singular = left[:, kept], singular[kept]
    right = left.conj().T @ wide
    return (left * singular, right / singular[:, None]) if wide is values else (right.T, left.T)


def _normalised(rows: Numbers) -> Numbers:
    """Orthonormal rows with the same span, so that weak directions survive the next product."""
    return np.linalg.qr(rows.T)[0].T


def _left_singular(matrix: Numbers) -> tuple[Numbers, Numbers]:
    return left_singular(matrix) if np.isrealobj(matrix) else np.linalg.svd(matrix, full_matrices=False)[:2]
