"""Outlines of capsules, as ImageJ, napari or a spreadsheet saves them."""

import re
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.table import TABLE_SUFFIXES, Table, name_key, read_table

UNIT = r"(coord(inate)?s?|pos(ition)?)?[/,]?(px|pixels?|[uμmn]?m|microns?|l)?"
COORDINATES = (rf"x{UNIT}|axis1|col(umn)?", rf"y{UNIT}|axis0|row")


def load_outline(path: PathLike) -> Array:
    """The points (P, 2) in a table's columns X and Y, or in its only two, in the file's own unit."""
    table = read_table(path)
    for name in ("slice", "frame"):
        if (column := table.find(name)) is not None and len(set(table.text(column))) > 1:
            raise InputError(
                f"{table.source} has points of several {name}s. Save each outline in its own file."
            )
    return table.numbers(_named_columns(table) or _only_columns(table))


def outline_files(folder: PathLike) -> list[Path]:
    """The tables in a folder, with the numbers in their names in order."""
    files = [
        file
        for file in Path(folder).expanduser().iterdir()
        if file.suffix.lower() in TABLE_SUFFIXES and not file.name.startswith((".", "~$"))
    ]
    if not files:
        raise InputError(f"{folder} holds no outline. Give a folder of {', '.join(TABLE_SUFFIXES)} files.")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name))


def _named_columns(table: Table) -> list[int]:
    keys = [name_key(name) for name in table.names]
    xs, ys = ([i for i, key in enumerate(keys) if re.fullmatch(pattern, key)] for pattern in COORDINATES)
    if len(xs) > 1 and len(ys) > 1:
        raise InputError(f"{table.source} has several columns X and Y. Keep one pair in each file.")
    return [xs[0], ys[0]] if xs and ys else []


def _only_columns(table: Table) -> list[int]:
    columns = list(table.number_columns)
    if len(columns) > 1 and len(table) > 2 and (np.diff(table.numbers(columns[:1])[:, 0]) == 1).all():
        del columns[0]  # it numbers the rows
    if len(columns) != 2:
        raise InputError(
            f"{table.source} does not show which columns are the coordinates. Head them X and Y, "
            "with X along the flow."
        )
    return columns
