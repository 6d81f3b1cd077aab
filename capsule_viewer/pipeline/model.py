"""A fitted model: the capsule at any parameters and time. Needs numpy alone."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, Indices, lock_fields, locked, row_norms
from capsule_viewer.base.errors import ExtrapolationWarning, InputError, finite_number
from capsule_viewer.dynamics.record import Record, mode_translations
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run, check_run_size, checked_times
from capsule_viewer.membrane.timing import SAME_TIME, slack, typical_step
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.reduction.hosvd import Hosvd, Ranks

NOTABLE_WEIGHT = 0.01


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What `fit` returns. docs/files.md describes each array."""

    settings: Settings
    space: ParameterSpace
    hosvd: Hosvd
    singular_values: tuple[Array, ...]
    norm: float
    rest_coordinates: Array
    rest_modes: Array
    triangles: Indices
    times: Array
    end_times: Array
    truncation_errors: Array
    length: float
    length_origin: str
    channel: Channel | None
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        lock_fields(self)

    def __repr__(self) -> str:
        return f"Model({self.settings.dynamics}, ranks {self.ranks}, {self.space.ranges})"

    @property
    def ranks(self) -> Ranks:
        return self.hosvd.ranks

    @property
    def vertices(self) -> int:
        return self.rest_modes.shape[1] // 3

    @property
    def spatial_modes(self) -> Array:
        """The orthonormal modes φ, (K, I, 3)."""
        return self.hosvd.factors[0].T.reshape(-1, self.vertices, 3)

    def predict(self, parameters: Mapping[str, float] | None = None, times: ArrayLike | None = None) -> Run:
        """The run at `parameters`, at the study's times unless others are given."""
        at = self.space.complete(parameters)
        times = self.times if times is None else checked_times(np.atleast_1d(times))
        check_run_size("The prediction", len(times), self.vertices)
        coordinates, shifts = self._motion(self._record(at), times)
        rest = self.space.weights("rest", at) @ self.rest_coordinates @ self.rest_modes
        basis = np.vstack([self.hosvd.factors[0].T, np.tile(self.length * np.eye(3), self.vertices), rest])
        positions = locked(np.column_stack([coordinates, shifts, np.ones(len(times))]) @ basis)

        notes = []
        if not self.space.contains(at):
            notes.append(f"{at.label} is outside the sampled parameters: the model extrapolates.")
            warnings.warn(notes[0], ExtrapolationWarning, stacklevel=2)
        known_until = float(self.end_times[np.abs(self.space.weights("shape", at)) > NOTABLE_WEIGHT].min())
        forecast_after = known_until + slack(self.times)
        if times[-1] > forecast_after:
            notes.append(f"Times after t = {known_until:g} are a forecast: the solver's runs end there.")
        shape = (len(times), -1, 3)
        return Run(positions.reshape(shape), self.triangles, times, at, None, tuple(notes), forecast_after)

    def times_until(self, end: float) -> Array:
        """The study's times up to `end`, going on at the same step where it is later."""
        step = typical_step(self.times)
        self._check_start(finite_number("The end time", end))
        check_run_size(f"Up to t = {end:g}", (end - self.times[0]) / step, self.vertices)
        later = self.times[-1] + step * np.arange(1, int((end - self.times[-1]) / step + SAME_TIME) + 1)
        times = np.concatenate([self.times[self.times <= end + slack(self.times)], later])
        return times if end - times[-1] <= slack(self.times) else np.append(times, end)

    def with_dynamics(self, dynamics: str, **choices: Any) -> "Model":
        """The same decomposition with other `dynamics`, `centres`, `sigma` or `tikhonov`."""
        settings = self.settings.changed(dynamics=dynamics, **choices)
        if settings.truncation != self.settings.truncation:
            raise InputError("Other ranks need another decomposition. Call fit again.")
        return replace(self, settings=settings)

    @cached_property
    def errors(self) -> Array:
        """For each fitted run, an upper bound on its worst ε(t), (J,)."""
        bounds = self.truncation_errors.copy()
        for index, bound in enumerate(bounds):
            record = self._record(self.space.sample(index))
            bound += row_norms(self._motion(record, self.times)[0] - record.coordinates) / record.unit
        return locked(np.nanmax(bounds, axis=1))

    def save(self, path: str | os.PathLike[str]) -> None:
        from capsule_viewer.io.model_file import save_model

        save_model(self, path)

    @cached_property
    def _translations(self) -> Array:
        return mode_translations(self.hosvd.factors[0].T)

    def _record(self, at: Parameters) -> Record:
        """a(t) at the study's times. The travel has a spline of its own, being far larger than the shape."""
        _, parameter_modes, time_modes = self.hosvd.factors
        coordinates, travelled = (
            time_modes @ (self.space.weights(quantity, at) @ parameter_modes @ self.hosvd.core).T
            for quantity in ("shape", "travel")
        )
        coordinates += (travelled - coordinates) @ self._translations @ self._translations.T
        return Record(self.times, coordinates, self._translations, self.length * np.sqrt(self.vertices))

    def _motion(self, record: Record, times: Array) -> tuple[Array, Array]:
        self._check_start(times[0])
        settings, end = self.settings, self.times[-1]
        if times[-1] <= end + slack(self.times):
            times = times.clip(max=end)
        elif settings.dynamics == "tensor":
            raise InputError(
                f"t = {times[-1]:g} is past the last snapshot, t = {end:g}, and `tensor` has no dynamics. "
                "Fit with the default dynamics to forecast."
            )
        elif not record.settles:
            raise InputError(
                f"The capsule has not settled by t = {end:g}, so a forecast to t = {times[-1]:g} could not "
                f"be trusted. Ask for times up to {end:g}, or run the solver for longer."
            )
        if settings.dynamics in ("auto", "tensor"):
            return record.continued(times)
        if settings.dynamics == "affine":
            return record.stepped(times, 0, None, settings.tikhonov), np.zeros((len(times), 3))
        # Kernel features fade once the capsule has travelled past their centres, so they cannot forecast.
        recorded = times.clip(max=end)
        coordinates, shifts = record.continued(times)
        coordinates -= record.continued(recorded)[0]
        return coordinates + record.stepped(
            recorded, settings.centres, settings.sigma, settings.tikhonov
        ), shifts

    def _check_start(self, time: float) -> None:
        if time < self.times[0] - slack(self.times):
            raise InputError(f"t = {time:g} is before the first snapshot. Ask for t ≥ {self.times[0]:g}.")
