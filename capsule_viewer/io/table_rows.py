"""The rows of a text file or a workbook, before anything is known of their meaning."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.numerals import is_number

MAX_BYTES = {"text": 2**30, "workbook": 2**26}
SEPARATORS = ("\t", ";", ",", "|", None)  # None stands for spaces
COMMENTS = ("#", "%", "//")
FILLERS = ' \t,;|"\u00a0\x1a'
SAMPLE_ROWS = 24


@dataclass(frozen=True)
class Rows:
    """The `texts` that are not empty, with their `lines` in the file. `comments` are by line too."""

    texts: list[str]
    lines: list[int]
    separator: str | None
    comments: dict[int, str]

    def cells(self, row: int) -> list[str]:
        return split(self.texts[row], self.separator)


def read_rows(path: Path) -> Rows:
    kind = "workbook" if path.suffix.lower() in (".xlsx", ".xlsm") else "text"
    if path.stat().st_size > MAX_BYTES[kind]:
        raise InputError(f"{path} is larger than {MAX_BYTES[kind] // 2**20} MiB. Save it as .npy instead.")
    text = _sheet_text(path) if kind == "workbook" else path.read_text("utf-8-sig", "replace")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as “CSV UTF-8” or as .xlsx.")
    texts, lines, comments = [], [], {}
    for line, row in enumerate(text.split("\n"), 1):
        if (bare := row.lstrip()).startswith(COMMENTS) and not bare.startswith(("#N/A", "#DIV", "#VAL")):
            comments[line] = bare.lstrip("#%/ ")
        elif bare.strip(FILLERS):
            texts.append(row)
            lines.append(line)
    sample = [texts[row][:2000] for row in spread(len(texts))]
    return Rows(texts, lines, "\t" if kind == "workbook" else _separator(sample), comments)


def split(text: str, separator: str | None) -> list[str]:
    if '"' not in text:
        cells = text.split(separator)
    else:
        try:
            cells = next(csv.reader([text.rstrip()], delimiter=separator or " ", skipinitialspace=True))
        except csv.Error:
            cells = [text]
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def spread(count: int) -> range:
    """A few rows from all over a table, the last among them."""
    return range(count - 1, -1, -max(1, count // SAMPLE_ROWS))


def _separator(sample: Sequence[str]) -> str | None:
    """The one that leaves most digits in cells that are numbers."""

    def digits(separator: str | None) -> int:
        cells = (cell for text in sample for cell in split(text, separator) if is_number(cell))
        return sum(sum(map(str.isdigit, cell)) for cell in cells)

    used = [each for each in SEPARATORS if each is None or 2 * sum(each in t for t in sample) >= len(sample)]
    return max(used, key=digits)


def _sheet_text(path: Path) -> str:
    """The sheet with the most numbers, as lines of tab-separated cells."""
    from openpyxl import load_workbook

    with path.open("rb") as file:
        try:
            book = load_workbook(file, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some writers state a wrong size
            sheets = [[list(map(_cell_text, row)) for row in sheet.values] for sheet in book.worksheets]
        except Exception as error:  # openpyxl passes on whatever zipfile and XML raise
            raise InputError(f"{path} is damaged or not an .xlsx workbook. Save it again.") from error
    fullest = max(sheets, key=lambda rows: sum(is_number(c) for row in rows[:99] for c in row), default=[])
    return "\n".join("\t".join(row) for row in fullest)


def _cell_text(value: object) -> str:
    return "" if value is None else " ".join(str(value).replace('"', "'").split())
