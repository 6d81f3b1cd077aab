"""Text files, told apart by their first lines: Tecplot, COMSOL, Basilisk's rows, or a table."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats import comsol, tecplot
from capsule_viewer.io.formats.arrangement import elements_only, is_elements
from capsule_viewer.io.formats.arrays import shots_of
from capsule_viewer.io.formats.roles import quantity_in
from capsule_viewer.io.formats.shot import NUMBER, Hints, NeedsMesh, Shot, single, time_in_title, whole
from capsule_viewer.io.table import Table, name_key, read_table
from capsule_viewer.membrane.cleaning.raw import RawMesh, blocks_of
from capsule_viewer.membrane.cleaning.recipe import NotAMesh

HEAD_BYTES = 4096
ROW_OF_POINTS = re.compile(rf"{NUMBER}(,{NUMBER} {NUMBER} {NUMBER}){{3}},".encode())
ROW_OF_TRIANGLES = re.compile(rf"{NUMBER}(,\d+ \d+ \d+ {NUMBER}){{3}},".encode())
ROW_NUMBER = re.compile(r"id|(vertex|node|point)(id|index|number|label)?")
AXIS_NAMES = ("{}", "pos{}", "position{}", "{}pos", "coord{}", "{}coord")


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
    return _table_shots(path, table, time_in_title(head.decode("latin-1")), hints)


def _row(row: bytes) -> Array:
    return np.array(row.replace(b",", b" ").split()[1:], float)


def _points(row: bytes, mesh: RawMesh) -> RawMesh:
    return RawMesh(_row(row).reshape(-1, 3), mesh.blocks)


def _table_shots(path: Path, table: Table, time: float | None, hints: Hints) -> list[Shot]:
    """A row for each point, perhaps at several times; a row for each triangle; or a matrix of snapshots."""
    if len(table.number_columns) < 3 or len(table) < 3:
        raise NotAMesh(
            f"{path} is text in no layout that is known: neither Tecplot nor a table of points. "
            "Write it as one row of x, y and z for each vertex, with its mesh beside it."
        )
    clock = table.find("t", "time")
    if clock is not None and not all(
        table.with_rows([-1]).text(column)[0] for column in table.number_columns
    ):
        table = table.with_rows(range(len(table) - 1))  # the solver is still writing it
    values, names = table.numbers(), [table.names[column] for column in table.number_columns]
    found = [
        table.find(*(form.format(axis) for form in AXIS_NAMES), f"points:{n}") for n, axis in enumerate("xyz")
    ]
    axes = [table.number_columns.index(column) for column in found if column in table.number_columns]
    counted = values.shape[1] > 3 and values[0, 0] in (0, 1) and bool((np.diff(values[:, 0]) == 1).all())
    if len(axes) < 3 and is_elements(values[:, counted:]):
        return single(elements_only(values[:, counted:]))
    if len(axes) < 3 and values.shape[1] > 12:
        return shots_of(path, {quantity_in(path): values}, {}, hints)
    clock = table.number_columns.index(clock) if clock in table.number_columns else None
    identity = next((n for n, name in enumerate(names) if ROW_NUMBER.fullmatch(name_key(name))), None)
    if len(axes) < 3:
        axes = [n for n in range(int(counted), len(names)) if n not in (clock, identity)][:3]
    others = {name: n for n, name in enumerate(names) if name and n not in (*axes, clock, identity)}
    quantity = "xyz" if None not in found else quantity_in(path)

    def load(rows: Array) -> RawMesh:
        rows = rows if identity is None else rows[rows[:, identity].argsort(kind="stable")]
        arrays = {name: rows[:, n] for name, n in others.items()}
        return shots_of(path, {quantity: rows[:, axes]} | arrays, {}, hints)[0].load()

    snapshots = [(time, values)] if clock is None else _snapshots(values, values[:, clock])
    first = load(snapshots[0][1])
    later = [Shot(partial(load, rows), instant) for instant, rows in snapshots[1:]]
    return [Shot(lambda: first, snapshots[0][0]), *later]


def _snapshots(values: Array, times: Array) -> list[tuple[float | None, Array]]:
    """The rows go snapshot by snapshot, perhaps with some written again; or vertex by vertex."""
    in_blocks = 4 * np.count_nonzero(np.diff(times)) < len(times)
    order = np.arange(len(times)) if in_blocks else times.argsort(kind="stable")
    blocks = np.split(order, np.flatnonzero(np.diff(times[order])) + 1)
    return [(float(times[rows[0]]), values[rows]) for rows in blocks]
