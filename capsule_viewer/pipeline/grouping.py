"""Grouping runs by how they deform."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.kmeans import kmeans
from capsule_viewer.dynamics.record import mode_translations
from capsule_viewer.pipeline.compressed_study import CompressedStudy
from capsule_viewer.reduction.interpolant import Interpolant

Groups = tuple[tuple[int, ...], ...]
STARTS = 20
MOST_AXES = 6
NEGLIGIBLE = 1e-3  # an axis of the map, beside the first


def run_coordinates(study: CompressedStudy) -> Array:
    """Classical MDS of the runs, (J, any), by the root-mean-square distance between their deformations."""
    full = study.full
    translations = full.factors[0].T @ mode_translations(study.basis)
    core = full.core - np.tensordot(translations, np.tensordot(translations.T, full.core, axes=1), axes=1)
    rows = replace(full, core=core).slice_rows()
    vectors, sizes, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    vectors, sizes = np.pad(vectors, ((0, 0), (0, 1))), np.append(sizes, 0)  # a map needs two axes
    return vectors * sizes / np.sqrt(study.tensor.shape[2] * study.basis.shape[1] / 3)


def group_runs(study: CompressedStudy, samples: Array, count: int) -> Sequence[Indices]:
    """The members of each k-means cluster, largest first.

    Plain k-means tends to cut the widest trend, and with the leading axes equalised it finds a gap instead.
    Of these groupings, the one whose runs predict one another best is kept.
    """
    if count == 1:
        return [np.arange(len(samples))]
    places = run_coordinates(study)
    sizes = np.linalg.norm(places, axis=0)
    axes = min(MOST_AXES, int((sizes > NEGLIGIBLE * sizes[0]).sum()))
    views = [places, *(places[:, :n] / sizes[:n] for n in range(2, axes + 1))]
    labellings = [kmeans(view, count, STARTS)[1] for view in views]
    nearest = np.array([np.argsort(row_norms(places - place))[:2][-1] for place in places])
    labellings += [labels[nearest] for labels in labellings]  # an odd run may have fallen on the wrong side
    groupings = dict.fromkeys(_groups(labels, count) for labels in labellings)
    if not (usable := [groups for groups in groupings if len(groups[-1]) > 1]):
        raise InputError(f"With {count} clusters, one has fewer than two runs. Ask for fewer clusters.")

    def roughness(groups: Groups) -> float:
        return sum(Interpolant.chosen(samples[runs], places[runs]).roughness for runs in map(list, groups))

    return [np.array(runs) for runs in min(usable, key=roughness)]


def _groups(labels: Indices, count: int) -> Groups:
    groups = (tuple(np.flatnonzero(labels == label).tolist()) for label in range(min(count, len(labels))))
    return tuple(sorted(groups, key=lambda runs: (-len(runs), runs)))
