"""Rims, pieces, seams and winding."""

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask, row_norms

NO_LENGTH = 1e-4  # of the typical edge: the rounding of single precision and of text
SEAM_WIDTH = 0.02  # of the shortest edge


def edges(triangles: Indices) -> Indices:
    """(3F, 2), three for each triangle in turn."""
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def rim_edges(triangles: Indices) -> Indices:
    pairs = edges(triangles)
    distinct, counts = np.unique(keys := _keys(pairs), return_counts=True)
    return pairs[np.isin(keys, distinct[counts == 1])]


def groups(pairs: Indices, count: int) -> Indices:
    """A number for each of `count` things, shared by those that `pairs` link, in order of first member."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), (count, count))
    return connected_components(links, directed=False)[1]


def members(numbers: Indices) -> list[Indices]:
    """The places that hold 0, those that hold 1, and so on."""
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum()[:-1])


def welded(points: Array, triangles: Indices) -> tuple[Indices, float]:
    """The first point at the same place as each point, and how near that is. Only rims are joined."""
    from scipy.spatial import KDTree

    originals, rim = np.arange(len(points)), np.unique(rim_edges(triangles))
    if not rim.size or not (lengths := row_norms(np.diff(points[edges(triangles)], axis=1)[:, 0])).any():
        return originals, 0.0
    least = NO_LENGTH * float(np.percentile(lengths[lengths > 0], 75))
    tolerance = float(max(least, SEAM_WIDTH * lengths[lengths > least].min()))
    rim = rim[~_collapsed(points, triangles, least)[rim]]
    if rim.size:
        spots, spot = np.unique(np.round(points[rim] * (8 / tolerance)), axis=0, return_inverse=True)
        place = groups(KDTree(spots).query_pairs(8, output_type="ndarray"), len(spots))[spot.ravel()]
        originals[rim] = rim[np.unique(place, return_index=True)[1]][place]
    return originals, tolerance


def wrongly_wound(points: Array, triangles: Indices) -> Mask:
    """The triangles to turn, so that closed surfaces face outwards and open ones as most of theirs do."""
    count, pairs = len(triangles), edges(triangles)
    order = np.argsort(keys := _keys(pairs))
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sharers = np.diff(starts, append=len(keys))
    one, other = order[starts[sharers == 2]], order[starts[sharers == 2] + 1]
    # Each triangle stands twice in the graph: as it is, and turned.
    clash = count * (pairs[one, 0] == pairs[other, 0])
    links = np.column_stack([one // 3, other // 3 + clash])
    kept, turned = groups(np.vstack([links, (links + count) % (2 * count)]), 2 * count).reshape(2, -1)
    turn, patch = kept > turned, np.minimum(kept, turned)
    signs = np.where(turn, -1.0, 1.0)
    a, b, c = (points - points.mean(axis=0)).take(triangles.T, axis=0)
    volumes = np.bincount(patch, signs * np.einsum("ij,ij->i", a, np.cross(b, c)))
    is_open = np.bincount(patch[order[starts[sharers != 2]] // 3], minlength=len(volumes)) > 0
    return turn ^ (np.where(is_open, np.bincount(patch, signs), volumes) < 0)[patch]


def _keys(pairs: Indices) -> Indices:
    one, other = pairs.T
    return np.minimum(one, other) << 32 | np.maximum(one, other)


def _collapsed(points: Array, triangles: Indices, least: float) -> Mask:
    """Points of a piece that is folded flat to no area, which welding would destroy."""
    piece = groups(edges(triangles), len(points))
    a, b, c = points[triangles.T]
    areas = np.bincount(piece[triangles[:, 0]], row_norms(np.cross(b - a, c - a)), len(points))
    sizes = np.bincount(piece, minlength=len(points))
    return ((areas < sizes * least**2) & (sizes > 4))[piece]
