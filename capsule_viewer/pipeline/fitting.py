"""Fitting a model to a study."""

from concurrent.futures import Executor
from dataclasses import fields
from typing import Any

import numpy as np

from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.compressed_study import CompressedStudy, joined
from capsule_viewer.pipeline.compressing import compress_study
from capsule_viewer.pipeline.grouping import group_runs
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, Settings
from capsule_viewer.pipeline.summary import StudySummary, summarised
from capsule_viewer.pipeline.truncation import fit_cluster
from capsule_viewer.reduction.hosvd import checked_ranks


@one_blas_thread()
def fit(
    study: Study | Run,
    settings: Settings | None = None,
    *,
    progress: Progress = silent,
    executor: Executor | None = None,
    **choices: Any,
) -> Model:
    """Fit a model, reading each run once, on threads or the `executor`. `choices` are settings."""
    study, settings = as_study(study), (settings or Settings()).changed(**choices)
    summary = summarised(study)
    checked_ranks(
        settings.ranks or (1, 1, 1), (3 * study.sources[0].vertices, len(study), len(summary.times))
    )
    return assembled(
        summary, compress_study(study, summary, settings, progress, executor), settings, progress
    )


@one_blas_thread()
def refitted(model: Model, settings: Settings) -> Model:
    """With other ranks or clusters. A model from a file has only what its own ranks kept."""
    if model.compressed:
        checked_ranks(
            settings.ranks or (1, 1, 1), (3 * model.vertices, len(model.end_times), len(model.times))
        )
    elif settings.ranks and (np.array(settings.ranks) > model.ranks).any():
        raise InputError(f"The model's file keeps ranks up to {model.ranks}. For more, fit the study again.")
    refit = assembled(model, compressed_runs(model), settings, silent)
    tolerance = settings.tolerance
    if (
        tolerance
        and tolerance < (model.settings.tolerance or DEFAULT_TOLERANCE)
        and refit.errors.max() > tolerance
    ):
        raise InputError(f"The model is too coarse for a tolerance of {tolerance:g}. Fit the study again.")
    return refit


def compressed_runs(model: Model) -> CompressedStudy:
    if model.compressed:
        return model.compressed
    order = np.argsort(np.concatenate([cluster.members for cluster in model.clusters]))
    return joined([CompressedStudy.from_cluster(cluster) for cluster in model.clusters]).of(order)


def assembled(summary: StudySummary, study: CompressedStudy, settings: Settings, progress: Progress) -> Model:
    progress("HOSVD", 0, 0)
    clusters = []
    for members in group_runs(study, summary.space.samples, settings.clusters):
        clusters.append(fit_cluster(study, members, summary, settings))
        progress("HOSVD", len(clusters), settings.clusters)
    notes, noise = [*summary.notes, *study.notes], study.noise.max() / clusters[0].unit
    if noise > DEFAULT_TOLERANCE:
        notes.append(f"The runs carry noise of about {100 * noise:.1g} % of ℓ, which the model leaves out.")
    facts = {field.name: getattr(summary, field.name) for field in fields(StudySummary)}
    facts["notes"] = tuple(dict.fromkeys(notes))
    return Model(**facts, settings=settings, clusters=tuple(clusters), compressed=study)


def as_study(study: Study | Run | list[Run]) -> Study:
    if isinstance(study, list | tuple):
        return Study(study)
    if not isinstance(study, Study | Run):
        raise InputError(f"study is a {type(study).__name__}. Give a Study, from load(path) or Study([run]).")
    return Study([study]) if isinstance(study, Run) else study


def as_model(
    source: Study | Model, progress: Progress = silent, executor: Executor | None = None, **choices: Any
) -> Model:
    """The model with these choices, fitted first if it is a study."""
    if isinstance(source, Model):
        return source.changed(**choices)
    return fit(source, progress=progress, executor=executor, **choices)
