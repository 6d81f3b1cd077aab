"""The triangles of a few snapshots at a time, laid out for fast arithmetic."""

from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, Indices

BATCH = 20_000  # triangles worked on at once, so that the arrays stay in the processor's cache
SLIVER = 1e-14  # squared area over squared size, below which a triangle is a line


def batches(count: int, triangles: Indices) -> list[slice]:
    step = max(1, BATCH // len(triangles))
    return [slice(start, start + step) for start in range(0, count, step)]


def dot(one: Array, other: Array) -> Array:
    """Of vectors whose components come first."""
    return np.einsum("i...,i...->...", one, other)


def cross(one: Array, other: Array) -> Array:
    return np.array([one[i - 2] * other[i - 1] - one[i - 1] * other[i - 2] for i in range(3)])


class Facets:
    """Of `positions` (n, I, 3). Vectors are (3, n, F), and numbers (n, F)."""

    def __init__(self, positions: Array, triangles: Indices) -> None:
        points = np.ascontiguousarray(positions.transpose(2, 0, 1))
        self.corners = [points.take(column, axis=2) for column in triangles.T]
        self.edges = self.corners[1] - self.corners[0], self.corners[2] - self.corners[0]

    @cached_property
    def normals(self) -> Array:
        """Each as long as twice its triangle's area."""
        return cross(*self.edges)

    @cached_property
    def areas(self) -> Array:
        return np.sqrt(dot(self.normals, self.normals)) / 2

    @cached_property
    def metric(self) -> tuple[Array, Array, Array]:
        """The dot products of the two edges. They are NaN where a triangle has no area."""
        one, other = self.edges
        first, mixed, second = dot(one, one), dot(one, other), dot(other, other)
        flat = self.areas**2 <= SLIVER * (first + second) ** 2
        first[flat] = mixed[flat] = second[flat] = np.nan
        return first, mixed, second


def mean_curvature(vertices: Array, triangles: Indices) -> Array:
    """(I,), by the cotangent formula over mixed Voronoi areas; positive on a sphere that faces outward."""
    facets = Facets(vertices[None], triangles)
    sound = np.isfinite(facets.metric[0][0])
    areas, normals = facets.areas[0, sound], facets.normals[:, 0, sound]
    corners = np.stack(facets.corners, axis=1)[:, :, 0, sound]  # component, corner, triangle
    opposite = np.roll(corners, 1, axis=1) - np.roll(corners, -1, axis=1)
    cotangents = -dot(np.roll(opposite, 1, axis=1), np.roll(opposite, -1, axis=1)) / (2 * areas)
    parts = cotangents * dot(opposite, opposite) / 8
    obtuse = cotangents < 0
    shares = np.where(obtuse.any(axis=0), areas * (1 + obtuse) / 4, parts.sum(axis=0) - parts)
    owners = triangles[sound].T.ravel()

    def gathered(values: Array) -> Array:
        weights = np.broadcast_to(values, shares.shape).ravel()
        return np.bincount(owners, weights, len(vertices)).astype(float)

    area_gradient = np.array([gathered(each) for each in cross(normals[:, None] / (4 * areas), opposite)])
    normal = np.array([gathered(each) for each in normals])
    with np.errstate(invalid="ignore"):  # at a vertex that no triangle uses
        return dot(area_gradient, normal) / (2 * gathered(shares) * np.sqrt(dot(normal, normal)))
