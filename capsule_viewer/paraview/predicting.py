"""A model played at the parameters that the user has set."""

from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.paraview.algorithm import frame_at
from capsule_viewer.paraview.datasets import add_arrays, add_notes, walls
from capsule_viewer.paraview.recording import Recording
from capsule_viewer.paraview.run_algorithm import FieldAlgorithm
from capsule_viewer.pipeline.end_time import times_until
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.prediction import Prediction

UNSET = -1e300  # a slider's value until the parameters are known
VERTICES_AT_ONCE = 700_000  # over all frames: about 10 ms of predicting
LEAST_FRAMES = 8
TIME_DIGITS = 13
STENCIL = 2  # a velocity needs so many frames on each side
EXTRAPOLATES = "The parameters are outside those sampled: the model extrapolates."


class Predicting(FieldAlgorithm):
    """The list `Parameters` and the sliders set the same numbers, and the last one set holds."""

    def __init__(self) -> None:
        super().__init__()
        self._chosen: dict[int, float] = {}
        self._listed = 0

    def model(self) -> Model:
        raise NotImplementedError

    def offered(self) -> tuple[dict[str, tuple[float, float]], Parameters]:
        """Each parameter's range, and its value until the user sets one."""
        raise NotImplementedError

    def ClearParameters(self) -> None:
        self._listed = 0
        self.Modified()

    def AddParameter(self, value: float) -> None:
        self._listed += 1
        self.slide(self._listed - 1, value)

    def slide(self, index: int, value: float) -> None:
        if value not in (UNSET, self._chosen.get(index)):
            self._chosen[index] = value
            self.Modified()

    def slider(self, index: int) -> tuple[str, float, list[float]]:
        """The title, value and range of a slider. One that has no parameter has no title."""
        with self.reporting():
            ranges, usual = self.offered()
            for name, (low, high) in list(ranges.items())[index : index + 1]:
                return f"{name}, from {low:g} to {high:g}", self._chosen.get(index, usual[name]), [low, high]
        return "", UNSET, [0.0, 1.0]

    def parameters(self) -> Parameters:
        def checked() -> Parameters:
            if self._listed not in (0, len(usual)):
                raise InputError(
                    f"Parameters is a list of {self._listed}, but the model takes {len(usual)}. "
                    + (f"Give {', '.join(usual)}, in that order." if usual else "Set it to [].")
                )
            return Parameters({name: self._chosen.get(n, usual[name]) for n, name in enumerate(usual)})

        usual = self.offered()[1]
        return self.remembered("parameters", (usual, self._listed, dict(self._chosen)), checked)

    def until_the_end(self, known: Array, vertices: int) -> Array:
        """A forecast's times are rounded, or the time bar would list a solver's 11.12 beside 11.12…01."""

        def extended() -> Array:
            times = times_until(known, end, vertices)
            later = times > known[-1]
            times[later] = [float(f"{time:.{TIME_DIGITS}g}") for time in times[later]]
            return times

        end = self.values.get("EndTime", 0.0)
        return self.remembered("times", (known.tobytes(), end), extended) if end else known

    def recording(self) -> Recording:
        return self.predicted("whole", self.times())

    def predicted(self, purpose: str, times: Array) -> Recording:
        def predict() -> Recording:
            run: Run = model.predict(at, times)
            return Recording(run, Study([run], model.channel, model.length, (), model.length_origin))

        model, at = self.model(), self.parameters()
        return self.remembered(purpose, (model, at, times.tobytes()), predict)

    @one_blas_thread()
    def outputs(self, time: float) -> tuple[Any, Any]:
        model, part = self.model(), self.predicted("part", self._times_around(time))
        run = part.run
        assert isinstance(run, Prediction)
        surface, estimate = (
            self.surface_with_fields(part, time),
            run.error_estimate[frame_at(run.times, time)],
        )
        add_arrays(surface.GetPointData(), {"error_estimate": np.full(model.vertices, estimate)})
        add_arrays(
            surface.GetFieldData(), {"error_estimate": estimate, "forecast": time > run.forecast_after}
        )
        add_notes(surface, (*model.notes, *run.notes))
        self.warn(*model.notes)
        if not self.remembered("hull", part, lambda: model.space.contains(run.parameters)):
            self.warn(EXTRAPOLATES)
        ends = run.positions[[0, -1]].reshape(-1, 3)
        return surface, self.remembered("walls", part, lambda: walls(model.channel, ends))

    def _times_around(self, time: float) -> Array:
        """Both ends of the run, and few frames between while a parameter moves. Else a block of them."""
        model, times = self.model(), self.times()
        frame = frame_at(times, time)
        sliding = frame == self.remembered("frame", (model, self.parameters()), lambda: frame)
        size = 1 if sliding else max(VERTICES_AT_ONCE // model.vertices, LEAST_FRAMES)
        start = frame // size * size
        block = np.arange(start - STENCIL, start + size + STENCIL).clip(0, len(times) - 1)
        return times[np.union1d(block, [0, len(times) - 1])]
