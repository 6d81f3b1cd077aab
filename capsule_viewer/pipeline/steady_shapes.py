"""A model's capsule at one time, as a function of the parameters that are sought."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.contour import Contour
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.topology import topology
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.prediction import Prediction
from capsule_viewer.pipeline.probing import chosen_time, model_flow, probe, varied_names


class SteadyShapes:
    """A `point` holds the sought parameters, each scaled so that its sampled range is 0 to 1."""

    def __init__(self, model: Model, known: Mapping[str, float] | None, time: float | None) -> None:
        self.model, self.known = model, Parameters(known)
        self.names = [name for name in varied_names(model) if name not in self.known]
        if not self.names:
            raise InputError("No parameter is left to find. Give a model of runs at several parameters.")
        self.time, self.flow = chosen_time(model, time), model_flow(model)
        self.low, high = np.array([model.space.ranges[name] for name in self.names]).T
        self.span = high - self.low
        columns = [model.space.names.index(name) for name in self.names]
        self.samples = np.unique((model.space.samples[:, columns] - self.low) / self.span, axis=0)
        run = self.run(self.samples[0], [self.time])
        self._triangles = topology(run.triangles).outward(run.positions[0])
        self._contours: dict[bytes, Contour] = {}

    def parameters(self, point: Array) -> Parameters:
        sought = dict(zip(self.names, self.low + self.span * point, strict=True))
        return self.model.space.complete({**sought, **self.known})

    def run(self, point: Array, times: ArrayLike) -> Prediction:
        return probe(self.model, self.parameters(point), times)

    def contour(self, point: Array) -> Contour:
        if (key := point.tobytes()) not in self._contours:
            self._contours[key] = self.section(self.run(point, [self.time]))
        return self._contours[key]

    def section(self, run: Run) -> Contour:
        """Of a prediction's first snapshot, in units of ℓ."""
        return Contour.of(run.positions[0] / self.model.length, self._triangles, self.flow.axes)
