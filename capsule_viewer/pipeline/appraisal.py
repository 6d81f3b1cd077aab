"""All that a report says of a study and its model. Each part is computed when it is first asked for."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.membrane.distance import worst_distance
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.measures import Measures, measure, measured
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import RunSource, Study
from capsule_viewer.pipeline.cluster import Cluster
from capsule_viewer.pipeline.comparison import Comparison, compare
from capsule_viewer.pipeline.diagnosis import SWEPT_SIGMAS, Diagnosis, diagnose
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.validation import Validation, validate

RIVALS = ("affine", "kernel")


class RunResult(NamedTuple):
    measures: Measures
    last_errors: tuple[float, ...]  # ε of each of the RIVALS at the run's last time; NaN if it diverges


@dataclass(frozen=True, eq=False)
class Appraisal:
    """`index` is the run that is shown in detail. A part that has no meaning raises an InputError."""

    study: Study
    model: Model
    index: int
    material: Material
    progress: Progress

    @cached_property
    def fom(self) -> Run:
        return self.study[self.index]

    @cached_property
    def cluster(self) -> Cluster:
        return next(each for each in self.model.clusters if self.index in each.members)

    @cached_property
    def comparison(self) -> Comparison:
        return self._compared(self.model)

    @cached_property
    def rival_comparisons(self) -> dict[str, Comparison]:
        """By the name of the dynamics, for those that do not diverge."""
        found = {}
        for name in RIVALS:
            with suppress(InputError):
                found[name] = self._compared(self.model.changed(dynamics=name))
        return found

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return [diagnose(self.model, self.fom.parameters, dynamics=name) for name in RIVALS]

    @cached_property
    def sigma_sweep(self) -> tuple[Array, Array]:
        """Values of σ, and ROM-B's worst ε at each."""
        errors = in_parallel(
            lambda sigma: _error(self.model.changed(dynamics="kernel", sigma=sigma), self.fom, slice(None)),
            SWEPT_SIGMAS.tolist(),
            self.progress,
            "Varying σ",
        )
        return SWEPT_SIGMAS, np.array(list(errors))

    @cached_property
    def own_singular_values(self) -> Array:
        """Of the displacements of the one run, with no compression."""
        positions = self.fom.positions
        return np.linalg.svd((positions - positions[0]).reshape(len(positions), -1).T, compute_uv=False)

    @cached_property
    def runs(self) -> list[RunResult]:
        rivals = [self.model.changed(dynamics=name) for name in RIVALS]

        def result(source: RunSource) -> RunResult:
            run = source.read()
            measures = measure(run, channel=self.study.channel, **vars(self.material))
            return RunResult(measures, tuple(_error(rival, run, slice(-1, None)) for rival in rivals))

        with one_blas_thread():
            return list(in_parallel(result, self.study.sources, self.progress, "Measuring runs"))

    @cached_property
    def measures(self) -> dict[str, Measures]:
        fom = self.runs[self.index].measures
        return {"FOM": fom, "ROM": measured(self.comparison.rom, self.material, fom.flow)}

    @cached_property
    def validation(self) -> Validation:
        return validate(self.model, progress=self.progress)

    @cached_property
    def proposals(self) -> list[Parameters]:
        return self.validation.proposals()

    def _compared(self, model: Model) -> Comparison:
        rom = model.predict(self.fom.parameters, self.fom.times)
        return compare(self.fom, rom, self.study.length, progress=self.progress)


def _error(model: Model, fom: Run, frames: slice) -> float:
    """The worst ε over the frames, or NaN if the model's dynamics diverge."""
    try:
        rom = model.predict(fom.parameters, fom.times[frames])
    except InputError:
        return np.nan
    return worst_distance(fom.positions[frames], rom.positions) / model.length
