"""The least-squares match of an outline to a model's sections, over its parameters and its placing."""

from dataclasses import dataclass, replace

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.membrane.contour import Contour
from capsule_viewer.pipeline.steady_shapes import SteadyShapes

MIRRORS = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])
SIDES = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])
ROOMY = 0.1  # of ℓ: an outline that falls short of a section by more may be a part of it
MARGIN = 0.15  # how far past the sampled ranges the search may go
MOST_TILT = np.radians(15)
STEP = 1e-4
STRAY = 0.02  # of ℓ: a point that lies farther off pulls no harder
MOST_STEPS, DAMPINGS, SETTLED = 25, (0.1, 3, 100, 3000), 1e-4
SCAN_POINTS, SCAN_SAMPLES = 60, 10  # the latter for each parameter
FAR = 0.3  # of the ranges: how far from the best match a rival is looked for


@dataclass(frozen=True, eq=False)
class Match:
    """The outline lies on the section at `point` once it is mirrored, tilted and shifted."""

    point: Array
    mirror: Array
    shift: Array
    tilt: float = 0.0

    @property
    def _turn(self) -> Array:
        cosine, sine = np.cos(self.tilt), np.sin(self.tilt)
        return self.mirror[:, None] * np.array([[cosine, sine], [-sine, cosine]])

    def placed(self, outline: Array) -> Array:
        return outline @ self._turn + self.shift

    def unplaced(self, points: Array) -> Array:
        """From the section's coordinates back to the outline's."""
        return (points - self.shift) @ self._turn.T

    def gaps(self, shapes: SteadyShapes, outline: Array) -> Array:
        return shapes.contour(self.point).gaps(self.placed(outline))[0]

    def jacobian(self, shapes: SteadyShapes, outline: Array) -> Array:
        """Of the gaps, (P, N + 3): by the N parameters, the shift and the tilt."""
        placed = self.placed(outline)
        gaps, normals = shapes.contour(self.point).gaps(placed)
        moved = self.point + STEP * np.eye(len(self.point))
        slopes = [(shapes.contour(point).gaps(placed)[0] - gaps) / STEP for point in moved]
        x, y = (placed - self.shift).T
        return np.column_stack([*slopes, normals, x * normals[:, 1] - y * normals[:, 0]])


def matches(shapes: SteadyShapes, outline: Array) -> list[Match]:
    """The match from the most promising sample, and from the best one far from it; the better first."""
    starts = _scan(shapes, outline[:: 1 + len(outline) // SCAN_POINTS])
    found = [refined(shapes, outline, starts[0])]
    rivals = [start for start in starts if row_norms(start.point - found[0].point) > FAR]
    found += [refined(shapes, outline, start) for start in rivals[:1]]
    return sorted(found, key=lambda match: float(row_norms(match.gaps(shapes, outline))))


def refined(shapes: SteadyShapes, outline: Array, match: Match) -> Match:
    """By Gauss-Newton steps on Huber's loss, within bounds. Importing scipy's would double the time."""
    # A parameter that is positive in every run stays so.
    below = np.where(shapes.low > 0, np.minimum(MARGIN, shapes.low / shapes.span / 2), MARGIN)
    placing = np.array([np.inf, np.inf, MOST_TILT])
    lowest, highest = -np.append(below, placing), np.append(np.full(len(below), 1 + MARGIN), placing)
    gaps = match.gaps(shapes, outline)
    for _ in range(MOST_STEPS):
        values, loss = np.hstack([match.point, match.shift, match.tilt]), _loss(gaps)
        weights = np.sqrt(STRAY / np.maximum(np.abs(gaps), STRAY))
        jacobian = weights[:, None] * match.jacobian(shapes, outline)
        slopes = jacobian.T @ (weights * gaps)
        free = ~np.where(slopes > 0, values <= lowest, values >= highest)
        for damping in DAMPINGS:
            normal = (jacobian.T @ jacobian) * np.outer(free, free) + damping * (loss + 1e-12) * np.eye(
                len(free)
            )
            tried = (values - np.linalg.solve(normal, free * slopes)).clip(lowest, highest)
            moved = replace(match, point=tried[:-3], shift=tried[-3:-1], tilt=tried[-1])
            if _loss(gaps := moved.gaps(shapes, outline)) < loss:
                break
        else:
            return match
        match = moved
        if _loss(gaps) > (1 - SETTLED) * loss:
            break
    return match


def _loss(gaps: Array) -> float:
    near = np.minimum(np.abs(gaps), STRAY)
    return float(near @ (2 * np.abs(gaps) - near))


def slid_misfit(contour: Contour, placed: Array) -> float:
    """The root-mean-square gap, once the points have slid to where they fit best."""
    gaps, normals = contour.gaps(placed)
    return rms(contour.gaps(placed - np.linalg.lstsq(normals, gaps, rcond=None)[0])[0])


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _scan(shapes: SteadyShapes, outline: Array) -> list[Match]:
    """Samples, each with the mirror image and the placing that suit it best; the best first.

    Part of an outline is not centred on its capsule, but shares a side of its box.
    """
    scored, reach = [], np.percentile(np.abs(outline), 97, axis=0)
    for point in _spread(shapes.samples, SCAN_SAMPLES * len(shapes.names)):
        contour = shapes.contour(point)
        room = contour.segments.max(axis=(0, 1)) - reach
        shifts = [side * room for side in SIDES if not side.any() or np.abs(side) @ room > ROOMY]
        tried = [Match(point, mirror, shift) for mirror in MIRRORS for shift in shifts]
        gaps = contour.gaps(np.vstack([match.placed(outline) for match in tried]))[0]
        misfits = np.abs(gaps).reshape(len(tried), -1).mean(axis=1)
        scored.append((misfits.min(), tried[misfits.argmin()]))
    return [match for _, match in sorted(scored, key=lambda pair: pair[0])]


def _spread(samples: Array, count: int) -> list[Array]:
    """Each is the farthest from those before it."""
    chosen, gaps = [], row_norms(samples - samples.mean(axis=0)) + 1
    for _ in range(min(count, len(samples))):
        chosen.append(samples[gaps.argmax()])
        gaps = np.minimum(gaps, row_norms(samples - chosen[-1]))
    return chosen
