"""Where another run of the solver would help most."""

from collections.abc import Iterable, Mapping

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import whole_number
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import ParameterSpace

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
    """Mixtures of nearby runs, which fill the hull in any dimension, rounded to a few digits."""
    random, samples = np.random.default_rng(0), space.samples
    ranges = np.ptp(samples, axis=0)
    digits = np.where(ranges > 0, 2 - np.floor(np.log10(ranges.clip(1e-300))), 300).astype(int).tolist()
    found = []
    for origin in samples[np.arange(CANDIDATES) % len(samples)]:
        nearby = samples[np.argsort(space.gaps(origin))[: max(NEARBY, 3 * len(digits))]]
        corners = np.vstack([origin, random.choice(nearby, len(digits))])
        point = random.dirichlet(np.ones(len(corners))) @ corners
        found.append(space.parameters(np.array(list(map(round, point.tolist(), digits)))))
    return [each for each in found if space.contains(each)]
