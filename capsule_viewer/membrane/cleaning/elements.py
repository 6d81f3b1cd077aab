"""Elements of every kind as triangles. Nodes are in VTK's order."""

from collections.abc import Sequence

import numpy as np

from capsule_viewer.base.arrays import Indices
from capsule_viewer.membrane.cleaning.raw import Block
from capsule_viewer.membrane.cleaning.topology import rim_edges

TRIANGLES = {
    "pixel": [[0, 1, 3], [0, 3, 2]],
    "triangle6": [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]],
    "quad8": [[0, 4, 7], [1, 5, 4], [2, 6, 5], [3, 7, 6], [4, 5, 6], [4, 6, 7]],
    "quad9": [[0, 4, 8], [4, 1, 8], [1, 5, 8], [5, 2, 8], [2, 6, 8], [6, 3, 8], [3, 7, 8], [7, 0, 8]],
}
FACES = {
    "tetra": [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]],
    "pyramid": [[0, 3, 2, 1], [0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]],
    "wedge": [[0, 1, 2], [3, 5, 4], [0, 3, 4, 1], [1, 4, 5, 2], [2, 5, 3, 0]],
    "hexahedron": [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]],
    "voxel": [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6]],
    "tetra10": [[0, 2, 1, 6, 5, 4], [0, 1, 3, 4, 8, 7], [1, 2, 3, 5, 9, 8], [0, 3, 2, 7, 9, 6]],
}
FACES |= {"hexahedron20": FACES["hexahedron"], "hexahedron27": FACES["hexahedron"], "wedge15": FACES["wedge"]}
FLAT = ("triangle", "quad", "polygon")
KINDS = (*FLAT, "strip", *TRIANGLES, *FACES)


def triangulated(blocks: Sequence[Block]) -> tuple[Indices, Indices]:
    """Triangles, and the row of cell data of each. Beside solids, surface elements count only if closed."""
    surface = _split([block for block in blocks if block.kind in KINDS and block.kind not in FACES])
    solids = [block for block in blocks if block.kind in FACES]
    if solids and (not len(surface[0]) or len(rim_edges(surface[0]))):
        return _split(_boundary(solids))
    return surface


def grid_elements(shape: Sequence[int]) -> tuple[str, Indices]:
    """The quads or hexahedra of an ordered grid, whose first index runs fastest."""
    numbers = np.arange(np.prod(shape)).reshape(shape[::-1]).squeeze()
    if numbers.ndim < 2:
        return "line", np.empty((0, 2), np.int64)
    corners = np.lib.stride_tricks.sliding_window_view(numbers, (2,) * numbers.ndim)
    return "pixel" if numbers.ndim == 2 else "voxel", corners.reshape(-1, 2**numbers.ndim)


def _split(blocks: Sequence[Block]) -> tuple[Indices, Indices]:
    triangles: list[Indices] = [np.empty((0, 3), np.int64)]
    rows: list[Indices] = [np.empty(0, np.int64)]
    for kind, nodes, own in blocks:
        steps = range(nodes.shape[1] - 2)
        if kind == "strip":
            pattern = [[n + n % 2, n + 1 - n % 2, n + 2] for n in steps]
        else:
            pattern = TRIANGLES.get(kind) or [[0, n + 1, n + 2] for n in steps]
        triangles.append(nodes[:, pattern].reshape(-1, 3))
        rows.append(own.repeat(len(pattern)))
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(triangles)[order], np.concatenate(rows)[order]


def _boundary(solids: Sequence[Block]) -> list[Block]:
    """The faces that one solid alone has."""
    faces = [(nodes[:, face], rows) for kind, nodes, rows in solids for face in FACES[kind]]
    blocks = []
    for width in sorted({nodes.shape[1] for nodes, _ in faces}):
        nodes, rows = map(np.concatenate, zip(*(f for f in faces if f[0].shape[1] == width), strict=True))
        keys = np.sort(nodes, axis=1)
        order = np.lexsort(keys.T)
        differs = np.concatenate([[True], np.diff(keys[order], axis=0).any(axis=1), [True]])
        alone = order[differs[1:] & differs[:-1]]
        blocks.append(Block("triangle6" if width == 6 else "polygon", nodes[alone], rows[alone]))
    return blocks
