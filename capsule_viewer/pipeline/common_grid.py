"""Putting runs of unequal length or step on one grid of times."""

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.record import Record
from capsule_viewer.membrane.run import check_run_size
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import resample, same_times, slack, typical_step


def common_times(study: Study) -> tuple[Array, tuple[str, ...]]:
    """The runs' times if they share them, else an even grid; and what the user must be told of it."""
    first = study.sources[0]
    for source in study.sources:
        if len(source.times) < 2:
            raise InputError(f"{source.name} has one snapshot. A fit needs two or more: leave it out.")
        if abs(source.times[0] - first.times[0]) > slack(first.times):
            raise InputError(
                f"{source.name} starts at t = {source.times[0]:g}, but {first.name} at t = "
                f"{first.times[0]:g}. Displacements count from the first snapshot: start all runs together."
            )
    if all(same_times(first.times, source.times) for source in study.sources):
        return first.times, ()
    start, end = first.times[0], max(source.times[-1] for source in study.sources)
    steps = round((end - start) / min(typical_step(source.times) for source in study.sources))
    check_run_size("The runs on one grid of times", steps, first.vertices)
    grid = np.linspace(start, end, steps + 1)
    notes = [
        f"The runs have different times, and are put on one grid of step {grid[1] - start:g} to t = {end:g}."
    ]
    notes += [
        f"{source.name} ends at t = {source.times[-1]:g}. Its own dynamics extend it, "
        "and errors leave that part out."
        for source in study.sources
        if source.times[-1] < end - slack(grid)
    ]
    return grid, tuple(notes)


def on_grid(record: Record, errors: Array, grid: Array) -> tuple[Array, Array]:
    """The record's coordinates on the grid, and a bound on their errors, which is NaN past its end."""
    if same_times(grid, record.times):
        return record.coordinates, errors
    coordinates, shifts = record.continued(grid)
    coordinates += record.unit * shifts @ record.translations.T
    lost = row_norms(resample(grid, coordinates, record.times) - record.coordinates)
    return coordinates, np.where(grid > record.times[-1] + slack(grid), np.nan, (errors + lost).max())
