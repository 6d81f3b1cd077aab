"""Records in which one snapshot does not tell the next, though a few in a row do.

A standing wave, a single probe, and waves of one shape but different frequencies have more modes than
shapes. DMD then finds a mean of their frequencies. Windows of consecutive snapshots tell them apart.
"""

from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.modal.maximisation import LEAST_VARIANCE
from capsule_viewer.modal.rank import chosen_rank
from capsule_viewer.modal.regression import Regression, robust_regression
from capsule_viewer.modal.results import Modes, SwitchingModes, presented
from capsule_viewer.modal.snapshots import MIN_SNAPSHOTS, Numbers, Snapshots, checked_data, prepared

MAX_DELAYS = 100
TRIED = (4, 8, 16)
ROWS_EACH = 6  # snapshots for each coefficient of a prediction, which else would fit the noise
BELOW_JUMPS = 0.85  # the quantile at which misfits are compared
UNEXPLAINED = 0.1  # of a step: a smaller misfit of the one-step prediction is no reason for delays
GAIN = 3.0  # in square misfit, that delays must bring; averaging out white noise brings 2
NEAR_BEST = 1.3

Result = TypeVar("Result", bound=Modes)


def with_delays(
    fit: Callable[[Snapshots], Result], data: ArrayLike, dt: float, rank: int | None, delays: int | None
) -> Result:
    """The `fit` of the snapshots, or of each with `delays` later ones: by default, as many as are needed."""
    values = checked_data(data)
    most = min(len(values) - MIN_SNAPSHOTS, MAX_DELAYS)
    if delays is not None and not (isinstance(delays, Integral) and 0 <= delays <= most):
        raise InputError(f"delays is {delays!r}. Give a whole number from 0 to {most}.")
    needs_delays = isinstance(rank, Integral) and int(rank) > values.shape[1]
    record = prepared(values, dt, None if needs_delays else rank)
    shapes = record.rank if rank is None else chosen_rank(record.coordinates, min(values.shape))
    if delays is None:
        delays = _needed(record.coordinates[:, :shapes]) if rank is None or rank > shapes else 0
    if not delays:
        return fit(prepared(values, dt, rank) if needs_delays else record)
    windows = _windows(record.coordinates[:, : 2 * max(shapes, rank or 0) + 2], delays)
    if rank is None:  # neither the jumps nor the noise that windows share may pass for modes
        weights = _prediction(record.coordinates[:, :shapes], delays).weights
        weights = _windows(np.pad(weights, ((delays, 0), (0, 0)), "edge"), delays).min(axis=1, keepdims=True)
        rank = prepared(windows * weights, dt, None, lag=delays + 1).rank
    return _per_snapshot(fit(prepared(windows, dt, rank)), windows, record, delays)


def _windows(coordinates: Numbers, delays: int) -> Numbers:
    return np.hstack([coordinates[lag : len(coordinates) - delays + lag] for lag in range(delays + 1)])


def _prediction(coordinates: Numbers, delays: int) -> Regression:
    """Of each window's last snapshot from the others."""
    windows = _windows(coordinates, delays)
    before, after = np.hsplit(windows, [-coordinates.shape[1]])
    return robust_regression(before, after, np.linalg.norm(windows, axis=1) ** 2)


def _needed(coordinates: Numbers) -> int:
    """No delays, unless they explain much that one snapshot does not. Then the fewest that do about best."""
    count, size = coordinates.shape
    tried = [delays for delays in TRIED if ROWS_EACH * size * delays <= count - delays]
    if not tried:
        return 0
    alone = _level(_beyond_envelopes(coordinates, _prediction(coordinates, 1).operator))
    if alone < UNEXPLAINED**2 * np.linalg.norm(np.diff(coordinates, axis=0)) ** 2 / count:
        return 0
    levels = np.array([_level(_prediction(coordinates, delays).misfit) for delays in tried])
    return tried[np.argmax(levels <= NEAR_BEST * levels.min())] if alone > GAIN * levels.min() else 0


def _level(misfit: Array) -> float:
    return float(np.quantile(misfit, BELOW_JUMPS)) + LEAST_VARIANCE


def _beyond_envelopes(coordinates: Numbers, operator: Numbers) -> Array:
    """Each step's square misfit, less what only makes a tone wax and wane: that is still one mode."""
    eigenvalues, vectors = np.linalg.eig(operator)
    expected, found = coordinates[:-1] @ vectors * eigenvalues, coordinates[1:] @ vectors
    tones = np.abs(np.sin(np.angle(eigenvalues))) * len(coordinates) > 2 * np.pi
    expected = np.where(tones, np.abs(found) * np.exp(1j * np.angle(expected)), expected)
    return np.linalg.norm((found - expected) @ np.linalg.pinv(vectors), axis=1) ** 2


def _per_snapshot(result: Result, windows: Numbers, record: Snapshots, delays: int) -> Result:
    """Each snapshot takes a mean over the windows that hold it. One that spans a switch fits badly, and
    so has little weight."""
    powers = result.eigenvalues ** np.arange(delays + 1)[:, None]
    blocks = result.modes.reshape(result.rank, delays + 1, -1)
    shapes = np.einsum("jlk,lj->kj", blocks, powers.conj()) / np.sum(np.abs(powers) ** 2, axis=0)
    misfit = np.linalg.norm(windows - result.reconstruction, axis=1, keepdims=True) ** 2
    weights = (misfit + LEAST_VARIANCE) ** -2.0

    def total(values: Numbers, factors: Numbers) -> Numbers:
        return np.sum(
            [np.pad(weights * values * by, ((lag, delays - lag), (0, 0))) for lag, by in enumerate(factors)],
            0,
        )

    def mean(values: Numbers, factors: Numbers) -> Numbers:
        return total(values, factors) / total(np.ones(1), np.ones(delays + 1))

    amplitudes = mean(result.amplitudes, powers)
    fields, order, sizes = presented(record, result.eigenvalues, shapes, amplitudes)
    note = f"The record has more modes than shapes, so each snapshot was joined with the next {delays}."
    fields |= {"delays": delays, "notes": (*result.notes, note)}
    if result.noise is not None:
        left = np.mean(np.abs(record.coordinates[:, : len(shapes)] - amplitudes @ shapes.T) ** 2)
        fields["noise"] = float(np.sqrt(record.over_channels(left, len(shapes))) * record.unit)
    if isinstance(result, SwitchingModes):
        variance = mean(result.amplitude_variance, np.abs(powers) ** 2)
        fields["amplitude_variance"] = variance[:, order] * sizes**2
        fields["activation"] = mean(result.activation, np.ones(delays + 1))[:, order].clip(0, 1)
        fields["switch_means"] = result.switch_means[order]
    return replace(result, **fields)
