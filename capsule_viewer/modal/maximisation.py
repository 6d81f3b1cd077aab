"""The M-step that probabilistic and switching DMD share."""

from typing import NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.modal.snapshots import Numbers

LEAST_VARIANCE = 1e-17  # of the snapshots' mean square: keeps noise-free records within double precision


class Parameters(NamedTuple):
    """x ~ N(W χ, σ²) and y ~ N(W Λ ψ, σ²), with W in `shapes` (K, rank) and σ² in `variance`."""

    shapes: Numbers
    eigenvalues: Numbers
    variance: float

    @property
    def turns(self) -> Numbers:
        """1 for x and λ for y, (2, 1, rank)."""
        return np.stack([np.ones_like(self.eigenvalues), self.eigenvalues])[:, None]

    @property
    def loadings(self) -> Numbers:
        """W and W Λ."""
        return self.shapes * self.turns

    def distance(self, old: "Parameters", means: Numbers, floor: float = 0.0) -> float:
        """About the log likelihood that each observed number gains from `old`, with σ² at least `floor`."""
        moved = np.mean(np.abs(means @ (self.loadings - old.loadings).transpose(0, 2, 1)) ** 2)
        return float(moved / max(self.variance, floor) + np.log(self.variance / old.variance) ** 2)


def maximised(
    old: Parameters, pairs: Numbers, means: Numbers, covariance: Numbers, hold: Array, partner: Indices
) -> Parameters:
    """W, then λ, then σ², each the best given the others.

    `pairs` (2, n, K) holds x and y, and `means` (2, n, rank) the posterior means of χ and ψ. `covariance`
    (2, rank, rank) is the sum of their covariances over the pairs. Real data keep each `partner` conjugate.
    The old values count as one more pair, of variance `hold`. That moves no fixed point, and keeps a mode
    that is never on from running away.
    """
    cross = pairs.transpose(0, 2, 1) @ means.conj()
    second = means.transpose(0, 2, 1) @ means.conj() + covariance
    turn = old.eigenvalues
    total = second[0] + turn[:, None] * second[1] * turn.conj() + np.diag(hold)
    shapes = np.linalg.solve(total.T, (cross[0] + cross[1] * turn.conj() + hold * old.shapes).T).T
    overlaps = (shapes.conj().T @ shapes) * second[1].T + np.diag(hold)
    eigenvalues = np.linalg.solve(overlaps, np.sum(shapes.conj() * cross[1], axis=0) + hold * turn)
    if np.isrealobj(pairs):
        shapes = (shapes + shapes[:, partner].conj()) / 2
        eigenvalues = (eigenvalues + eigenvalues[partner].conj()) / 2
    loadings = Parameters(shapes, eigenvalues, old.variance).loadings
    misfit = np.linalg.norm(pairs - means @ loadings.transpose(0, 2, 1)) ** 2
    doubt = np.sum((loadings @ covariance) * loadings.conj()).real
    return Parameters(shapes, eigenvalues, max((misfit + doubt) / pairs.size, LEAST_VARIANCE))
