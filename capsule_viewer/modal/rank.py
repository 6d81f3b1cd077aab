"""How many modes a record holds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

MAX_CHOSEN_RANK = 32
STRONG, FAINT = 0.03, 0.005  # singular values, as shares of the record's fluctuation
STEP, DROP, GAP = 1.15, 2.0, 8.0  # ratios of one singular value to the next
ABOVE_MEDIAN, FAR_ABOVE_MEDIAN = 1.15, 3.0  # white noise stays below the second
MOST_FAINT, LINEAR = 4, 1e-3  # more faint vectors count only if a linear map leaves so little of each
CHANCE = 1e-4  # that a coordinate of white noise passes for signal


def chosen_rank(coordinates: NDArray[Any], side: int, lag: int = 1) -> int:
    """Count the singular vectors through the last that is strong, or that stands out from the rest.

    A smooth solution has no end of ever weaker ones, which add only modes that cancel each other.
    `side` is the shorter side of the data: there are fewer coordinates only if the rest are zero.
    Snapshots `lag` apart share no noise.
    """
    singular = np.linalg.norm(coordinates, axis=0)
    share = singular / max(np.linalg.norm(coordinates - coordinates.mean(axis=0)), np.finfo(float).eps)
    following = np.append(singular[1:], 0)
    gaps = (singular > GAP * following)[: min(MAX_CHOSEN_RANK, max(side - 2, 0))]  # square noise ends in one
    signal = singular > FAR_ABOVE_MEDIAN * np.median(singular)
    tested = min(MAX_CHOSEN_RANK, len(singular), (len(coordinates) + 1 - lag) // 3)
    if tested > 0:
        signal[:tested] |= _predictable(coordinates[:, :tested], lag)
    if len(singular) >= 2 * MAX_CHOSEN_RANK:  # noise that is smooth in time is predictable too
        signal &= singular > ABOVE_MEDIAN * np.median(singular)
    stands_out = singular > DROP * following
    stands_out[_through_last(signal & (singular > STEP * following)) - 1] = True  # the edge of the noise
    kept = signal & (share > np.where(stands_out, FAINT, STRONG))
    for end in np.flatnonzero(gaps) + 1:  # a reduced model cuts off a smooth solution, which is no real gap
        if np.sum(share[:end] < FAINT) > MOST_FAINT:
            gaps[end - 1] = _unexplained(coordinates[:, :end], 1).max() < LINEAR
    return max(1, _through_last(gaps), _through_last(kept[:MAX_CHOSEN_RANK]))


def _predictable(coordinates: NDArray[Any], lag: int) -> NDArray[np.bool_]:
    """Whether an earlier snapshot explains more of each coordinate than it would of white noise (F-test)."""
    pairs, count = coordinates[lag:].shape
    return betainc((pairs - count) / 2, count / 2, _unexplained(coordinates, lag)) < CHANCE


def _unexplained(coordinates: NDArray[Any], lag: int) -> NDArray[Any]:
    """The share of each coordinate's square that no linear map of an earlier snapshot gives."""
    before, after = np.linalg.qr(coordinates[:-lag])[0], coordinates[lag:]
    explained, total = (np.linalg.norm(part, axis=0) ** 2 for part in (before.conj().T @ after, after))
    return np.clip(1 - explained / total.clip(np.finfo(float).tiny), 0, 1)


def _through_last(found: NDArray[np.bool_]) -> int:
    return int(np.flatnonzero(found).max(initial=-1)) + 1
