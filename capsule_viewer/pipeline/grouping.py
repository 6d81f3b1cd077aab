"""Grouping runs by how they deform."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.kmeans import kmeans
from capsule_viewer.dynamics.record import mode_translations
from capsule_viewer.pipeline.compressed_study import CompressedStudy

STARTS = 20


def run_coordinates(study: CompressedStudy) -> Array:
    """Classical MDS of the runs, (J, any), by the root-mean-square distance between their deformations."""
    full = study.full
    translations = full.factors[0].T @ mode_translations(study.basis)
    core = full.core - np.tensordot(translations, np.tensordot(translations.T, full.core, axes=1), axes=1)
    rows = replace(full, core=core).slice_rows()
    vectors, sizes, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    vectors, sizes = np.pad(vectors, ((0, 0), (0, 1))), np.append(sizes, 0)  # a map needs two axes
    return vectors * sizes / np.sqrt(study.tensor.shape[2] * study.basis.shape[1] / 3)


def group_runs(study: CompressedStudy, count: int) -> Sequence[Indices]:
    """The members of each k-means cluster, largest first."""
    if count == 1:
        return [np.arange(len(study.noise))]
    labels = kmeans(run_coordinates(study), count, STARTS)[1]
    groups = sorted((np.flatnonzero(labels == label) for label in range(min(count, len(labels)))), key=len)
    if len(groups[0]) < 2:
        raise InputError(f"With {count} clusters, one has fewer than two runs. Ask for fewer clusters.")
    return groups[::-1]
