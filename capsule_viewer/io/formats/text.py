"""Text files, told apart by their first lines: Tecplot, COMSOL, Basilisk's rows, or a table."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats import comsol, tecplot
from capsule_viewer.io.formats.shot import NUMBER, Hints, NeedsMesh, Shot, single, time_in_title, whole
from capsule_viewer.io.formats.tabular import table_shots
from capsule_viewer.io.table import read_table
from capsule_viewer.membrane.cleaning.raw import RawMesh, blocks_of
from capsule_viewer.membrane.cleaning.recipe import NotAMesh

HEAD_BYTES = 4096
ROW_OF_POINTS = re.compile(rf"{NUMBER}(,{NUMBER} {NUMBER} {NUMBER}){{3}},".encode())
ROW_OF_TRIANGLES = re.compile(rf"{NUMBER}(,\d+ \d+ \d+ {NUMBER}){{3}},".encode())


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES).removeprefix(b"\xef\xbb\xbf")


def read(path: Path, hints: Hints) -> list[Shot]:
    head = head_of(path)
    if tecplot.SIGNATURE.search(head):
        return tecplot.read(path, hints)
    if comsol.SIGNATURE.search(head):
        return comsol.read_text(path, hints)
    if ROW_OF_TRIANGLES.match(head):
        with path.open("rb") as file:
            triangles = _row(file.readline()).reshape(-1, 4)[:, :3]
        return single(RawMesh(np.empty((0, 3)), blocks_of(("polygon", triangles))))
    if ROW_OF_POINTS.match(head):
        if not hints.mesh:
            raise NeedsMesh(path)
        rows = [row for row in whole(path).splitlines() if row.strip()]
        return [Shot(partial(_points, row, hints.mesh), float(row.partition(b",")[0])) for row in rows]
    try:
        table = read_table(path)
    except InputError as error:
        raise NotAMesh(str(error)) from error
    return table_shots(path, table, time_in_title(head.decode("latin-1")), hints)


def _row(row: bytes) -> Array:
    return np.array(row.replace(b",", b" ").split()[1:], float)


def _points(row: bytes, mesh: RawMesh) -> RawMesh:
    return RawMesh(_row(row).reshape(-1, 3), mesh.blocks)
