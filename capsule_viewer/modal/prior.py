"""The switches' Gaussian-process prior. Its precision is banded, so its cost is linear in time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, positive_number

KERNELS = {"exponential": 1, "matern32": 2}  # the order of each as an autoregression
SPREAD = 4.0  # gamma's standard deviation: wide enough for Φ(gamma) to stay at 0 or 1 for long
LONGEST_SCALE = 2000  # steps; the precision's condition number grows as its fourth power


@dataclass(frozen=True)
class Prior:
    """gamma − m over `length` steps: a Matérn kernel of smoothness 1/2 or 3/2, with a `scale` in steps."""

    kernel: str
    scale: float
    length: int

    @cached_property
    def bands(self) -> Array:
        """The precision's diagonal and the two bands below it, as LAPACK stores them."""
        order = KERNELS[self.kernel]
        root = np.exp(-np.sqrt(2 * order - 1) / self.scale)
        neighbours = root if order == 1 else 2 * root / (1 + root**2)
        whitening = np.zeros((3, self.length + 2))  # innovation t is the sum over k of [k, t] × gamma[t − k]
        whitening[0, 0] = 1
        whitening[:2, 1 : self.length] = np.array([[1], [-neighbours]]) / np.sqrt(1 - neighbours**2)
        if order == 2:
            innovation = np.sqrt((1 - root**2) ** 3 / (1 + root**2))
            whitening[:, 2 : self.length] = np.array([[1], [-2 * root], [root**2]]) / innovation
        bands = np.zeros((3, self.length))
        for band in range(3):
            for lag in range(band, 3):
                bands[band] += (whitening[lag] * whitening[lag - band])[lag : lag + self.length]
        return bands / SPREAD**2

    @cached_property
    def mean_weights(self) -> Array:
        """The weights, summing to 1, of the likeliest constant mean of a path."""
        sums = self.bands.sum(axis=0)
        sums[1:] += self.bands[1, :-1]
        sums[2:] += self.bands[2, :-2]
        return sums / sums.sum()

    def posterior(self, precision: Array, shift: Array) -> tuple[Array, Array, float]:
        """Mean and variance of chains (..., length) under the sites exp(shift gamma − precision gamma²/2).

        Also the log of the sites' prior expectation.
        """
        bands, forward = self._factored(precision)
        backward = self._factored(precision.ravel()[::-1])[1][:, ::-1]
        mean = cho_solve_banded((forward, True), shift.ravel(), check_finite=False)
        # Two neighbours cut the chain: their precision is the sum of what each side leaves, less their own.
        first = forward[0, :-1] ** 2 + backward[0, :-1] ** 2 + backward[1, 1:] ** 2 - bands[0, :-1]
        second = forward[0, 1:] ** 2 + forward[1, :-1] ** 2 + backward[0, 1:] ** 2 - bands[0, 1:]
        both = forward[0, :-1] * forward[1, :-1] + backward[0, 1:] * backward[1, 1:] - bands[1, :-1]
        variance = 1 / np.append(first - both**2 / second, second[-1] - both[-1] ** 2 / first[-1])
        volume = precision.size / self.length * self._log_root_determinant - np.log(forward[0]).sum()
        return mean.reshape(shift.shape), variance.reshape(shift.shape), volume + mean @ shift.ravel() / 2

    @cached_property
    def _log_root_determinant(self) -> float:
        return float(np.log(self._factored(np.zeros(self.length))[1][0]).sum())

    def _factored(self, precision: Array) -> tuple[Array, Array]:
        """All chains end to end as one banded matrix, and its Cholesky factor."""
        bands = np.tile(self.bands.T, (precision.size // self.length, 1)).T
        bands[0] += precision.ravel()
        return bands, cholesky_banded(bands, lower=True, check_finite=False)


def candidates(kernel: str | None, time_scale: float | None, dt: float, length: int) -> list[Prior]:
    """The priors to choose from: every kernel and a ladder of time scales, except for what is given."""
    if kernel not in (None, *KERNELS):
        raise InputError(f"kernel is {kernel!r}. Give {' or '.join(KERNELS)}, or leave it out.")
    scales = np.geomspace(2, min(length, LONGEST_SCALE), 7).tolist()
    if time_scale is not None:
        scales = [positive_number("time_scale", time_scale) / dt]
    if scales[0] > LONGEST_SCALE:
        raise InputError(
            f"time_scale is {time_scale:g}. Give at most {LONGEST_SCALE * dt:g} ({LONGEST_SCALE} steps)."
        )
    return [Prior(name, scale, length) for name in ([kernel] if kernel else KERNELS) for scale in scales]
