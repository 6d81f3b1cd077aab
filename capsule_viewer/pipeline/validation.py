"""Leaving each run out in turn."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask, lock_fields
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel, silent
from capsule_viewer.membrane.distance import worst_distance
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.compressed_study import CompressedStudy
from capsule_viewer.pipeline.fitting import as_model, as_study, compressed_runs
from capsule_viewer.pipeline.grouping import run_coordinates
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.motion import blended_estimate, blended_positions
from capsule_viewer.pipeline.proposals import PROPOSALS, propose_runs
from capsule_viewer.reduction.interpolant import varying

SURPRISE = 4  # an error this many times its estimate marks a run that disagrees with its neighbours
TRIVIAL_ERROR = 1e-3
VERTICES_AT_ONCE = 3_000_000


@dataclass(frozen=True, eq=False)
class Validation:
    """For each run, the worst ε when it is left out of the fit, and the estimate that the others gave.

    `coordinates` (J, 2) place the runs on an MDS map, in units of ℓ.
    """

    model: Model
    errors: Array
    estimates: Array
    coordinates: Array

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def samples(self) -> Array:
        return self.model.space.samples

    @property
    def outliers(self) -> Mask:
        """The runs that disagree with their neighbours. None can judge the only run to vary a parameter."""
        surprising, labels = self.errors > np.maximum(SURPRISE * self.estimates, TRIVIAL_ERROR), self.clusters
        for run in np.flatnonzero(surprising):
            group = labels == labels[run]
            others = group & (np.arange(len(labels)) != run)
            surprising[run] = np.array_equal(varying(self.samples[others]), varying(self.samples[group]))
        return np.asarray(surprising)

    @property
    def clusters(self) -> Indices:
        """The index of each run's cluster."""
        labels = np.empty(len(self.errors), int)
        for label, cluster in enumerate(self.model.clusters):
            labels[cluster.members] = label
        return labels

    def proposals(
        self, count: int = PROPOSALS, candidates: Iterable[Mapping[str, float]] | None = None
    ) -> list[Parameters]:
        """Where to run the solver next: among the `candidates`, or anywhere in the samples' hull."""
        return propose_runs(self.model, count, candidates)


@one_blas_thread()
def validate(source: Study | Model, *, progress: Progress = silent, **choices: Any) -> Validation:
    """Of a study, which is fitted with the `choices`, or of a model."""
    count = len(source.end_times if isinstance(source, Model) else as_study(source))
    if count < 2:
        raise InputError("Leaving a run out needs two or more runs, and there is one. Add runs to the study.")
    model = as_model(source, progress, **choices)
    runs = compressed_runs(model)
    results = in_parallel(lambda run: _left_out(model, runs, run), range(count), progress, "Leaving runs out")
    errors, estimates = np.array(list(results)).T
    return Validation(model, errors, estimates, run_coordinates(runs)[:, :2] / model.length)


def _left_out(model: Model, runs: CompressedStudy, run: int) -> tuple[float, float]:
    space, recorded = model.space, np.isfinite(runs.errors[run])
    others = replace(
        model,
        space=replace(space, samples=np.delete(space.samples, run, axis=0)),
        clusters=tuple(cluster.without(run) for cluster in model.clusters),
    )
    motions, times = others.motions(space.samples[run]), model.times[recorded]
    worst, parts = 0.0, -(-len(times) * model.vertices // VERTICES_AT_ONCE)
    pieces = np.array_split(np.arange(len(times)), min(parts, len(times)))
    for frames in reversed(pieces):  # the worst is mostly last
        rom = blended_positions(motions, times[frames])
        worst = worst_distance(runs.positions(run, frames).reshape(rom.shape), rom, worst)
    return worst / model.length, float(blended_estimate(motions, times).max())
