"""The step a⁺ = A [a; κ(a); 1]: ROM-B with kernel centres, and ROM-A with none."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, lock_fields, row_norms

TIKHONOV_WEIGHTS = (1e-12, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2)  # of the largest ‖a‖
NEUTRAL = 1 + 1e-9  # the largest |λ| that counts as stable


@dataclass(frozen=True, eq=False)
class Operator:
    """`matrix` is A, (K, K + m + 1), for m `centres` of the Gaussian kernel of width `sigma`."""

    matrix: Array
    centres: Array
    sigma: float

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def eigenvalues(self) -> NDArray[np.inexact[Any]]:
        """Of the part of A that multiplies a. The rest of the step is bounded."""
        return np.linalg.eigvals(self.matrix[:, : len(self.matrix)])

    def rollout(self, start: Array, steps: int) -> Array:
        """The start and the `steps` states after it."""
        return _rollouts(self.matrix[None], self.centres, self.sigma, start, steps)[:, 0]


def fit_operator(
    states: Array,
    centres: int = 0,
    sigma: float | None = None,
    tikhonov: float | None = None,
    stabilise: bool = True,
) -> Operator:
    """Least squares over consecutive `states` (T, K).

    Unless it is given, the Tikhonov weight is the one whose rollout stays closest to the states.
    With `stabilise` no eigenvalue exceeds 1 in size, so that a state cannot grow exponentially.
    """
    size = states.shape[1]
    scale = float(row_norms(states).max()) or 1.0
    sigma = sigma or scale
    nodes = even_centres(states, centres)
    # Scaled like the states, so that one Tikhonov weight suits every feature in any units.
    forcing = scale * np.column_stack([kernel_features(states[:-1], nodes, sigma), np.ones(len(states) - 1)])
    whole, forced = _Ridge(np.hstack([states[:-1], forcing])), _Ridge(forcing)
    matrices = []
    for weight in TIKHONOV_WEIGHTS if tikhonov is None else (tikhonov,):
        matrix = whole.solve(np.diff(states, axis=0), weight * scale)
        matrix[:, :size] += np.eye(size)
        if stabilise and (stable := stabilised(matrix[:, :size])) is not None:
            matrix = np.hstack([stable, forced.solve(states[1:] - states[:-1] @ stable.T, weight * scale)])
        matrix[:, size:] *= scale
        matrices.append(matrix)
    with np.errstate(over="ignore", invalid="ignore"):
        rollouts = _rollouts(np.array(matrices), nodes, sigma, states[0], len(states) - 1)
        misses = np.nan_to_num(row_norms(rollouts - states[:, None]).max(axis=0), nan=np.inf)
    return Operator(matrices[int(misses.argmin())], nodes, sigma)


def kernel_features(states: Array, centres: Array, sigma: float) -> Array:
    offsets = states[..., None, :] - centres
    return np.exp(np.einsum("...k,...k->...", offsets, offsets) / (-2 * sigma * sigma))


def even_centres(states: Array, count: int) -> Array:
    """The states at equal distances along the trajectory."""
    travelled = np.concatenate([[0], row_norms(np.diff(states, axis=0)).cumsum()])
    return states[np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], count)))]


class _Ridge:
    """Tikhonov least squares through one SVD, since the features are nearly dependent."""

    def __init__(self, features: Array) -> None:
        self._left, self._values, self._right = np.linalg.svd(features, full_matrices=False)

    def solve(self, targets: Array, weight: float) -> Array:
        values = self._values
        gains = values / (values**2 + max(weight, 1e-15 * values[0]) ** 2)
        return (targets.T @ self._left * gains) @ self._right


def stabilised(linear: Array) -> Array | None:
    """The matrix with its eigenvalues outside the unit circle moved onto it, or None if it has none."""
    eigenvalues, vectors = np.linalg.eig(linear)
    sizes = np.abs(eigenvalues)
    if sizes.max(initial=0) <= NEUTRAL:
        return None
    excess = eigenvalues - eigenvalues / sizes.clip(1)
    stable = linear - ((vectors * excess) @ np.linalg.pinv(vectors)).real
    radius = np.abs(np.linalg.eigvals(stable)).max()
    return stable if radius <= NEUTRAL else stable / radius  # nearly parallel eigenvectors


def _rollouts(matrices: Array, centres: Array, sigma: float, start: Array, steps: int) -> Array:
    """Step several operators at once: (steps + 1, operators, K)."""
    count, size, width = matrices.shape
    features = np.ones((steps + 1, count, width, 1))
    features[0, :, :size, 0] = start
    for now, following in zip(features[:-1], features[1:, :, :size], strict=True):
        if len(centres):
            now[:, size:-1, 0] = kernel_features(now[:, :size, 0], centres, sigma)
        np.matmul(matrices, now, out=following)
    return features[:, :, :size, 0]
