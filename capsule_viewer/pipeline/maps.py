"""Maps of a measure over the parameters, from a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.measures import MEASURES, TURNING, assumptions, measured
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.parameter_map import ParameterMap, mapped
from capsule_viewer.pipeline.probing import chosen_time, few_times, model_flow, times_around, varied_names

POINTS, POINTS_FOR_WHOLE_RUNS = 15, 9


def measure_map(
    model: Model,
    name: str,
    time: float | None = None,
    *,
    over: Sequence[str] | None = None,
    at: Mapping[str, float] | None = None,
    points: int | None = None,
    plane: str | None = None,
    flow_speed: float = 1.0,
    progress: Progress = silent,
    **material: Any,
) -> ParameterMap:
    """A measure at `time`, by default the last, over one or two parameters with the others `at` values.

    The remaining arguments are those of `measure`.
    """
    if name not in MEASURES:
        raise InputError(f"There is no measure {name!r}. Choose from {', '.join(MEASURES)}.")
    varied_names(model)
    law, flow, time = Material.given(**material), model_flow(model, plane), chosen_time(model, time)
    whole = name in TURNING or MEASURES[name].overall
    times, frame = times_around(model, time)
    if whole:  # turning is followed from each snapshot to the next
        times = model.times_until(time) if name in TURNING else few_times(model)
        frame = -1
    reasons = set()

    def value(parameters: Parameters) -> float:
        measures = measured(model.predict(parameters, times), law, flow, flow_speed)
        reasons.add(measures.absent.get(name, ""))
        return measures.at(name, frame)

    label = MEASURES[name].title + ("" if MEASURES[name].overall else f" at t = {time:g}")
    points = (POINTS_FOR_WHOLE_RUNS if whole else POINTS) if points is None else points
    result = mapped(model, label, value, over, at, points, progress)
    if np.isnan(result.values).all():
        raise InputError(f"The model has no {name} at any parameters. {' '.join(sorted(reasons))}")
    return replace(result, assumptions=assumptions(law, flow, flow_speed))
