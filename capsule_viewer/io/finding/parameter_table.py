"""Parameters from a table with a row for each run."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.finding import words
from capsule_viewer.io.table import BRACKETS, TABLE_SUFFIXES, Table, name_key, read_table
from capsule_viewer.membrane.parameters import Parameters

TABLE_NAME = re.compile(r"param|design|doe|cases|runs|sweep|samples", re.IGNORECASE)
LARGEST_BYTES = 2**22
RUN_HEADINGS = {*words.COUNTERS, "index", "name", "folder", "runid", "caseid", "runnumber"}


def table_among(files: Sequence[Path], runs: Sequence[str], needed: bool) -> Path | None:
    """The table that names the runs. Unless one is `needed`, its name must say that it holds parameters."""
    tables = [f for f in files if f.suffix.lower() in TABLE_SUFFIXES and f.stat().st_size < LARGEST_BYTES]
    named = [file for file in tables if TABLE_NAME.search(file.stem)]
    for candidates in (named, tables if needed else []):
        if len(fitting := [file for file in candidates if _names_runs(file, runs)]) > 1:
            raise InputError(
                f"Both {fitting[0]} and {fitting[1]} list the runs. Choose one with --parameter-table."
            )
        if fitting:
            return fitting[0]
    return next((file for file in named if needed and file.suffix.lower() in (".csv", ".xlsx")), None)


def parameters_from(path: Path, runs: Sequence[str]) -> list[Parameters | None]:
    """None for a run that has no row."""
    table = read_table(path)
    column, rows = _run_column(table, runs)
    columns = [
        c for c in table.number_columns if c != column and name_key(table.names[c]) not in RUN_HEADINGS
    ]
    columns = [c for c in columns if table.names[c]]
    names = [BRACKETS.sub("", table.names[each]) for each in columns]
    if not any(rows):
        raise InputError(f"{path} has no column that names the runs, such as {runs[0]}. Add one.")
    if not names or len(set(names)) < len(names):
        raise InputError(
            f"{path} does not name each column of numbers once. Add a row of the parameters' names."
        )
    for run, own in zip(runs, rows, strict=True):
        if len(own) > 1:
            raise InputError(
                f"{path} lists {run} on lines {table.lines[own[0]]} and {table.lines[own[1]]}. Keep one."
            )
    values = iter(table.with_rows([own[0] for own in rows if own]).numbers(columns).tolist())
    return [Parameters(dict(zip(names, next(values), strict=True))) if own else None for own in rows]


def _names_runs(path: Path, runs: Sequence[str]) -> bool:
    try:
        rows = _run_column(read_table(path), runs)[1]
    except InputError:
        return False
    return 2 * sum(map(bool, rows)) >= len(runs)


def _run_column(table: Table, runs: Sequence[str]) -> tuple[int, list[list[int]]]:
    """The column that names most runs, and each run's rows."""
    spellings = [_spellings(run) for run in runs]
    common = set.intersection(*spellings) if len(runs) > 1 else set()
    best: tuple[int, list[list[int]]] = (-1, [[] for _ in runs])
    for column, heading in enumerate(table.names):
        if column not in table.number_columns or name_key(heading) in RUN_HEADINGS:
            cells = [_plain(cell) for cell in table.text(column)]
            rows = [
                [row for row, cell in enumerate(cells) if cell in own and cell not in common]
                for own in spellings
            ]
            best = max(best, (column, rows), key=lambda found: sum(map(bool, found[1])))
    return best


def _spellings(run: str) -> set[str]:
    path = PurePosixPath(run.partition("*")[0].rstrip("_-. "))
    return {
        _plain(each) for each in (run, str(path), *path.parts, path.stem, *re.findall(r"\d+", str(path))[-1:])
    }


def _plain(text: str) -> str:
    whole = re.fullmatch(r"0*(\d+)([.,]0*)?", text)
    return whole[1] if whole else name_key(text.replace("\\", "/").removeprefix("./").rstrip("/."))
