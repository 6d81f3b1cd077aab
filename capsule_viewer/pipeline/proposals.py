"""Where another run of the solver would help most."""

from collections.abc import Iterable, Mapping

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import whole_number
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.reduction.interpolant import varying

PROPOSALS = 3
CANDIDATES = 400
NEARBY = 12
REACH = 8  # of a new run, in units of its distance from the others


@one_blas_thread()
def propose_runs(
    model: Model, count: int, candidates: Iterable[Mapping[str, float]] | None = None
) -> list[Parameters]:
    """Where the error estimate is largest. Each choice discounts the candidates around it."""
    space = model.space
    given = _between_runs(space) if candidates is None else map(space.complete, candidates)
    if not (fresh := [each for each in given if space.index(each) is None]):
        return []
    points = np.array([space.point(each) for each in fresh])
    doubts = np.array([_doubt(model, point) for point in points])
    gaps = np.array([space.gaps(point).min() for point in points])
    chosen: list[Parameters] = []
    while len(chosen) < whole_number("count", count) and gaps.any():
        best = np.lexsort((gaps, doubts))[-1]
        chosen.append(fresh[best])
        apart = space.gaps(points[best], points)
        doubts *= (apart / (REACH * gaps[best])).clip(max=1) ** 4
        gaps = np.minimum(gaps, apart)
    return chosen


def _doubt(model: Model, point: Array) -> float:
    motions = model.motions(point)
    worst = max(float(motion.cluster.doubt(point).max()) for motion in motions)
    return worst + 1 - max(motions.values())  # the border between two clusters comes first


def _between_runs(space: ParameterSpace) -> list[Parameters]:
    """Mixtures of nearby runs, which fill the hull in any dimension, rounded unless it is too thin."""
    random, samples = np.random.default_rng(0), space.samples
    size, exact, rounded = samples.shape[1], [], []
    for origin in samples[np.arange(CANDIDATES) % len(samples)]:
        nearby = samples[np.argsort(space.gaps(origin))[: max(NEARBY, 3 * size)]]
        corners = np.vstack([origin, random.choice(nearby, size)])
        point = np.where(varying(corners), random.dirichlet(np.ones(len(corners))) @ corners, origin)
        spans = np.minimum(np.ptp(samples, axis=0), 10 * np.ptp(corners, axis=0))
        exact.append(space.parameters(point))
        rounded.append(space.parameters(np.array(list(map(_rounded, point.tolist(), spans)))))
    inside = [each for each in rounded if space.contains(each) and space.index(each) is None]
    return inside if len(inside) >= CANDIDATES // 10 else exact


def _rounded(value: float, span: float) -> float:
    """To a hundredth of the span, or finer."""
    return round(value, 2 - int(np.floor(np.log10(span)))) if span else value
