"""Tables as people save them: CSV, TSV, text in columns and xlsx. And CSV for them to open."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.io.numerals import decimal_mark, is_number, number_in
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.io.table_rows import Rows, read_rows, split, spread

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm")
UNIT = re.compile(r"|[(\[].*[)\]]|[mµμunk]?(s|m|Pa|N)(/[mµμu]?[sm])?|sec|px|pixels?|rad|deg|units?|[-–%]")
BRACKETS = re.compile(r"\s*[(\[].*[)\]]")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
MAX_PREAMBLE = 200


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers or of text. `names` are empty where the file has no header."""

    source: str
    names: tuple[str, ...]
    number_columns: tuple[int, ...]
    _places: tuple[int, ...]  # of the columns in the file, which may have empty ones
    _rows: Rows

    def __len__(self) -> int:
        return len(self._rows.texts)

    @property
    def lines(self) -> list[int]:
        """Each row's line in the file, for messages."""
        return self._rows.lines

    @property
    def comments(self) -> list[str]:
        return list(self._rows.comments.values())

    def find(self, *names: str) -> int | None:
        """The column with the first of `names` that is there, whatever its case, spacing and (unit)."""
        keys = [name_key(name) for name in self.names]
        return next((keys.index(name_key(name)) for name in names if name_key(name) in keys), None)

    def with_rows(self, rows: Sequence[int]) -> "Table":
        texts, lines = [self._rows.texts[row] for row in rows], [self.lines[row] for row in rows]
        return replace(self, _rows=replace(self._rows, texts=texts, lines=lines))

    def text(self, column: int) -> list[str]:
        return [_cell(self._rows.cells(row), self._places[column]) for row in range(len(self))]

    def numbers(self, columns: Sequence[int] | None = None) -> Array:
        """(rows, columns), by default of all `number_columns`. A cell with no finite number is refused."""
        columns = self.number_columns if columns is None else columns
        values = self._parse([self._places[column] for column in columns])
        for row, index in np.argwhere(~np.isfinite(values))[:1]:
            cell = _cell(self._rows.cells(row), self._places[columns[index]])
            name = self.names[columns[index]] or columns[index] + 1
            fault = f"holds {cell[:40]!r}" if cell else "is empty"
            raise InputError(
                f"{self.source}, line {self.lines[row]}: column {name} {fault}. "
                "Give a finite number there, or remove the row."
            )
        return locked(values)

    def _parse(self, places: list[int]) -> Array:
        texts, separator = self._rows.texts, self._rows.separator
        with suppress(ValueError):  # plain numbers alone are read many times faster
            if separator == ";" and not any("." in text for text in texts):
                texts = [text.replace(",", ".") for text in texts]
            values = np.loadtxt(texts, delimiter=separator, comments=None, ndmin=2)
            return values if places == list(range(values.shape[1])) else values.take(places, axis=1)
        rows = [self._rows.cells(row) for row in range(len(self))]
        for line, row in zip(self.lines, rows, strict=True):
            if len(row) > self._places[-1] + 1:
                raise InputError(
                    f"{self.source}, line {line}: there are {len(row)} cells, but other rows have "
                    f"{self._places[-1] + 1}. Remove the extra cells, or put text in quotes."
                )
        cells = [(line, _cell(row, p)) for line, row in zip(self.lines, rows, strict=True) for p in places]
        decimal = decimal_mark(self.source, cells, separator)
        return np.array([number_in(cell, decimal) for _, cell in cells]).reshape(len(rows), len(places))


def read_table(path: PathLike) -> Table:
    """The table in a file, less titles, comments, a row of units, and empty rows and columns."""
    file = Path(path).expanduser()
    try:
        rows = read_rows(file)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}. Check the path.") from error
    sample = [cells for row in spread(len(rows.texts)) if any(map(is_number, cells := rows.cells(row)))]
    if not sample:
        raise InputError(f"{file} has no rows of numbers. Give a table with one row for each record.")
    width = sorted(map(len, sample))[len(sample) // 2]
    numeric = [p for p in range(width) if 2 * sum(is_number(_cell(row, p)) for row in sample) >= len(sample)]
    header, start = _header(rows, numeric, width)
    _check_not_decimals(file, rows, sample, header, start)
    rows = replace(rows, texts=rows.texts[start:], lines=rows.lines[start:])
    places = [p for p in range(max(width, len(header))) if any(_cell(row, p) for row in (header, *sample))]
    names = tuple(_cell(header, place) for place in places)
    numbers = set(numeric)
    return Table(
        str(file), names, tuple(i for i, p in enumerate(places) if p in numbers), tuple(places), rows
    )


def write_csv(path: PathLike, names: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a whole file or none. Numbers keep every digit, NaN is empty, and text is never a formula."""
    with (
        replacing(checked_target(path, ".csv")) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        body = rows.tolist() if isinstance(rows, np.ndarray) else rows
        csv.writer(file, lineterminator="\n").writerows(map(_written, row) for row in (names, *body))


def name_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", BRACKETS.sub("", unicodedata.normalize("NFKC", name))).casefold()


def _written(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(FORMULA_STARTS) else value
    return value if value == value else ""


def _cell(row: Sequence[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _header(rows: Rows, numeric: list[int], width: int) -> tuple[list[str], int]:
    """The names, and the first row of data."""
    above: list[list[str]] = []
    for row in range(min(len(rows.texts), MAX_PREAMBLE)):
        cells = rows.cells(row)
        if all(is_number(_cell(cells, place)) for place in numeric):
            break
        if not rows.separator:
            cells = _spaced_names(cells, width)
        elif 1 < len(cells) == rows.texts[row].count(rows.separator) == width - 1:
            cells = [*cells, ""]  # the last column has no name
        above.append(cells)
    wordy = [n for n, cells in enumerate(above) if len(cells) >= width and _is_header(cells, numeric)]
    if wordy:
        named = [n for n in wordy if not all(map(UNIT.fullmatch, above[n]))] or wordy
        start = wordy[-1] + 1
        while start < len(above) and all(map(UNIT.fullmatch, above[start])):
            start += 1
        return above[named[-1]], start
    start = next((n for n, cells in enumerate(above) if len(cells) == width), len(above))
    if start < len(above) and above[start][0].lower() in ("", "t", "time"):
        return above[start], start + 1  # the other columns are named by numbers
    comment = rows.comments.get(rows.lines[min(start, len(rows.lines) - 1)] - 1, "")
    ways = (split(comment, rows.separator), split(comment, ","), _spaced_names(split(comment, None), width))
    names = next((each for each in ways if len(each) == width), [])
    return (names if _is_header(names, numeric) else []), start


def _spaced_names(cells: list[str], width: int) -> list[str]:
    """Between spaces, x (m) is one name, and what leads the names, as ITEM: ATOMS does, is none."""
    names: list[str] = []
    for cell in cells:
        names[-1:] = [f"{names[-1]} {cell}"] if names and BRACKETS.fullmatch(cell) else [*names[-1:], cell]
    return cells if len(cells) <= width else names[-width:] if names[0].endswith(":") else names


def _is_header(cells: list[str], numeric: list[int]) -> bool:
    return not any(is_number(_cell(cells, place)) for place in numeric)


def _check_not_decimals(
    file: Path, rows: Rows, sample: list[list[str]], header: list[str], start: int
) -> None:
    """Under a heading of one cell, 1,5 may be one number or two."""
    pairs = all(len(row) <= 2 and re.fullmatch(r"-?\d+(E-?\d+)?", "".join(row)) for row in sample)
    if rows.separator == "," and pairs and start and not header and start < len(rows.texts):
        raise InputError(
            f"{file}, line {rows.lines[start]}: {rows.texts[start]!r} may be one number or two. "
            "Name both columns, or save the table with decimal points."
        )
