"""How a mesh's triangles join: its rim, its pieces, and a winding that faces outward."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, lock_fields
from capsule_viewer.membrane.facets import Facets, dot


@dataclass(frozen=True, eq=False)
class Topology:
    """`triangles` are the mesh's, in order, wound alike within each piece."""

    triangles: Indices
    pieces: Indices  # the piece of each triangle, from 0
    rim: Indices  # the vertices on edges that do not join exactly two triangles
    two_sided: bool

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def closed(self) -> bool:
        return self.two_sided and not self.rim.size

    def outward(self, vertices: Array) -> Indices:
        """The triangles, anticlockwise from outside. An open piece's outside is its convex side."""
        facets = Facets(vertices[None], self.triangles)
        corner, normals = facets.corners[0][:, 0], facets.normals[:, 0]
        middles = np.array([np.bincount(self.pieces, each) for each in corner]) / np.bincount(self.pieces)
        inward = np.bincount(self.pieces, dot(corner - middles.take(self.pieces, axis=1), normals)) < 0
        return np.where(inward[self.pieces, None], self.triangles[:, ::-1], self.triangles)


def topology(triangles: Indices) -> Topology:
    return _topology(triangles.astype(np.int64, copy=False).tobytes())


@lru_cache(maxsize=4)
def _topology(packed: bytes) -> Topology:
    triangles = np.frombuffer(packed, np.int64).reshape(-1, 3)
    count, following = len(triangles), np.roll(triangles, -1, axis=1)
    faces = np.flatnonzero((triangles != following).all(axis=1))  # the others are lines or points
    starts, ends, faces = triangles[faces].ravel(), following[faces].ravel(), faces.repeat(3)
    keys = np.minimum(starts, ends) * (triangles.max() + 1) + np.maximum(starts, ends)
    order = keys.argsort()
    _, first, uses = np.unique(keys[order], return_index=True, return_counts=True)
    one, other, lone = order[first[uses == 2]], order[first[uses == 2] + 1], order[first[uses != 2]]

    # Triangle f has the sides f and f + count. Neighbours wound alike run their shared edge opposite ways.
    fronts, joined = faces[one], faces[other] + count * (starts[one] == starts[other])
    links = np.hstack([[fronts, joined], [fronts + count, (joined + count) % (2 * count)]])
    front, back = _components(links, 2 * count).reshape(2, count)
    return Topology(
        np.where((back < front)[:, None], triangles[:, ::-1], triangles),
        np.unique(np.minimum(front, back), return_inverse=True)[1],
        np.union1d(starts[lone], ends[lone]),
        bool((front != back).all()),
    )


def _components(links: Indices, count: int) -> Indices:
    """For each of `count` nodes, the lowest node that `links` (2, N) connect it to."""
    labels = np.arange(count)
    while ((ends := labels[links])[0] != ends[1]).any():
        np.minimum.at(labels, ends.max(axis=0), ends.min(axis=0))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return labels
