"""Putting runs of unequal start, length or step on one grid of times."""

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.record import Record
from capsule_viewer.membrane.run import check_run_size
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import resample, same_times, slack, typical_step


def common_times(study: Study) -> tuple[Array, tuple[str, ...]]:
    """The runs' times if they share them, else an even grid; and what the user must be told of it."""
    for source in study.sources:
        if len(source.times) < 2:
            raise InputError(f"{source.name} has one snapshot. A fit needs two or more: leave it out.")
    first = min(study.sources, key=lambda source: source.times[0])
    start, notes = first.times[0], []
    if any(source.times[0] - start > slack(first.times) for source in study.sources):
        notes.append(
            "The runs start at different times. They are matched by the time since each one's start."
        )
    clocks = [started_at(source.times, start) for source in study.sources]
    if all(same_times(first.times, times) for times in clocks):
        return first.times, tuple(notes)
    end = max(times[-1] for times in clocks)
    steps = round((end - start) / min(map(typical_step, clocks)))
    check_run_size("The runs on one grid of times", steps, first.vertices)
    grid = np.linspace(start, end, steps + 1)
    notes.append(
        f"The runs have different times, and are put on one grid of step {grid[1] - start:g} to t = {end:g}."
    )
    return grid, (*notes, *extension_notes(study, grid))


def extension_notes(study: Study, grid: Array) -> list[str]:
    return [
        f"{source.name} ends at t = {source.times[-1]:g}. Its own dynamics extend it, "
        "and errors leave that part out."
        for source in study.sources
        if np.ptp(source.times) < np.ptp(grid) - slack(grid)
    ]


def cut_notes(study: Study, grid: Array) -> list[str]:
    return [
        f"{source.name} lasts longer than the model, which keeps it up to "
        f"t = {source.times[0] + np.ptp(grid):g}. To use all of it, fit the whole study again."
        for source in study.sources
        if np.ptp(source.times) > np.ptp(grid) + slack(grid)
    ]


def started_at(times: Array, start: float) -> Array:
    return times + (start - times[0])


def on_grid(record: Record, errors: Array, grid: Array) -> tuple[Array, Array]:
    """The record's coordinates on the grid, and a bound on their errors, which is NaN past its end."""
    if same_times(grid, record.times):
        return record.coordinates, errors
    coordinates = record.at(grid.clip(max=record.times[-1]))
    if (later := grid > record.times[-1] + slack(grid)).any():
        changes, shifts = record.changes(grid[later])
        coordinates[later] += changes + record.unit * shifts @ record.translations.T
    kept = record.times <= grid[-1] + slack(grid)
    lost = row_norms(resample(grid, coordinates, record.times[kept]) - record.coordinates[kept])
    return coordinates, np.where(later, np.nan, (errors[kept] + lost).max())
