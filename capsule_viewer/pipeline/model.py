"""A fitted model: the capsule at any parameters and time. Needs numpy alone."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import ExtrapolationWarning
from capsule_viewer.membrane.run import check_run_size, checked_times
from capsule_viewer.membrane.timing import slack
from capsule_viewer.pipeline.cluster import Cluster
from capsule_viewer.pipeline.compressed_study import CompressedStudy
from capsule_viewer.pipeline.end_time import check_start, times_until
from capsule_viewer.pipeline.motion import Motion, blended_estimate, blended_positions
from capsule_viewer.pipeline.prediction import Prediction
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.pipeline.summary import StudySummary
from capsule_viewer.reduction.hosvd import Hosvd, Ranks

NOTABLE_WEIGHT = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class Model(StudySummary):
    """What `fit` returns. `compressed` is the study before truncation, which files do not keep."""

    settings: Settings
    clusters: tuple[Cluster, ...]
    compressed: CompressedStudy | None = None

    def __repr__(self) -> str:
        return f"Model({self.settings.dynamics}, ranks {self.ranks}, {self.space.ranges})"

    @property
    def hosvd(self) -> Hosvd:
        """Of the largest cluster, as are the ranks, the modes and the singular values."""
        return self.clusters[0].hosvd

    @property
    def ranks(self) -> Ranks:
        return self.hosvd.ranks

    @property
    def singular_values(self) -> tuple[Array, ...]:
        return self.clusters[0].singular_values

    @property
    def spatial_modes(self) -> Array:
        """The orthonormal modes φ, (K, I, 3)."""
        return self.hosvd.factors[0].T.reshape(-1, self.vertices, 3)

    @property
    def vertices(self) -> int:
        return len(self.hosvd.factors[0]) // 3

    def predict(
        self, parameters: Mapping[str, float] | None = None, times: ArrayLike | None = None
    ) -> Prediction:
        """The run at `parameters`, at the study's times unless others are given."""
        at = self.space.complete(parameters)
        motions = self.motions(self.space.point(at))
        delay = sum(share * self._delay(motion) for motion, share in motions.items())
        times = self.times + delay if times is None else checked_times(np.atleast_1d(times))
        check_start(self.times, times[0])
        check_run_size("The prediction", len(times), self.vertices)
        on_grid = (times - delay).clip(self.times[0])
        positions = blended_positions(motions, on_grid)
        notes = []
        if not self.space.contains(at):
            notes.append(f"{at.label} is outside the sampled parameters: the model extrapolates.")
            warnings.warn(notes[0], ExtrapolationWarning, stacklevel=2)
        if abs(delay) > slack(self.times):
            notes.append(f"The runs start at different times, and this one at t = {self.times[0] + delay:g}.")
        known_until = delay + self.times[0] + min(map(self._recorded_span, motions))
        forecast_after = known_until + slack(self.times)
        if times[-1] > forecast_after:
            notes.append(f"Times after t = {known_until:g} are a forecast: the solver's runs end there.")
        estimate = partial(blended_estimate, motions, on_grid)
        return Prediction(
            estimate, positions, self.triangles, times, at, notes=tuple(notes), forecast_after=forecast_after
        )

    def motions(self, point: Array) -> dict[Motion, float]:
        """The clusters near `point`, with shares that add up to 1 and blend between the runs at a border."""
        shares = np.ones(1)
        if len(self.clusters) > 1:
            gaps = np.array([self.space.gaps(point)[cluster.members].min() for cluster in self.clusters])
            reach = gaps.min() ** 2 + min(gaps.min(), self.space.spacing) ** 2
            shares = (1 - gaps**2 / reach).clip(0) ** 2 if gaps.min() else 1.0 * (gaps == 0)
        pairs = zip(self.clusters, shares / shares.sum(), strict=True)
        return {Motion(cluster, point, self.settings): share for cluster, share in pairs if share}

    def times_until(self, end: float) -> Array:
        """The study's times up to `end`, going on at the same step where it is later."""
        return times_until(self.times, end, self.vertices)

    def changed(self, **choices: Any) -> "Model":
        """With other settings, and without reading the study again."""
        from capsule_viewer.pipeline.fitting import refitted

        settings = self.settings.changed(**choices)
        same_modes = settings.truncation == self.settings.truncation
        return replace(self, settings=settings) if same_modes else refitted(self, settings)

    @cached_property
    def errors(self) -> Array:
        """For each fitted run, an upper bound on its worst ε(t), (J,)."""
        errors = np.empty(len(self.end_times))
        for cluster in self.clusters:
            for run, lost in zip(cluster.members, cluster.truncation_errors, strict=True):
                motion = Motion(cluster, self.space.samples[run], self.settings)
                errors[run] = np.nanmax(lost + motion.stepping_errors())
        return locked(errors)

    def save(self, path: str | os.PathLike[str]) -> None:
        from capsule_viewer.io.model_file import save_model

        save_model(self, path)

    def _delay(self, motion: Motion) -> float:
        """How much later than the grid the run starts."""
        delays = self.start_times[motion.cluster.members] - self.times[0]
        return float(motion.weights @ np.where(np.abs(delays) > slack(self.times), delays, 0))

    def _recorded_span(self, motion: Motion) -> float:
        notable = motion.cluster.members[np.abs(motion.weights) > NOTABLE_WEIGHT]
        return float((self.end_times - self.start_times)[notable].min())
