"""A membrane's mid-plane section as a plane curve, and how far points lie from it."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.section import section

SPECK = 1e-9  # of the longest segment


@dataclass(frozen=True, eq=False)
class Contour:
    """Anticlockwise `segments` (S, 2, 2), with x along the flow and the middle of their box at the origin."""

    segments: Array

    @classmethod
    def of(cls, vertices: Array, triangles: Indices, axes: Array) -> "Contour":
        """Of triangles that face outward. The plane holds the first two `axes`, and halves the third."""
        local = vertices @ axes.T
        middle = (local.min(axis=0) + local.max(axis=0)) / 2
        segments = section(local, triangles, middle, [0, 0, 1])[..., :2]
        if not segments.size:
            raise InputError("The membrane has no section in its mid-plane, so it has no outline to match.")
        lengths = row_norms(segments[:, 1] - segments[:, 0])
        segments = segments[lengths > SPECK * lengths.max()]
        return cls(segments - (segments.min(axis=(0, 1)) + segments.max(axis=(0, 1))) / 2)

    def gaps(self, points: Array) -> tuple[Array, Array]:
        """Each point's distance, positive outside, (P,), and the outward normal where it is nearest."""
        starts, steps = self.segments[:, 0], self.segments[:, 1] - self.segments[:, 0]
        squares = np.sum(steps**2, axis=1)
        along = points @ steps.T - np.sum(starts * steps, axis=1)
        shares = (along / squares).clip(0, 1)
        nearest = np.argmin(
            np.sum(starts**2, axis=1) - 2 * points @ starts.T + shares * (shares * squares - 2 * along),
            axis=1,
        )
        steps = steps[nearest]
        offsets = points - starts[nearest] - shares[np.arange(len(points)), nearest, None] * steps
        normals = steps[:, ::-1] * [1, -1] / row_norms(steps)[:, None]
        return np.copysign(row_norms(offsets), np.sum(offsets * normals, axis=1)), normals
