"""How a bare array is laid out. Of the ways that its shape allows, the right one gives the shortest edges."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.io.formats.shot import check_size
from capsule_viewer.membrane.cleaning.elements import triangulated
from capsule_viewer.membrane.cleaning.raw import Block, RawMesh, blocks_of
from capsule_viewer.membrane.cleaning.topology import edges, rim_edges
from capsule_viewer.membrane.run import mean_radius

KINDS = {3: ["polygon"], 4: ["polygon", "tetra"], 6: ["triangle6"], 8: ["quad8", "hexahedron"], 9: ["quad9"]}
ROW_BY_ROW = [0, 2, 8, 6, 1, 5, 7, 3, 4]  # a nine-node quad's nodes, if they are numbered as a grid
SCRAMBLED = 0.8  # mean edge over radius; vertices in random order give 1.3
FEW_VERTICES = 40
TAGS = 8  # most values in a column of tags


@dataclass(frozen=True)
class Arrangement:
    time_axis: int | None
    by_axis: bool  # all x, then all y, then all z

    def count(self, array: Any) -> int:
        return (
            len(array)
            if isinstance(array, list)
            else 1
            if self.time_axis is None
            else array.shape[self.time_axis]
        )

    def frame(self, array: Any, number: int) -> NDArray[Any]:
        if isinstance(array, list):
            return in_memory(array[number])
        if self.time_axis is None:
            return in_memory(array)
        check_size(8 * array.size / self.count(array))
        return np.array(array[(slice(None),) * self.time_axis + (number,)])

    def rows(self, frame: NDArray[Any], count: int) -> NDArray[Any]:
        """(count, components)"""
        if (
            frame.ndim > 1
            and frame.shape[0] != frame.shape[-1]
            and count in (frame.shape[0], frame.shape[-1])
        ):
            return frame.reshape(count, -1) if frame.shape[0] == count else frame.reshape(-1, count).T
        return frame.reshape(-1, count).T if self.by_axis else frame.reshape(count, -1)

    def points(self, array: Any, number: int) -> Array:
        frame = self.frame(array, number)
        return self.rows(frame, frame.size // 3) if frame.size else np.empty((0, 3))


def in_memory(array: Any) -> NDArray[Any]:
    check_size(8 * getattr(array, "size", 0))
    return np.array(array)


def is_elements(array: NDArray[Any]) -> bool:
    """Whole numbers from 0 or 1, in rows or columns of an element's size, that name many vertices twice."""
    if array.ndim not in (1, 2) or not array.size or array.min() < 0 or (array != array.round()).any():
        return False
    nodes = _nodes_in(array)
    if min(nodes.shape) not in KINDS or nodes.min() > 1:
        return False
    distinct = (nodes[:, 0] != nodes[:, 1]).mean() > 0.95
    return bool(distinct and 1.5 * nodes.max() <= nodes.size)


def elements_in(array: NDArray[Any]) -> tuple[Block, ...]:
    """Numbered from 0. Four or eight nodes are a solid's if as a surface they would share few edges."""
    if not array.size:
        return ()
    nodes = _nodes_in(array)
    nodes = nodes - (nodes.min() >= 1).astype(nodes.dtype)
    if nodes.shape[1] == 9 and np.isin(nodes[:, 8], nodes[:, :8]).any():  # the last node is no centre
        nodes = nodes[:, ROW_BY_ROW]
    surface, *solid = (blocks_of((kind, nodes)) for kind in KINDS[nodes.shape[1]])
    if solid:
        pairs = np.sort(edges(triangulated(surface)[0]), axis=1)
        crowded = np.unique(pairs, axis=0, return_counts=True)[1].max() > 2
        return solid[0] if crowded and len(rim_edges(triangulated(surface)[0])) else surface
    return surface


def _nodes_in(array: NDArray[Any]) -> NDArray[Any]:
    """A row for each element, less columns that hold its own number, its size or a tag."""
    if array.ndim == 1:
        sized = array[0] in (3, 4) and array.size % (array[0] + 1) == 0  # as VTK lists them: 3 i j k 3 …
        width = int(array[0]) + 1 if sized and not np.ptp(array[:: int(array[0]) + 1]) else 3
        array = array.reshape(-1, 1 if array.size % width else width)
    rows = array.T if array.shape[1] > max(len(array), *KINDS) or array.shape[1] < 3 else array
    if not 3 < rows.shape[1] < len(rows):
        return rows
    kinds = np.array([len(np.unique(column)) for column in rows.T])
    kept = kinds > np.clip(np.median(kinds) / TAGS, 1, TAGS)
    if (
        rows[0, 0] <= 1 and (np.diff(rows[:, 0]) == 1).all()
    ):  # but a tube's quads may start at each vertex in turn
        kept[0] = kept.sum() == 4 and rows[:, 1:].max() >= rows[-1, 0]
    return rows[:, kept] if kept.sum() in KINDS else rows


def elements_only(array: NDArray[Any]) -> RawMesh:
    return RawMesh(np.empty((0, 3)), elements_in(array))


def vertex_count(blocks: tuple[Block, ...]) -> int:
    return 1 + int(max((block.nodes.max(initial=0) for block in blocks), default=0))


def arrangement_of(array: Any, blocks: tuple[Block, ...]) -> Arrangement | None:
    """None if `array` holds no vectors on that mesh's vertices."""
    pairs = edges(triangulated(blocks)[0])
    axes = [0] if isinstance(array, list) else [None, *range(array.ndim)] if array.ndim > 1 else [None]
    scores = {}
    for way in itertools.starmap(Arrangement, itertools.product(axes, (False, True))):
        if not (pairs.size and way.count(array)):
            continue
        size = in_memory(array[0]).size if isinstance(array, list) else array.size // way.count(array)
        vertices, needed = size // 3, vertex_count(blocks)
        if size % 3 or not needed <= vertices < 2 * needed:
            continue
        frames = (way.points(array, number) for number in (0, way.count(array) // 2))
        points = next((each.astype(float) for each in frames if each.any()), None)
        score = 0.0
        if points is not None and np.isfinite(points).all():
            score = row_norms(points[pairs[:, 0]] - points[pairs[:, 1]]).mean() / (
                mean_radius(points) or np.inf
            )
        if score < SCRAMBLED or vertices < FEW_VERTICES:
            scores[way] = (vertices - needed, score)
    return min(scores, key=scores.__getitem__, default=None)
