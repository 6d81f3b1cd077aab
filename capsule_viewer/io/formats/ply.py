"""PLY, with its elements in any order and all their properties, which VTK and meshio do not read."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.io.formats.shot import Hints, Shot, numbers_in_text, time_in_title, whole
from capsule_viewer.io.formats.vtk_cells import POLYGON, blocks_in
from capsule_viewer.membrane.cleaning.raw import RawMesh

TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4"}
ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">"}
Property = tuple[str, np.dtype[Any], np.dtype[Any] | None]  # its name, its type, and a list's type of count
Columns = dict[str, tuple[NDArray[Any], NDArray[Any] | None]]  # values, and where each list ends


def read(path: Path, hints: Hints) -> list[Shot]:
    head, end, body = whole(path).partition(b"end_header")
    lines = [line.split() for line in head.decode("latin-1").splitlines() if line.strip()]
    if lines[0] != ["ply"] or not end:
        raise ValueError("it has no PLY header")
    form, body = next(line[1] for line in lines if line[0] == "format"), body.partition(b"\n")[2]
    if form == "ascii":
        body = numbers_in_text(body).tobytes()

    def dtype(name: str) -> np.dtype[Any]:
        return np.dtype(float if form == "ascii" else ORDERS[form] + np.dtype(TYPES.get(name, name)).str[1:])

    declared: list[tuple[str, int, list[Property]]] = []
    for word, *rest in lines:
        if word == "element":
            declared.append((rest[0], int(rest[1]), []))
        elif word == "property":
            declared[-1][2].append((rest[-1], dtype(rest[-2]), dtype(rest[1]) if rest[0] == "list" else None))
    elements, start = {}, 0
    for name, count, properties in declared:
        if count and properties:
            elements[name], start = _columns(body, start, count, properties)
    mesh = _mesh(elements["vertex"], elements.get("face", {})) if elements else RawMesh(np.empty((0, 3)), ())
    comments = " ".join(" ".join(line) for line in lines if line[0] in ("comment", "obj_info"))
    return [Shot(lambda: mesh, time_in_title(comments))]


def _mesh(vertex: Columns, face: Columns) -> RawMesh:
    point_data, cell_data = (
        {k: v for k, (v, ends) in each.items() if ends is None} for each in (vertex, face)
    )
    points = np.column_stack([point_data.pop(name) for name in "xyz"])
    lists = [
        (POLYGON, ends, v) for k, (v, ends) in face.items() if k.startswith("vertex_ind") and ends is not None
    ]
    return RawMesh(points, blocks_in(lists), point_data, cell_data)


def _columns(body: bytes, start: int, count: int, properties: list[Property]) -> tuple[Columns, int]:
    """All rows at once if their lists are as long as the first row's, else one row at a time."""
    if not 0 < count <= len(body) - start:
        raise ValueError(f"it has no room for {count} rows")
    layout = _layout(body, start, properties)
    rows = np.frombuffer(body, layout, min(count, (len(body) - start) // layout.itemsize), start)
    counters = [name + " count" for name, _, counter in properties if counter]
    batches = [rows]
    if len(rows) < count or any((rows[name] != rows[name][:1]).any() for name in counters):
        batches, place = [], start
        for _ in range(count):
            batches.append(np.frombuffer(body, _layout(body, place, properties), 1, place))
            place += batches[-1].nbytes

    def column(name: str) -> NDArray[Any]:
        return np.concatenate([batch[name].ravel() for batch in batches])

    columns = {
        n: (column(n), column(n + " count").cumsum() if counter else None) for n, _, counter in properties
    }
    return columns, start + sum(batch.nbytes for batch in batches)


def _layout(body: bytes, start: int, properties: list[Property]) -> np.dtype[Any]:
    fields: list[tuple[Any, ...]] = []
    for name, dtype, counter in properties:
        if counter:
            length = int(np.frombuffer(body, counter, 1, start + np.dtype(fields).itemsize)[0])
            fields += [(name + " count", counter), (name, dtype, (length,))]
        else:
            fields.append((name, dtype))
    return np.dtype(fields)
