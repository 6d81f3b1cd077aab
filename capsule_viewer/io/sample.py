"""The study that ships with the product. resources/README.md describes its encoding."""

from functools import partial
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, locked
from capsule_viewer.base.resources import RESOURCES
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import RunSource, Study

SAMPLE_FILE = RESOURCES / "channel_study.npz"
RESOLUTION = 1e-6
DIFFERENCES = 3


def sample_study() -> Study:
    """55 runs of a neo-Hookean capsule in a square channel, over Ca and a/ℓ."""
    with np.load(SAMPLE_FILE) as file:
        names, samples, radii = file["parameter_names"], file["samples"], file["rest_radii"]
        times, triangles = locked(file["times"]), locked(file["triangles"].astype(np.int64))
        vertices = len(file["columns"]) // 3

    sources = []
    for index, (values, radius) in enumerate(zip(samples, radii, strict=True)):
        parameters = Parameters(dict(zip(names, values, strict=True)))
        name = "sample/" + "_".join(f"{key}{value:g}" for key, value in parameters.items())
        reader = partial(_read, index, triangles, times, parameters)
        sources.append(RunSource(name, parameters, times, triangles, vertices, float(radius), reader))
    return Study(sources, Channel(half_width=1.0))


def _read(index: int, triangles: Indices, times: Array, parameters: Parameters) -> Run:
    return Run(_positions(SAMPLE_FILE, index), triangles, times, parameters)


def _positions(path: Path, index: int) -> Array:
    with np.load(path) as file:
        planes, columns, signs = file[f"run_{index}"], file["columns"], file["signs"]
    steps = np.zeros(planes.shape[1:], np.int32)
    for plane in planes:
        steps <<= 8
        steps |= plane
    steps = (steps >> 1) ^ -(steps & 1)
    for _ in range(DIFFERENCES):
        steps.cumsum(axis=1, out=steps)
    positions = np.ascontiguousarray(steps.T).take(columns, axis=1) * (RESOLUTION * signs)
    return locked(positions).reshape(len(positions), -1, 3)


def is_sample(study: Study) -> bool:
    """Whether every run is one of the sample's."""
    return all(getattr(source.read, "func", None) is _read for source in study.sources)
