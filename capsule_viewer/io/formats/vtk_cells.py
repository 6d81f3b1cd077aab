"""VTK's lists of cells, which several formats share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Indices
from capsule_viewer.membrane.cleaning.raw import Block

KINDS = {
    **dict.fromkeys((0, 1, 2), "vertex"),
    **dict.fromkeys((3, 4, 21, 68), "line"),
    **dict.fromkeys((5, 7, 9), "polygon"),
    **{6: "strip", 8: "pixel", 10: "tetra", 11: "voxel", 12: "hexahedron", 13: "wedge", 14: "pyramid"},
    **{22: "triangle6", 23: "quad8", 24: "tetra10", 25: "hexahedron20", 26: "wedge15", 28: "quad9"},
    29: "hexahedron27",
}
LAGRANGE = {
    **{(69, 3): "polygon", (69, 6): "triangle6", (70, 4): "polygon", (70, 9): "quad9"},
    **{(71, 4): "tetra", (71, 10): "tetra10", (72, 8): "hexahedron", (72, 27): "hexahedron27"},
}
POLYGON = 7
POLYDATA = {"Verts": 2, "Lines": 4, "Polys": POLYGON, "Strips": 6}  # in the order of their cell data
Cells = tuple[NDArray[Any] | int, NDArray[Any], NDArray[Any]]
"""The type of each cell or of all, where each cell ends, and the points of one cell after another."""


def blocks_in(lists: Sequence[Cells]) -> tuple[Block, ...]:
    blocks, first_row = [], 0
    for types, stored_ends, points in lists:
        ends: Indices = stored_ends.astype(np.int64)
        sizes = np.diff(ends, prepend=0)
        if len(ends) and (sizes.min() < 0 or ends[-1] > len(points)):
            raise ValueError("its cells overrun their list of points")
        keys = sizes * 256 + np.asarray(types, np.int64)
        for key in np.unique(keys).tolist():
            (size, code), rows = divmod(key, 256), np.flatnonzero(keys == key)
            kind = KINDS.get(code) or LAGRANGE.get((code, size), f"VTK type {code}")
            nodes = points[(ends[rows] - size)[:, None] + np.arange(size)].astype(np.int64)
            blocks.append(Block(kind, nodes, first_row + rows))
        first_row += len(ends)
    return tuple(blocks)
