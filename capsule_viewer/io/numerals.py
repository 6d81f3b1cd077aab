"""Numbers as people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable

from capsule_viewer.base.errors import InputError

GAPS = " '\u00a0\u202f"
NUMBER = re.compile(
    rf"[-+−]?((\d+|\d{{1,3}}([.,][0-9]{{3}})+|\d{{1,3}}([{GAPS}]\d{{3}})+(?=,))([.,]\d+|\.)?|[.,]\d+)"
    r"([ed][-+−]?\d+)?|[-+]?(nan|inf|infinity)",
    re.IGNORECASE,
)
GROUPED = {mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([^\d{mark}]\d+)?") for mark in ".,"}
PLAIN = str.maketrans("−dD,", "-ee.", GAPS)


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def decimal_mark(source: str, cells: Iterable[tuple[int, str]], separator: str | None) -> str:
    """Point or comma, from those of the (line, text) `cells` that can be read one way only."""
    doubtful, points = None, False
    for line, cell in cells:
        if "," in cell and is_number(cell):
            if not GROUPED[","].fullmatch(cell):
                return ","
            doubtful = doubtful or (line, cell)
        points = points or ("." in cell and is_number(cell))
    if doubtful is None or points:
        return "."
    if separator == ";":
        return ","
    raise InputError(
        f"{source}, line {doubtful[0]}: the comma in {doubtful[1]!r} may mark decimals or thousands. "
        "Save the table with decimal points and no marks of thousands."
    )


def number_in(cell: str, decimal: str) -> float:
    """NaN if `cell` is not a number with that decimal mark."""
    thousands = "," if decimal == "." else "."
    if not is_number(cell) or (thousands in cell and not GROUPED[thousands].fullmatch(cell)):
        return math.nan
    plain = cell.replace(thousands, "").translate(PLAIN)
    return float(plain) if plain.count(".") < 2 else math.nan
