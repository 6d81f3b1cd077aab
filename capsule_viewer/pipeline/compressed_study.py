"""A study as coordinates in one basis that all its runs share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.base.svd import left_singular
from capsule_viewer.pipeline.cluster import Cluster
from capsule_viewer.reduction.hosvd import Hosvd, decompose, multiplied


@dataclass(frozen=True, eq=False)
class CompressedStudy:
    """`accuracy` is the norm that a snapshot may lose at each step of the compression."""

    tensor: Array  # displacements, (R, J, T)
    basis: Array  # (R, 3I)
    rest_coordinates: Array  # (J, r)
    rest_modes: Array  # (r, 3I)
    errors: Array  # bound on the norm of what each snapshot lost, (J, T); NaN where a run was extended
    noise: Array  # that norm for each run whose noise was dropped, else 0, (J,)
    dropped: Array  # squared norm of all that each run lost, (J,)
    accuracy: float
    notes: tuple[str, ...] = ()  # of the runs, on what was changed in reading them

    @classmethod
    def from_cluster(cls, cluster: Cluster) -> "CompressedStudy":
        core, (_, *others), count = cluster.hosvd.core, cluster.hosvd.factors, len(cluster.members)
        return cls(
            multiplied(core, [np.eye(len(core)), *others]),
            cluster.modes,
            cluster.rest_coordinates,
            cluster.rest_modes,
            cluster.truncation_errors * cluster.unit,
            np.zeros(count),
            np.full(count, max(cluster.norm**2 - np.vdot(core, core), 0) / count),
            0.0,
        )

    @cached_property
    def full(self) -> Hosvd:
        return decompose(self.tensor, accuracy=self.accuracy)

    @property
    def norm(self) -> float:
        """Of all displacements, before compression."""
        return float(np.sqrt(np.linalg.norm(self.tensor) ** 2 + self.dropped.sum()))

    def positions(self, run: int, frames: Indices) -> Array:
        """(frames, 3I)."""
        basis = np.vstack([self.basis, self.rest_coordinates[run] @ self.rest_modes])
        return np.column_stack([self.tensor[:, run, frames].T, np.ones(len(frames))]) @ basis

    def of(self, runs: Indices) -> "CompressedStudy":
        if np.array_equal(runs, np.arange(len(self.noise))):
            return self
        per_run = {
            name: getattr(self, name)[runs] for name in ("rest_coordinates", "errors", "noise", "dropped")
        }
        return replace(self, tensor=self.tensor[:, runs], **per_run)


def joined(parts: Sequence[CompressedStudy]) -> CompressedStudy:
    """The runs of each in turn, in a basis that spans all of theirs."""
    if len(parts) == 1:
        return parts[0]
    basis, rest_modes = _span([part.basis for part in parts]), _span([part.rest_modes for part in parts])
    return CompressedStudy(
        np.concatenate([np.tensordot(basis @ part.basis.T, part.tensor, axes=1) for part in parts], axis=1),
        basis,
        np.vstack([part.rest_coordinates @ (part.rest_modes @ rest_modes.T) for part in parts]),
        rest_modes,
        np.vstack([part.errors for part in parts]),
        np.concatenate([part.noise for part in parts]),
        np.concatenate([part.dropped for part in parts]),
        max(part.accuracy for part in parts),
        tuple(note for part in parts for note in part.notes),
    )


def _span(bases: list[Array]) -> Array:
    vectors, values = left_singular(np.vstack(bases).T)
    return vectors[:, values > 1e-10].T
