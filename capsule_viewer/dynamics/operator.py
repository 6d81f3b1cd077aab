"""The step z⁺ = A [z; forcing(z)], fitted by least squares over consecutive states."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, row_norms

TIKHONOV_WEIGHTS = (1e-12, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2)  # of the largest ‖z‖
NEUTRAL = 1 + 1e-9  # the largest |λ| that counts as stable
NUDGE = 1e-5  # of the largest ‖z‖, for finite differences

Forcing = Callable[[Array], Array]
"""Bounded features of states (..., K), which a step takes besides the states themselves."""


def constant(states: Array) -> Array:
    return np.ones((*states.shape[:-1], 1))


def unforced(states: Array) -> Array:
    return states[..., :0]


@dataclass(frozen=True, eq=False)
class Operator:
    """`matrix` is A, and `unstabilised` is what least squares gave. `path` is A's own rollout of `states`."""

    matrix: Array
    unstabilised: Array
    forcing: Forcing
    tikhonov: float
    states: Array
    path: Array

    def residuals(self) -> Array:
        """log10(‖z⁺ − A η(z)‖² / ‖z⁺‖²) at each step."""
        misses = row_norms(_step(self.matrix, self.forcing, self.states[:-1]) - self.states[1:])
        tiny = np.finfo(float).eps * row_norms(self.states).max()
        return 2 * np.log10(misses.clip(tiny) / row_norms(self.states[1:]).clip(tiny))

    def eigenvalues(self, matrix: Array) -> NDArray[Any]:
        """Of the step's Jacobian at the last state, largest first."""
        nudge, last = NUDGE * row_norms(self.states).max(), self.states[-1]
        ahead, behind = (_step(matrix, self.forcing, last + s * np.eye(len(last))) for s in (nudge, -nudge))
        values = np.linalg.eigvals((ahead - behind) / (2 * nudge)).astype(complex)
        return values[np.argsort(-np.abs(values), kind="stable")]


def fit_operators(
    states: Array, forcing: Forcing = constant, tikhonov: float | None = None, stabilise: bool = True
) -> list[Operator]:
    """One operator for the Tikhonov weight, or for each of a ladder of them.

    With `stabilise` the part of A that multiplies z has no |λ| > 1, so z cannot grow exponentially.
    """
    size, before = states.shape[1], states[:-1]
    scale = float(row_norms(states).max())
    features = scale * forcing(before)  # like the states, so that one weight suits any units
    whole, forced = _Ridge(np.hstack([before, features])), _Ridge(features)
    weights = TIKHONOV_WEIGHTS if tikhonov is None else (tikhonov,)
    pairs = []
    for weight in weights:
        matrix = fitted = whole.solve(states[1:] - before, weight * scale)
        fitted[:, :size] += np.eye(size)
        if stabilise and (stable := stabilised(fitted[:, :size])) is not None:
            matrix = np.hstack([stable, forced.solve(states[1:] - before @ stable.T, weight * scale)])
        pairs.append([matrix, fitted])
    matrices = np.array(pairs)
    matrices[..., size:] *= scale
    paths = _rollouts(matrices[:, 0], forcing, states[0], len(states))
    return [
        Operator(matrix, fitted, forcing, weight, states, path)
        for (matrix, fitted), weight, path in zip(matrices, weights, paths, strict=True)
    ]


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


class _Ridge:
    """Tikhonov least squares through one SVD, since the features are nearly dependent."""

    def __init__(self, features: Array) -> None:
        self._left, self._values, self._right = np.linalg.svd(features, full_matrices=False)

    def solve(self, targets: Array, weight: float) -> Array:
        values = self._values
        gains = values / (values**2 + max(weight, 1e-15 * values.max(initial=0)) ** 2)
        return (targets.T @ self._left * gains) @ self._right


def _step(matrix: Array, forcing: Forcing, states: Array) -> Array:
    return np.concatenate([states, forcing(states)], axis=-1) @ matrix.swapaxes(-1, -2)


def _rollouts(matrices: Array, forcing: Forcing, start: Array, count: int) -> Array:
    """Step several operators at once: (operators, count, K)."""
    paths = np.empty((count, len(matrices), 1, len(start)))
    paths[0] = start
    with np.errstate(over="ignore", invalid="ignore"):
        for step in range(1, count):
            paths[step] = _step(matrices, forcing, paths[step - 1])
    return paths[:, :, 0].swapaxes(0, 1)
