"""The cut of a mesh by a plane."""

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array, Indices, row_norms


def section(vertices: Array, triangles: Indices, point: ArrayLike, normal: ArrayLike) -> Array:
    """Segments (S, 2, 3), in no order, where the plane through `point` cuts the triangles.

    Where the triangles face outward, the segments run anticlockwise as seen from the normal's tip.
    """
    heights = (vertices - np.asarray(point)) @ np.asarray(normal, float)
    above = (heights >= 0)[triangles]
    cut = (above[:, 0] != above[:, 1]) | (above[:, 0] != above[:, 2])
    above, corners, rows = above[cut], triangles[cut], np.arange(cut.sum())[:, None]
    next_above = np.roll(above, -1, axis=1)
    edges = np.column_stack([(above & ~next_above).argmax(axis=1), (~above & next_above).argmax(axis=1)])
    ends = corners[rows, edges], corners[rows, (edges + 1) % 3]
    upper, lower = np.where([True, False], *ends), np.where([False, True], *ends)
    shares = heights[upper] / (heights[upper] - heights[lower])
    segments = vertices[upper] + shares[..., None] * (vertices[lower] - vertices[upper])
    return segments[(segments[:, 0] != segments[:, 1]).any(axis=1)]


def spaced(points: Array, distance: float) -> Array:
    """Some of the points of an outline, at least `distance` apart."""
    offsets = points - points.mean(axis=0)
    points, kept = points[np.arctan2(offsets[:, 1], offsets[:, 0]).argsort()], []
    while len(points):
        kept.append(points[0])
        points = points[row_norms(points - points[0]) > distance]
    return np.array(kept)
