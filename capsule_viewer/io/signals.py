"""Channels against time, from a table or an NPY file."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.io.table import TABLE_SUFFIXES, name_key, read_table
from capsule_viewer.modal.snapshots import checked_data

SIGNAL_SUFFIXES = (*TABLE_SUFFIXES, ".npy")
TIME_NAME = r"(t|times?|timestamp)[/,]?([mμun]?s|sec(onds)?|min|h)?|seconds"
FEW_ROWS = 20  # with fewer, a channel may rise about evenly by chance, so a clock must do so more nearly


class Signals(NamedTuple):
    data: NDArray[Any]
    times: Array
    notes: tuple[str, ...]


def read_signals(path: Path, dt: float | None = None, time_column: str | None = None) -> Signals:
    """One row for each snapshot. The times are `dt` apart if it is given, else those of the time column.

    That is the column so named, else the first if it rises evenly, or the second if both do.
    Row numbers are never a channel.
    """
    values, clock, notes = (
        _read_array(path) if path.suffix.lower() == ".npy" else _read_table(path, time_column, dt is None)
    )
    try:
        values = checked_data(values)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    leading = takewhile(lambda n: n == clock or _counts(values[:, n]), range(min(values.shape[1], 2)))
    counters = [n for n in leading if n != clock][::-1]
    for n in counters[::-1]:
        use = "times" if clock is None and dt is None and n == counters[0] else "row numbers"
        notes.append(f"Column {n + 1} rises in even steps, so it is taken as {use}, not as a channel.")
    clocks = counters if clock is None else [clock, *counters]
    if len(clocks) == values.shape[1]:
        raise InputError(f"{path} has no column of numbers but its times. Give one for each channel.")
    if not clocks and dt is None:
        notes.append("No column holds times, so time counts snapshots. Give --dt or --time-column for units.")
    step = 1.0 if dt is None else positive_number("dt", dt)
    times = values[:, clocks[0]].real if clocks and dt is None else step * np.arange(len(values))
    return Signals(np.delete(values, clocks, axis=1), times, tuple(notes))


def _read_table(path: Path, time_column: str | None, timed: bool) -> tuple[Array, int | None, list[str]]:
    table = read_table(path)
    named = [n for n, name in enumerate(table.names) if re.fullmatch(TIME_NAME, name_key(name))]
    named.sort(key=lambda n: n not in table.number_columns)
    clock = table.find(time_column) if time_column else next(iter(named), None)
    if time_column and clock not in table.number_columns:
        raise InputError(f"{path} has no column of numbers named {time_column!r}. Give one of its headings.")
    if timed and clock is not None and clock not in table.number_columns:
        raise InputError(
            f"{path}, line {table.lines[0]}: the time is {table.text(clock)[0][:40]!r}. "
            "Write the times as plain numbers, or give their step with --dt."
        )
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
    """Whether it keeps within half a step of a rising line, as a clock does even when it is rounded."""
    line, step = np.linspace(column.real[0], column.real[-1], len(column), retstep=True)
    return bool(np.abs(column - line).max() < step / 2 * min(1, len(column) / FEW_ROWS))
