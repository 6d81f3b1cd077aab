"""Cheap looks at a model, for searches and maps that need many."""

import warnings
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import ExtrapolationWarning, InputError, finite_number
from capsule_viewer.membrane.flow import Flow, flow_of
from capsule_viewer.membrane.timing import typical_step
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.prediction import Prediction
from capsule_viewer.pipeline.space import varying

FEW_TIMES = 64


def varied_names(model: Model) -> list[str]:
    if not isinstance(model, Model):
        raise InputError(f"model is a {type(model).__name__}. Give what cv.fit or cv.load_model returns.")
    return [
        name for name, varies in zip(model.space.names, varying(model.space.samples), strict=True) if varies
    ]


def probe(model: Model, parameters: Mapping[str, float], times: ArrayLike) -> Prediction:
    """A prediction with no warning outside the samples, since the caller judges where it ends up."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ExtrapolationWarning)
        return model.predict(parameters, times)


def few_times(model: Model) -> Array:
    return model.times[:: -(1 + len(model.times) // FEW_TIMES)][::-1]


def model_flow(model: Model, plane: str | None = None) -> Flow:
    return flow_of(model.predict(model.space.central(), few_times(model)), model.channel, plane)


def chosen_time(model: Model, time: float | None) -> float:
    return float(model.times[-1]) if time is None else finite_number("time", time)


def times_around(model: Model, time: float) -> tuple[Array, int]:
    """The fewest times that give a strain and a velocity at `time`, and its index among them."""
    start, step = model.times[0], typical_step(model.times)
    near = time + step * np.arange(-2, 3)
    near = near[(near > start + step / 2) & (near <= max(time, model.times[-1]))]
    times = np.union1d([start, time], near[np.argsort(np.abs(near - time))[:3]])
    return times, int(times.searchsorted(time))
