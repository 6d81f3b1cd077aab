"""From compressed runs to a cluster: ranks, modes and interpolants."""

from dataclasses import replace

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.pipeline.cluster import Cluster
from capsule_viewer.pipeline.compressed_study import CompressedStudy
from capsule_viewer.pipeline.compressing import COMPRESSION_SHARE
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, Settings
from capsule_viewer.pipeline.summary import StudySummary
from capsule_viewer.reduction.hosvd import Ranks
from capsule_viewer.reduction.interpolant import Interpolant
from capsule_viewer.reduction.ranks import lowest_ranks, ranks_by_information, truncation_errors
from capsule_viewer.reduction.spin import find_spin

NOISE_SHARE = 0.5  # of a noisy run's noise, for the truncation


def fit_cluster(
    study: CompressedStudy, members: Indices, summary: StudySummary, settings: Settings
) -> Cluster:
    runs, unit = study.of(members), summary.length * np.sqrt(study.basis.shape[1] / 3)
    ranks, errors = _ranks(runs, settings, unit * (settings.tolerance or DEFAULT_TOLERANCE))
    hosvd = runs.full.truncated(ranks).in_basis(runs.basis)
    if settings.ranks:
        hosvd = hosvd.padded((settings.ranks[0], min(settings.ranks[1], len(members)), settings.ranks[2]))
    cluster = Cluster(
        members=members,
        times=summary.times,
        length=summary.length,
        hosvd=hosvd,
        singular_values=tuple(
            np.pad(values, (0, max(rank - len(values), 0)))
            for values, rank in zip(runs.full.singular_values, hosvd.ranks, strict=True)
        ),
        norm=runs.norm,
        rest_coordinates=runs.rest_coordinates,
        rest_modes=runs.rest_modes,
        truncation_errors=errors / unit,
        spin=find_spin(hosvd, runs.rest_coordinates, runs.rest_modes),
        interpolants={},
    )
    samples = summary.space.samples[members]
    chosen = {
        name: Interpolant.chosen(samples, each.slice_rows()) for name, each in cluster.quantities.items()
    }
    return replace(cluster, interpolants=chosen)


def _ranks(runs: CompressedStudy, settings: Settings, tolerance: float) -> tuple[Ranks, Array]:
    """The ranks, and the bound that they leave on each snapshot's error."""
    errors = truncation_errors(runs.tensor, runs.full)
    if settings.ranks:
        ranks = settings.ranks
    elif settings.ric:
        ranks = ranks_by_information(runs.full, settings.ric)
    else:
        least = np.maximum(COMPRESSION_SHARE * tolerance, NOISE_SHARE * runs.noise[:, None])
        allowed = np.maximum(tolerance - np.nan_to_num(runs.errors), least)
        ranks = lowest_ranks(runs.full, lambda ranks: bool((errors(ranks) <= allowed).all()))
    return ranks, runs.errors + errors(ranks)
