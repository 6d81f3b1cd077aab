"""Adding runs to a fitted model, without reading the others again."""

from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.common_grid import cut_notes, extension_notes
from capsule_viewer.pipeline.compressed_study import joined
from capsule_viewer.pipeline.compressing import compress_study
from capsule_viewer.pipeline.fitting import as_study, assembled, compressed_runs
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.pipeline.summary import summarised


@one_blas_thread()
def add_runs(
    model: Model,
    runs: Study | Run | list[Run],
    *,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Model:
    """The model of its own runs and these, with the same settings, times and ℓ."""
    study, old = as_study(runs), model.space
    new, name = summarised(study), study.sources[0].name
    if study.sources[0].vertices != model.vertices or not np.array_equal(new.triangles, model.triangles):
        raise InputError(f"{name} has another mesh than the model. Add runs on the model's mesh.")
    old.check_names(study.parameter_names, name)
    samples = np.vstack([old.samples, [old.point(source.parameters) for source in study.sources]])
    names = [f"the model's run {run}" for run in range(len(old.samples))] + [s.name for s in study.sources]
    summary = replace(
        model,
        space=ParameterSpace.spanned_by(old.names, samples, names),
        start_times=np.append(model.start_times, new.start_times),
        end_times=np.append(
            model.end_times, np.minimum(new.end_times, new.start_times + np.ptp(model.times))
        ),
        notes=(*model.notes, *extension_notes(study, model.times), *cut_notes(study, model.times)),
    )
    added = compress_study(study, summary, model.settings, progress, executor)
    return assembled(summary, joined([compressed_runs(model), added]), model.settings, progress)
