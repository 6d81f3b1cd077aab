"""Encode a folder of channel runs as the shipped sample: python resources/make_sample.py FOLDER"""

import sys

import numpy as np
from scipy.spatial import KDTree

import capsule_viewer as cv
from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.io.sample import DIFFERENCES, RESOLUTION, SAMPLE_FILE


def quarter(rest: Array) -> tuple[Indices, Indices, Indices]:
    """The coordinates of the vertices with y, z ≥ 0, and the columns and signs that rebuild all."""
    signs = np.sign(rest).astype(np.int8)
    signs[:, 0] = 1
    own = np.flatnonzero((signs >= 0).all(axis=1))
    mirror = KDTree(rest[own]).query(rest * signs)[1]
    kept = (3 * own + np.arange(3)[:, None]).ravel()
    return kept, (mirror[:, None] + len(own) * np.arange(3)).ravel(), signs.ravel()


def byte_planes(series: Array) -> Indices:
    steps = np.round(series / RESOLUTION).astype(np.int32)
    for _ in range(DIFFERENCES):
        steps = np.diff(steps, axis=1, prepend=0)
    folded = (steps << 1) ^ (steps >> 31)
    return np.array([folded >> shift & 255 for shift in (24, 16, 8, 0)], np.uint8)


if __name__ == "__main__":
    study = cv.load(sys.argv[1])
    kept, columns, signs = quarter(study[0].positions[0])
    runs = (run.positions.reshape(len(run.times), -1)[:, kept].T for run in study)
    np.savez_compressed(
        SAMPLE_FILE,
        parameter_names=study.parameter_names,
        samples=study.samples,
        rest_radii=[source.rest_radius for source in study.sources],
        times=study.sources[0].times,
        triangles=study.sources[0].triangles.astype(np.int16),
        columns=columns,
        signs=signs,
        **{f"run_{index}": byte_planes(series) for index, series in enumerate(runs)},
    )
    for written, read in zip(study, cv.sample_study(), strict=True):
        np.testing.assert_allclose(read.positions, written.positions, rtol=0, atol=RESOLUTION / 2)
