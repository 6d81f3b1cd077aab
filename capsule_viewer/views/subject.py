"""What a view shows: a model's prediction, the solver's run, and their comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.distance import same_mesh
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.siting import sited
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import nearest_frames, slack
from capsule_viewer.pipeline.comparison import Comparison, compare
from capsule_viewer.pipeline.model import Model
from capsule_viewer.views.display import Display

SAMPLED_FRAMES = 24


@dataclass(frozen=True, eq=False)
class Subject:
    """There is a `comparison` only where the FOM is at the ROM's parameters, and not merely nearest.

    `rival` is the same for a second model. A glimpse keeps the framing and colour range of its `whole`.
    """

    length: float
    channel: Channel | None
    model: Model | None = None
    rom: Run | None = None
    fom: Run | None = None
    comparison: Comparison | None = None
    rival: "Subject | None" = None
    whole: "Subject | None" = None

    @property
    def run(self) -> Run:
        return next(run for run in (self.rom, self.fom) if run)

    @property
    def times(self) -> Array:
        return self.run.times

    @property
    def duct(self) -> Channel | None:
        """The channel, if it is straight."""
        return None if self.channel and self.channel.wall else self.channel

    @property
    def matched(self) -> bool:
        return bool(self.fom and self.rom and self.fom.parameters.includes(self.rom.parameters))

    @cached_property
    def extents(self) -> tuple[Array, float]:
        """The corners of the box that the motion fills, and the capsule's largest radius, as `placed`."""
        if self.whole:
            return self.whole.extents
        frames = [self.placed(self.run.mesh_at(frame)[0]) for frame in sampled_frames(self.run)]
        radius = max(row_norms(points - centroids(points)).max() for points in frames)
        points = np.vstack(frames).T.copy()
        return np.array([points.min(axis=1), points.max(axis=1)]), float(radius) or 1.0

    @cached_property
    def bearing(self) -> Channel:
        """The channel, or else one along the capsule's travel, which is not drawn."""
        if known := self.channel or (self.whole and self.whole.bearing):
            return known
        ends = [self.run.mesh_at(frame)[0] for frame in (0, len(self.times) - 1)]
        return Channel(self.length, axis=sited(Channel(self.length), ends)[0].axis)

    def placed(self, points: Array) -> Array:
        """In units of ℓ, with the flow along x."""
        return self.bearing.local(points) / self.length

    def against(self, fom: Run, progress: Progress = silent) -> "Subject":
        """With the solver's run, and with the errors if it is at the same parameters."""
        subject = replace(
            self, fom=fom, comparison=None, rival=self.rival and self.rival.against(fom, progress)
        )
        if not (self.rom and subject.matched and len(fom.segments) == 1 and same_mesh(fom, self.rom)):
            return subject
        return replace(subject, comparison=compare(fom, self.rom, self.length, progress=progress))

    def glimpse(
        self, model: Model, rival: Model | None, parameters: Mapping[str, float], times: Sequence[float]
    ) -> "Subject":
        """Other models or parameters, quickly: only the snapshots that fields at `times` depend on."""
        near = nearest_frames(self.times, np.array(times))[:, None] + np.arange(-2, 3)
        frames = np.union1d(0, near.clip(0, len(self.times) - 1))
        rom = _estimated(model, parameters, self.times[frames])
        second = self.glimpse(rival, None, parameters, times) if rival else None
        return Subject(self.length, self.channel, model, rom, self.fom, None, second, self)


class Moment(NamedTuple):
    """All that one picture shows. `phase` is the mode's, in radians."""

    subject: Subject
    display: Display
    time: float
    phase: float = 0.0


def predicted(
    model: Model,
    study: Study | None,
    parameters: Mapping[str, float] | None,
    until: float | None = None,
    rival: Model | None = None,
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
    subject = Subject(geometry.length, geometry.channel, model, _estimated(model, at, times))
    second = replace(subject, model=rival, rom=_estimated(rival, at, times)) if rival else None
    return replace(subject, rival=second)


def _estimated(model: Model, parameters: Mapping[str, float], times: Array) -> Run:
    """A prediction whose error estimate is ready, since every view writes it."""
    _ = (rom := model.predict(parameters, times)).error_estimate
    return rom


def frame_at(run: Run, time: float) -> int | None:
    """The nearest snapshot, unless the run has ended."""
    return (
        int(nearest_frames(run.times, np.array(time))) if time <= run.times[-1] + slack(run.times) else None
    )


def sampled_frames(run: Run) -> list[int]:
    """Closer together at the start, where a capsule changes fastest."""
    return sorted({round((len(run.times) - 1) * share**1.3) for share in np.linspace(0, 1, SAMPLED_FRAMES)})
