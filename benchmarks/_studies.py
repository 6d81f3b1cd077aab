"""Studies of any size, made from the sample's model so that they are as rich as a solver's."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pyvista as pv
from scipy.spatial import KDTree

import capsule_viewer as cv
from capsule_viewer.membrane.study import RunSource


@cache
def sample_model() -> cv.Model:
    return cv.fit(cv.sample_study())


def sized_study(runs: int = 9, snapshots: int = 251, level: int = 4, noise: float = 0.0) -> cv.Study:
    """Each run is made when it is read. The mesh has 10 × 4^`level` + 2 vertices."""
    model, sphere = sample_model(), pv.Icosphere(radius=1, nsub=level)
    labels, points = model.predict(model.space.central(), [0]).positions[0], np.array(sphere.points, float)
    gaps, near = KDTree(labels / np.linalg.norm(labels[0])).query(points, k=3)
    weights = 1 / (gaps + 1e-9) / (1 / (gaps + 1e-9)).sum(axis=1, keepdims=True)
    times = np.linspace(0, 10, snapshots)

    def run(at: dict[str, float], seed: int) -> cv.Run:
        coarse = model.predict(at, times).positions
        moved = sum(weights[:, [k]] * (coarse - coarse[0])[:, near[:, k]] for k in range(3))
        if noise:
            moved += np.random.default_rng(seed).normal(0, noise, moved.shape)
        return cv.Run(at["a_over_l"] * points + moved, sphere.regular_faces, times, at)

    places = [at for _, at in zip(range(runs), _inside(model), strict=False)]
    first = RunSource.holding(run(places[0], 0), "")
    return cv.Study(
        [
            replace(
                first, name=f"run {j}", parameters=at, rest_radius=at["a_over_l"], read=partial(run, at, j)
            )
            for j, at in enumerate(places)
        ],
        cv.Channel(1),
    )


def _inside(model: cv.Model) -> Iterator[dict[str, float]]:
    random, samples = np.random.default_rng(0), model.space.samples
    while True:
        if model.space.contains(at := model.space.parameters(random.uniform(samples.min(0), samples.max(0)))):
            yield at
