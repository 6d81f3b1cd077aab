"""Parameters from a table with a row for each run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.finding import words
from capsule_viewer.io.table import BRACKETS, TABLE_SUFFIXES, Table, name_key, read_table
from capsule_viewer.membrane.parameters import Parameters

TABLE_NAME = re.compile(r"param|design|doe|cases|runs|sweep|samples", re.IGNORECASE)
LARGEST_BYTES = 2**22
RUN_HEADING = re.compile(rf"({'|'.join(words.COUNTERS)}|index|name|folder)(id|index|number|no|nr)?\W?")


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
    (column, rows), *rivals = _run_columns(table, runs)
    for other in (other for other, own in rivals if own != rows):
        raise InputError(
            f"{path} may number the runs by {table.names[column]} or {table.names[other]}. Remove one."
        )
    columns = [
        c for c in table.number_columns if c != column and not RUN_HEADING.fullmatch(name_key(table.names[c]))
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
        rows = _run_columns(read_table(path), runs)[0][1]
    except InputError:
        return False
    return 2 * sum(map(bool, rows)) >= len(runs)


def _run_columns(table: Table, runs: Sequence[str]) -> list[tuple[int, list[list[int]]]]:
    """The columns that name the runs best, each with the rows of each run."""
    spellings = [_spellings(run) for run in runs]
    common = set.intersection(*spellings) if len(runs) > 1 else set()
    found: dict[tuple[int, bool, bool], list[tuple[int, list[list[int]]]]] = defaultdict(list)
    for column, heading in enumerate(map(name_key, table.names)):
        if (worded := column not in table.number_columns) or RUN_HEADING.fullmatch(heading):
            cells = [_plain(cell) for cell in table.text(column)]
            rows = [
                [row for row, cell in enumerate(cells) if cell in own and cell not in common]
                for own in spellings
            ]
            is_theirs = any(
                word in heading for word in re.findall(r"[a-z]{3,}", runs[0].lower())
            )  # case, for case_01
            found[sum(map(bool, rows)), worded, is_theirs].append((column, rows))
    return found[max(found)] if found else [(-1, [[] for _ in runs])]


def _spellings(run: str) -> set[str]:
    path = PurePosixPath(run.partition("*")[0].rstrip("_-. "))
    return {
        _plain(each) for each in (run, str(path), *path.parts, path.stem, *re.findall(r"\d+", str(path))[-1:])
    }


def _plain(text: str) -> str:
    whole = re.fullmatch(r"0*(\d+)([.,]0*)?", text)
    return whole[1] if whole else name_key(text.replace("\\", "/").removeprefix("./").rstrip("/."))
