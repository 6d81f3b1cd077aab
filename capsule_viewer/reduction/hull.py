"""The convex hull of the sampled parameters, as half-spaces that numpy alone can test."""

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.reduction.spline import unit_box

MOST_DIMENSIONS = 6  # past this a hull has too many facets, and a box stands in for it
THICKNESS = 1e-6  # of the parameters' ranges


def hull_facets(samples: Array) -> Array:
    """Rows (normal, offset) such that normal · point + offset ≤ 0 inside the hull, in the unit box."""
    nodes = unit_box(samples, samples, np.ones(samples.shape[1]))
    centred = nodes - nodes.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1].T
    spanned = axes[np.ptp(nodes @ axes.T, axis=0) > THICKNESS]
    normals = [axes, -axes, np.eye(len(axes)), -np.eye(len(axes))]
    if 2 <= len(spanned) <= MOST_DIMENSIONS:
        from scipy.spatial import ConvexHull

        normals.append(np.unique(ConvexHull(nodes @ spanned.T).equations[:, :-1] @ spanned, axis=0))
    stacked = np.vstack(normals)
    return np.column_stack([stacked, [-(nodes @ normal).max() for normal in stacked]])


def is_inside(point: Array, samples: Array, facets: Array) -> bool:
    scaled = unit_box(point[None], samples, np.ones(len(point)))[0]
    return bool((facets @ np.append(scaled, 1) <= THICKNESS).all())
