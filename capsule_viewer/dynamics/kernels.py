"""Kernel features κ(a), and the choice of their centres."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.kmeans import kmeans, squared_distances

KERNELS: dict[str, Callable[[Array], Array]] = {  # of r² / σ²
    "gaussian": lambda square: np.exp(-square / 2),
    "matern": lambda square: (1 + np.sqrt(5 * square) + 5 * square / 3) * np.exp(-np.sqrt(5 * square)),
    "inverse-multiquadric": lambda square: 1 / np.sqrt(1 + square),
}
CENTRE_CHOICES = ("even", "k-means", "greedy")
RESOLVED = 1e-12  # of a kernel matrix's largest singular value


@dataclass(frozen=True, eq=False)
class Features:
    centres: Array
    kernel: str
    width: float

    def __call__(self, states: Array) -> Array:
        return KERNELS[self.kernel](squared_distances(states, self.centres) / self.width**2)

    def readback(self) -> Array:
        """The matrix that takes κ(a) back to a at each centre."""
        return np.linalg.lstsq(self(self.centres), self.centres, rcond=RESOLVED)[0]


def choose_features(states: Array, count: int, choice: str, kernel: str, width: float) -> Features:
    if choice == "k-means":
        return Features(kmeans(states, count)[0], kernel, width)
    if choice == "even":
        travelled = np.concatenate([[0], row_norms(np.diff(states, axis=0)).cumsum()])
        chosen = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], count)))
        return Features(states[chosen], kernel, width)
    picks = [0]
    while len(picks) < min(count, len(states)):
        features = Features(states[picks], kernel, width)
        misses = row_norms(features(states) @ features.readback() - states)
        misses[picks] = -1
        picks.append(int(misses.argmax()))
    return Features(states[picks], kernel, width)
