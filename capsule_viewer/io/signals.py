"""Channels against time, from a table or an NPY file."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.io.table import TABLE_SUFFIXES, read_table
from capsule_viewer.modal.snapshots import checked_data

SIGNAL_SUFFIXES = (*TABLE_SUFFIXES, ".npy")
TIME_NAMES = ("t", "time", "times", "timestamp", "seconds")
COUNTING = 0.1  # a column whose steps differ by less than this share is a clock or a row number


class Signals(NamedTuple):
    data: NDArray[Any]
    times: Array
    notes: tuple[str, ...]


def read_signals(path: Path, dt: float | None = None, time_column: str | None = None) -> Signals:
    """One row for each snapshot. The times are `dt` apart if it is given, else those of the time column.

    That is the column so named, else the first if it rises in even steps. Row numbers are never a channel.
    """
    values, clock, notes = (
        _read_array(path) if path.suffix.lower() == ".npy" else _read_table(path, time_column)
    )
    try:
        values = checked_data(values)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    counters = [0] if clock != 0 and _counts(values[:, 0]) else []
    if counters:
        use = "times" if clock is None and dt is None else "row numbers"
        notes.append(f"The first column rises in even steps, so it is taken as {use}, not as a channel.")
    clocks = counters if clock is None else [clock, *counters]
    if len(clocks) == values.shape[1]:
        raise InputError(f"{path} has no column of numbers but its times. Give one for each channel.")
    if not clocks and dt is None:
        notes.append("No column holds times, so time counts snapshots. Give --dt or --time-column for units.")
    step = 1.0 if dt is None else positive_number("dt", dt)
    times = values[:, clocks[0]].real if clocks and dt is None else step * np.arange(len(values))
    return Signals(np.delete(values, clocks, axis=1), times, tuple(notes))


def _read_table(path: Path, time_column: str | None) -> tuple[Array, int | None, list[str]]:
    table = read_table(path)
    clock = table.find(*([time_column] if time_column else TIME_NAMES))
    if time_column and clock not in table.number_columns:
        raise InputError(f"{path} has no column of numbers named {time_column!r}. Give one of its headings.")
    words = [name or str(n + 1) for n, name in enumerate(table.names) if n not in table.number_columns]
    notes = [f"Columns that are not of numbers were left out: {', '.join(words)}."] if words else []
    values, index = (
        table.numbers(),
        table.number_columns.index(clock) if clock in table.number_columns else None,
    )
    for row in np.flatnonzero(np.diff(values[:, index]) <= 0)[:1] if index is not None else ():
        raise InputError(
            f"{path}, line {table.lines[row + 1]}: the time does not rise. Sort the rows and drop repeats."
        )
    return values, index, notes


def _read_array(path: Path) -> tuple[NDArray[Any], None, list[str]]:
    try:
        values = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise InputError(f"{path} is not a whole NPY array of numbers. Write it with numpy.save.") from error
    return values.reshape(len(values), -1) if values.ndim and values.size else values, None, []


def _counts(column: NDArray[Any]) -> bool:
    steps = np.diff(column.real)
    return bool(not column.imag.any() and np.ptp(steps) < COUNTING * steps.mean())
