"""The times of a prediction that ends at a time of the user's choice."""

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.membrane.run import check_run_size
from capsule_viewer.membrane.timing import SAME_TIME, slack, typical_step


def times_until(known: Array, end: float, vertices: int) -> Array:
    """The `known` times up to `end`, going on at the same step where it is later."""
    step = typical_step(known)
    check_start(known, finite_number("The end time", end))
    check_run_size(f"Up to t = {end:g}", (end - known[0]) / step, vertices)
    later = known[-1] + step * np.arange(1, int((end - known[-1]) / step + SAME_TIME) + 1)
    times = np.concatenate([known[known <= end + slack(known)], later])
    return times if end - times[-1] <= slack(known) else np.append(times, end)


def check_start(known: Array, time: float) -> None:
    if time < known[0] - slack(known):
        raise InputError(f"t = {time:g} is before the first snapshot. Ask for t ≥ {known[0]:g}.")
