"""What a view shows: a model's prediction, the solver's run, and their comparison."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import slack
from capsule_viewer.pipeline.comparison import Comparison, compare
from capsule_viewer.pipeline.model import Model

SAMPLED_FRAMES = 12


@dataclass(frozen=True, eq=False)
class Subject:
    """There is a `comparison` only where the FOM is at the ROM's parameters, and not merely nearest."""

    length: float
    channel: Channel | None
    model: Model | None = None
    rom: Run | None = None
    fom: Run | None = None
    comparison: Comparison | None = None
    largest_error: float = 0.0

    @property
    def runs(self) -> list[Run]:
        return [run for run in (self.rom, self.fom) if run]

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def times(self) -> Array:
        return self.run.times

    @property
    def matched(self) -> bool:
        return bool(self.fom and self.rom and self.fom.parameters.includes(self.rom.parameters))

    @cached_property
    def extents(self) -> tuple[Array, float]:
        """The corners of the box that the motion fills, and the capsule's largest radius, in units of ℓ."""
        run = self.runs[0]
        frames = run.positions[np.linspace(0, len(run.times) - 1, SAMPLED_FRAMES).astype(int)] / self.length
        radius = np.linalg.norm(frames - centroids(frames)[:, None], axis=2).max()
        points = frames.reshape(-1, 3).T.copy()
        return np.array([points.min(axis=1), points.max(axis=1)]), float(radius) or 1.0

    def against(self, fom: Run, progress: Progress = silent) -> "Subject":
        """With the solver's run, and with the errors if it is at the same parameters."""
        subject = replace(self, fom=fom, comparison=None)
        if not (self.rom and subject.matched and fom.positions.shape[1:] == self.rom.positions.shape[1:]):
            return subject
        comparison = compare(fom, self.rom, self.length, progress=progress)
        return replace(subject, comparison=comparison, largest_error=float(comparison.vertex_errors.max()))


def predicted(
    model: Model, study: Study | None, parameters: Mapping[str, float] | None, until: float | None = None
) -> Subject:
    """The model at `parameters`: at the times of the study's run there, if it has one."""
    at, times = model.space.complete(parameters), model.times
    if study:
        if set(study.parameter_names) != set(at):
            raise InputError(
                f"The study has the parameters {list(study.parameter_names)}, but the model has {list(at)}. "
                "Give a model that was fitted to this study."
            )
        if (source := study.sources[study.nearest(at)]).parameters.includes(at):
            times = source.times
    if until is not None and until > times[-1] + slack(times):
        later = model.times_until(until)
        times = np.concatenate([times, later[later > times[-1] + slack(times)]])
    geometry = study if study and (study.channel or study.given_length) else model
    return Subject(geometry.length, geometry.channel, model, model.predict(at, times))
