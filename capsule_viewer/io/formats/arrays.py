"""Snapshots from bare arrays, whose roles follow from their names and shapes."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats import roles
from capsule_viewer.io.formats.arrangement import (
    Arrangement,
    arrangement_of,
    elements_in,
    in_memory,
    is_elements,
    vertex_count,
)
from capsule_viewer.io.formats.containers import COUNTED, Arrays, arrays_in
from capsule_viewer.io.formats.shot import TIME_NAME, Hints, NeedsMesh, Shot, check_count, single, time_in
from capsule_viewer.membrane.cleaning.raw import Block, RawMesh
from capsule_viewer.membrane.stored_fields import StoredFields


def read(path: Path, hints: Hints) -> list[Shot]:
    return shots_of(path, *arrays_in(path), hints)


def shots_of(path: Path, arrays: Arrays, labels: dict[str, float], hints: Hints) -> list[Shot]:
    arrays = _with_points(arrays)
    given = {role: _given(path, arrays, name) for role, name in hints.arrays.items() if len(arrays) > 1}
    times = arrays.pop(given.get("times") or _times_name(arrays), None)
    elements = arrays.pop(given.get("triangles") or _elements_name(arrays), None)
    if (
        not any(len(each) if isinstance(each, list) else each.size for each in arrays.values())
        and elements is None
    ):
        return single(RawMesh(np.empty((0, 3)), (), labels=labels))  # a block that no cell is in
    if elements is None and not hints.mesh:
        raise NeedsMesh(path)
    blocks = hints.mesh.blocks if elements is None and hints.mesh else _blocks(elements, 0)
    ways = {name: way for name, array in arrays.items() if (way := arrangement_of(array, blocks))}
    if elements is not None and not (
        ways or (blocks and any(np.size(each) > 99 for each in arrays.values()))
    ):
        return single(RawMesh(np.empty((0, 3)), blocks, labels=labels))
    if not ways:
        raise NeedsMesh(path, vertex_count(blocks))
    name = given.get("positions") or _positions_name(path, arrays, ways, hints)
    if name and name not in ways:
        raise NeedsMesh(path, vertex_count(blocks))
    count = max(way.count(arrays[each]) for each, way in ways.items())
    count = ways[name].count(arrays[name]) if name and ways[name].count(arrays[name]) > 1 else count
    check_count(count)
    way = ways.get(name) or next(iter(ways.values()))

    def load(number: int) -> RawMesh:
        own = _blocks(elements, number) if _is_series(elements) else blocks
        if name:
            points = way.points(arrays[name], number % way.count(arrays[name]))
        else:
            points = hints.mesh.points if hints.mesh else np.empty((0, 3))
        others = {n: a for n, a in arrays.items() if n != name}
        sizes = len(points), sum(len(block.rows) for block in own)
        found = {_leaf(n): _field(a, ways.get(n), way, count, number, sizes) for n, a in others.items()}
        point_data, cell_data = (
            StoredFields([n for n, f in found.items() if f and f[0] == side], lambda n: found[n][1]())  # type: ignore[index]
            for side in (0, 1)
        )
        return RawMesh(points, own, point_data, cell_data, labels)

    written = count
    while name and 1 < written <= way.count(arrays[name]) and not way.frame(arrays[name], written - 1).any():
        written -= 1
    instants = enumerate(_times(path, times, labels, count))
    return [Shot(partial(load, n), time, blank=n >= written) for n, time in instants]


def _leaf(name: str) -> str:
    return name.removesuffix("/value").rpartition("/")[2]  # H5MD has position/value


def _given(path: Path, arrays: Arrays, name: str) -> str:
    if found := next((each for each in arrays if name in (each, _leaf(each))), None):
        return found
    raise InputError(f"{path} has no array {name!r}. Choose from {', '.join(arrays)}.")


def _with_points(arrays: Arrays) -> Arrays:
    """With separate x, y and z as one array."""
    names = {_leaf(name).lower(): name for name, each in arrays.items() if not isinstance(each, list)}
    if not {*"xyz"} <= {*names} or len({arrays[names[axis]].shape for axis in "xyz"}) > 1:
        return dict(arrays)
    points = np.stack([in_memory(arrays[names[axis]]).squeeze() for axis in "xyz"], axis=-1)
    return {"xyz": points} | {
        name: each for name, each in arrays.items() if _leaf(name).lower() not in [*"xyz"]
    }


def _is_series(elements: Any) -> bool:
    return isinstance(elements, list) or getattr(elements, "ndim", 0) == 3


def _blocks(elements: Any, number: int) -> tuple[Block, ...]:
    return elements_in(in_memory(elements[number] if _is_series(elements) else elements))


def _times_name(arrays: Arrays) -> str:
    """T may as well be triangles or tensions."""
    named = [
        name for name in arrays if TIME_NAME.fullmatch(_leaf(name)) or roles.TIMES.fullmatch(_leaf(name))
    ]
    lists = [name for name in named if sum(size > 1 for size in getattr(arrays[name], "shape", ())) < 2]
    return min(
        lists,
        key=lambda name: (name == COUNTED, not TIME_NAME.fullmatch(_leaf(name)), _leaf(name) == "T"),
        default="",
    )


def _elements_name(arrays: Arrays) -> str:
    for name in sorted(arrays, key=lambda name: not roles.ELEMENTS.search(name)):
        array, named = arrays[name], roles.ELEMENTS.search(name)
        shape = (len(array),) if isinstance(array, list) else array.shape
        if shape and (named or (len(shape) == 2 and min(shape) < 10)):
            first = in_memory(array[0] if _is_series(array) and len(array) else array)
            if (named and not first.size and first.ndim == 2) or is_elements(first):
                return name
    return ""


def _positions_name(path: Path, arrays: Arrays, ways: dict[str, Arrangement], hints: Hints) -> str:
    """Empty if the points are those of the mesh beside the file, and the file displaces them."""
    moves = [
        n
        for n, way in ways.items()
        if roles.DISPLACEMENT.search(_leaf(n)) or not way.points(arrays[n], 0).any()
    ]
    possible = [name for name in ways if name not in moves and not roles.NO_POSITION.search(_leaf(name))]
    possible = possible or [name for name in ways if _leaf(name) == "V" and not moves]  # beside F
    longest = [name for name in possible if ways[name].count(arrays[name]) > 1] or possible
    named = [name for name in longest if roles.POSITIONS.search(_leaf(name))] or longest
    if len(named) == 1:
        return named[0]
    if not named and moves and hints.mesh and len(hints.mesh.points):
        return ""
    if not named:
        raise NeedsMesh(path)
    raise InputError(
        f"{path}: any of {', '.join(named)} may be the vertices. Say which, with --array positions=NAME."
    )


def _field(
    array: Any, own: Arrangement | None, way: Arrangement, count: int, number: int, sizes: tuple[int, int]
) -> tuple[int, Any] | None:
    """Whether the array is on points (0) or elements (1), and how to read it; None if it is on neither."""
    if own is None and isinstance(array, list):
        own = Arrangement(0, way.by_axis)
    elif own is None:
        axes = [axis for axis in range(array.ndim) if array.shape[axis] == count > 1 and array.ndim > 1]
        own = Arrangement(way.time_axis if way.time_axis in axes else next(iter(axes), None), way.by_axis)
    if own.count(array) not in (1, count):
        return None
    frame = partial(own.frame, array, number % own.count(array))
    shape = (
        frame().shape
        if isinstance(array, list)
        else np.delete(array.shape, own.time_axis or 0)
        if own.time_axis is not None
        else array.shape
    )
    fitting = [side for side, size in enumerate(sizes) if size in shape or np.prod(shape) == 3 * size]
    return (fitting[0], lambda: own.rows(frame(), sizes[fitting[0]])) if fitting and min(sizes) > 1 else None


def _times(path: Path, times: Any, labels: dict[str, float], count: int) -> list[float | None]:
    if times is None:
        return [time_in(labels)] if count == 1 else [None] * count
    values: NDArray[Any] = in_memory(times).ravel()
    if len(values) != count:
        raise InputError(f"{path} has {len(values)} times for {count} snapshots. Give one time for each.")
    return values.astype(float).tolist()
