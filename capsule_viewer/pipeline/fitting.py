"""Fitting a model to a study."""

from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.svd import left_singular
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.dynamics.record import mode_translations
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.common_grid import common_times
from capsule_viewer.pipeline.compressed_study import CompressedStudy, compress_study
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, Settings
from capsule_viewer.pipeline.space import ParameterSpace, check_distinct
from capsule_viewer.reduction.hosvd import Hosvd, Ranks, checked_ranks, decompose, is_small
from capsule_viewer.reduction.ranks import lowest_ranks, ranks_by_information, truncation_errors

COMPRESSION_SHARE = 0.1  # of the tolerance, for each step before the HOSVD
NOISE_SHARE = 0.5  # of a noisy run's noise, for the truncation


@one_blas_thread()
def fit(
    study: Study | Run, settings: Settings | None = None, *, progress: Progress = silent, **choices: Any
) -> Model:
    """Fit a model, reading each run once. `choices` are the fields of `Settings`."""
    if not isinstance(study, Study | Run):
        raise InputError(f"study is a {type(study).__name__}. Give a Study, from load(path) or Study([run]).")
    study = Study([study]) if isinstance(study, Run) else study
    settings = (settings or Settings()).changed(**choices)
    check_distinct(study)
    times, notes = common_times(study)
    first = study.sources[0]
    shape = (3 * first.vertices, len(study), len(times))
    least = checked_ranks(settings.ranks or (1, 1, 1), shape)

    unit = study.length * np.sqrt(first.vertices)
    tolerance = unit * (settings.tolerance or DEFAULT_TOLERANCE)
    exact = is_small(shape[0], shape[1] * shape[2])
    accuracy = 0.0 if exact else COMPRESSION_SHARE * tolerance
    compressed = compress_study(study, times, accuracy, not (exact or settings.tolerance), least[0], progress)

    progress("HOSVD", 0, 0)
    full = decompose(compressed.tensor, least, accuracy)
    ranks, errors = _truncation(compressed, full, settings, tolerance)
    if compressed.noise.any() and not any(settings.truncation) and np.nanmax(errors) > tolerance:
        noise = compressed.noise.max() / unit
        notes += (f"The runs carry noise of about {100 * noise:.2g} % of ℓ, which the model leaves out.",)
    hosvd = full.truncated(ranks).in_basis(compressed.basis)

    progress("Interpolating between runs", 0, 0)
    values = _interpolated_values(hosvd, compressed.rest_coordinates)
    return Model(
        settings=settings,
        space=ParameterSpace.fitted(study.parameter_names, study.samples, values),
        hosvd=hosvd,
        singular_values=full.singular_values,
        norm=compressed.norm,
        rest_coordinates=compressed.rest_coordinates,
        rest_modes=compressed.rest_modes,
        triangles=first.triangles,
        times=times,
        end_times=np.array([source.times[-1] for source in study.sources]),
        truncation_errors=errors / unit,
        length=study.length,
        length_origin=study.length_origin,
        channel=study.channel,
        notes=notes,
    )


def _truncation(
    compressed: CompressedStudy, full: Hosvd, settings: Settings, tolerance: float
) -> tuple[Ranks, Array]:
    """The ranks, and the bound that they leave on each snapshot's error."""
    errors = truncation_errors(compressed.tensor, full)
    if settings.ranks:
        ranks = settings.ranks
    elif settings.ric:
        ranks = ranks_by_information(full, settings.ric)
    else:
        least = np.maximum(COMPRESSION_SHARE * tolerance, NOISE_SHARE * compressed.noise[:, None])
        allowed = np.maximum(tolerance - np.nan_to_num(compressed.errors), least)
        ranks = lowest_ranks(full, lambda ranks: bool((errors(ranks) <= allowed).all()))
    return ranks, compressed.errors + errors(ranks)


def _interpolated_values(hosvd: Hosvd, rests: Array) -> dict[str, Array]:
    """For each quantity with a spline, rows as far apart as the runs are in that quantity."""
    translations = mode_translations(hosvd.factors[0].T)
    travel = np.tensordot(translations.T, hosvd.core, axes=1)
    shape = hosvd.core - np.tensordot(translations, travel, axes=1)
    values = {"rest": rests}
    for quantity, core in (("shape", shape), ("travel", travel)):
        vectors, sizes = left_singular(np.moveaxis(core, 1, 0).reshape(core.shape[1], -1))
        values[quantity] = hosvd.factors[1] @ vectors * sizes
    return values
