"""Integrals over a membrane at each snapshot, in one pass over its triangles."""

from collections import defaultdict

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.work import checkpoint
from capsule_viewer.membrane.facets import Facets, batches, dot
from capsule_viewer.membrane.fields import SLACK
from capsule_viewer.membrane.laws import Strain, StressFree
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.topology import topology

ROUNDING = 1e-12  # of the membrane's size
Integrals = dict[str, Array]


def integrals(run: Run, axes: Array, solid: bool, rest: StressFree | None) -> Integrals:
    """By name, with time first, in the coordinates whose directions are the rows of `axes`.

    The centroid and the second moments are those of the volume if `solid`, and else of the surface.
    """
    parts = defaultdict(list)
    for segment in run.segments:
        mesh = topology(segment.triangles)
        triangles = mesh.outward(segment.positions[0])
        facing = np.where(triangles[:, 0] == segment.triangles[:, 0], 1.0, -1.0)
        for batch in batches(len(segment.times), triangles):
            checkpoint()
            points = segment.positions[batch] @ axes.T
            middle = centroids(points)
            facets = Facets(points - middle[:, None], segment.triangles)
            found = _moments(facets, facing if solid else None)
            found |= _lengths(facets, found["centroid"]) | (_loads(facets, rest) if rest else {})
            found["centroid"] += middle
            for name, values in found.items():
                parts[name].append(values)
    return {name: np.concatenate(values) for name, values in parts.items()}


def _moments(facets: Facets, facing: Array | None) -> Integrals:
    """The volume is a sum of tetrahedra that join each triangle to the origin."""
    a, b, c = facets.corners
    sides = a + b, b + c, c + a
    if facing is None:
        weights, first, second = facets.areas, 1 / 3, 1 / 12
    else:
        weights, first, second = dot(a, facets.normals) * (facing / 6), 1 / 4, 1 / 20
    total = weights.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = weights / total[:, None]
    centroid = first * np.einsum("inf,nf->ni", sides[0] + c, shares)
    squares = sum(np.einsum("inf,jnf->nij", side[:2] * shares, side[:2]) for side in sides)
    moments = second * squares - centroid[:, :2, None] * centroid[:, None, :2]
    return {"size": total, "area": facets.areas.sum(axis=1), "centroid": centroid, "moments": moments}


def _lengths(facets: Facets, centroid: Array) -> Integrals:
    """Where the membrane ends along the flow, and where the flow's line through the centroid crosses it."""
    along = [corner[0] for corner in facets.corners]
    y, z = ([corner[i] - centroid[:, i, None] for corner in facets.corners] for i in (1, 2))
    weights = [y[i - 2] * z[i - 1] - y[i - 1] * z[i - 2] for i in range(3)]
    least, most = np.minimum.reduce(weights), np.maximum.reduce(weights)
    crossed = np.nonzero((least >= 0) != (most <= 0))
    hit = np.array([each[crossed] for each in weights])
    crossings = dot(hit, np.array([each[crossed] for each in along])) / hit.sum(axis=0)
    tail, nose = np.full((2, len(centroid)), np.nan)
    np.fmin.at(tail, crossed[0], crossings)
    np.fmax.at(nose, crossed[0], crossings)
    rear, front = np.min([x.min(axis=1) for x in along], 0), np.max([x.max(axis=1) for x in along], 0)
    return {
        "total_length": front - rear,
        "axial_length": nose - tail,
        "parachute_depth": np.where(tail - rear < ROUNDING * (front - rear), 0, tail - rear),
    }


def _loads(facets: Facets, rest: StressFree) -> Integrals:
    strain = Strain(facets, rest)
    smaller, larger = strain.tensions
    return {
        "elastic_energy": np.nansum(strain.energy * rest.areas, axis=1),
        "peak_tension": np.fmax.reduce(larger, axis=1),
        "least_tension": np.fmin.reduce(smaller, axis=1),
        "compressed_area": ((smaller < -SLACK) * facets.areas).sum(axis=1) / facets.areas.sum(axis=1),
    }
