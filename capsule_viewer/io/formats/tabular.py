"""Vertices, triangles or snapshots in a table."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.io.formats.arrangement import elements_only, is_elements, vertex_count
from capsule_viewer.io.formats.arrays import shots_of
from capsule_viewer.io.formats.roles import quantity_in
from capsule_viewer.io.formats.shot import Hints, Shot, single, time_in_title
from capsule_viewer.io.table import Table, name_key
from capsule_viewer.membrane.cleaning.elements import triangulated
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.cleaning.recipe import NotAMesh
from capsule_viewer.membrane.cleaning.topology import rim_edges
from capsule_viewer.membrane.run import centroids, mean_radius

ROW_NUMBER = re.compile(r"id|(vertex|node|point)(id|index|number|label)?")
AXIS_NAMES = ("{}", "pos{}", "position{}", "{}pos", "coord{}", "{}coord")
WIDEST = 12  # columns, of a table of vertices with no header
Snapshots = list[tuple[float | None, Array]]


def table_shots(path: Path, table: Table, time: float | None, hints: Hints) -> list[Shot]:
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
    vertices = vertex_count(hints.mesh.blocks) if hints.mesh else 0
    if len(axes) < 3:
        values = values[1:] if _starts_with_column_numbers(values) else values
        if is_elements(values):
            return single(elements_only(values))
        if values.shape[1] > WIDEST or (
            len(values) == 3 * vertices and values.shape[1] > 3 and clock is None
        ):
            return shots_of(path, _matrix(quantity_in(path), values, vertices), {}, hints)
    steps = np.diff(values[: vertices or None, 0])
    counted = values.shape[1] > 3 and values[0, 0] in (0, 1) and bool((steps == 1).all())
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

    if clock is not None:
        snapshots = _snapshots(values, values[:, clock])
    else:
        snapshots = _stacked(values, axes, vertices, table.comments) or [(time, values)]
    first = load(snapshots[0][1])
    later = [Shot(partial(load, rows), instant) for instant, rows in snapshots[1:]]
    return [Shot(lambda: first, snapshots[0][0]), *later]


def _starts_with_column_numbers(values: Array) -> bool:
    """As pandas writes them. 0, 1, 2 is also a likely triangle, but not of a surface closed without it."""
    if not np.array_equal(values[0], range(values.shape[1])):
        return False
    if is_elements(values[1:]):
        return not len(rim_edges(triangulated(elements_only(values[1:]).blocks)[0]))
    return bool((values[1:] % 1).any(axis=0).all())


def _matrix(quantity: str, values: Array, vertices: int) -> dict[str, Array]:
    """A row or a column for each snapshot, which may start with its time."""
    for rows in (values, values.T):
        if rows.shape[1] == 3 * vertices + 1:
            return {quantity: rows[:, 1:], "time": rows[:, 0]}
    return {quantity: values}


def _stacked(values: Array, axes: list[int], vertices: int, comments: list[str]) -> Snapshots:
    """Blocks of rows are snapshots if each has a time over it, or if they overlap, as cells cannot."""
    if not vertices or len(values) == vertices or len(values) % vertices:
        return []
    blocks = values.reshape(-1, vertices, values.shape[1])
    times = [time for time in map(time_in_title, comments) if time is not None]
    if len(times) == len(blocks):
        return list(zip(times, blocks, strict=True))
    moves = row_norms(np.diff(centroids(blocks[..., axes]), axis=0))
    return [(None, rows) for rows in blocks] if np.median(moves) < mean_radius(blocks[0][:, axes]) else []


def _snapshots(values: Array, times: Array) -> Snapshots:
    """The rows go snapshot by snapshot, perhaps with some written again; or vertex by vertex."""
    in_blocks = 4 * np.count_nonzero(np.diff(times)) < len(times)
    order = np.arange(len(times)) if in_blocks else times.argsort(kind="stable")
    blocks = np.split(order, np.flatnonzero(np.diff(times[order])) + 1)
    return [(float(times[rows[0]]), values[rows]) for rows in blocks]
