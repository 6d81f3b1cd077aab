"""The numbers that a written series carries, so that it opens again as the same run."""

from collections.abc import Mapping

import numpy as np

from capsule_viewer.membrane.channel import AXES, SECTIONS, Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run

PARAMETER, CHANNEL, FORECAST, LENGTH = "parameter:", "channel:", "forecast_after", "reference_length"
NEVER = float(np.finfo(float).max)
LENGTH_ORIGIN = "as saved with the series"


def labels_for(run: Run, channel: Channel | None, length: float | None) -> dict[str, float]:
    labels = {PARAMETER + name: value for name, value in run.parameters.items()}
    labels[FORECAST] = min(run.forecast_after, NEVER)
    if channel:
        numbers = channel.settings | {
            "section": SECTIONS.index(channel.section),
            "axis": AXES.index(channel.axis),
        }
        numbers |= dict(zip(AXES, channel.centre, strict=True))
        labels |= {CHANNEL + name: value for name, value in numbers.items() if name != "centre"}
    if length and not (channel and channel.half_width == length):
        labels[LENGTH] = length
    return labels


def is_ours(labels: Mapping[str, float]) -> bool:
    return FORECAST in labels


def parameters_in(labels: Mapping[str, float]) -> Parameters:
    return Parameters(_under(PARAMETER, labels))


def forecast_in(labels: Mapping[str, float]) -> float:
    return time if (time := labels.get(FORECAST, NEVER)) < NEVER else np.inf


def channel_in(labels: Mapping[str, float]) -> Channel | None:
    if not (numbers := _under(CHANNEL, labels)):
        return None
    section, axis = SECTIONS[int(numbers["section"])], AXES[int(numbers["axis"])]
    return Channel(
        numbers["half_width"], numbers.get("half_height"), section, axis, tuple(numbers[a] for a in AXES)
    )


def _under(prefix: str, labels: Mapping[str, float]) -> dict[str, float]:
    return {name.removeprefix(prefix): value for name, value in labels.items() if name.startswith(prefix)}
