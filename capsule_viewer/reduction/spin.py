"""Separating the turning of a tank-treading membrane from its shape.

Runs turn at different rates, so their vertices soon have little to do with one another. Turned back,
each run is a shape that settles and an angle that grows, and both of those interpolate and forecast well.
"""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, lock_fields, row_norms
from capsule_viewer.reduction.harmonics import Harmonics, sphere_labels
from capsule_viewer.reduction.hosvd import Hosvd, decompose

LEAST_TURN = 0.5  # radians
CALMER = 0.6  # the most that the shape's path may measure once turned back, over what it did before
KEPT = 1e-6  # of the largest singular value


@dataclass(frozen=True, eq=False)
class Spin:
    """Each run's `angles` (J, T), and the HOSVD of its `shapes` turned back, as harmonic coefficients."""

    harmonics: Harmonics
    angles: Array
    shapes: Hosvd

    def __post_init__(self) -> None:
        lock_fields(self)

    def turned(self, coordinates: Array, angles: Array) -> Array:
        """The coefficients (T, n, 3) of shapes, given in the modes of `shapes`, at these angles."""
        coefficients = coordinates @ self.shapes.factors[0].T
        return self.harmonics.turned(coefficients.reshape(len(angles), -1, 3), angles)


def find_spin(hosvd: Hosvd, rest_coordinates: Array, rest_modes: Array) -> Spin | None:
    """The spin of runs whose displacements have this HOSVD, if they tank-tread."""
    if (labels := sphere_labels((rest_coordinates[0] @ rest_modes).reshape(-1, 3))) is None:
        return None
    vectors = np.vstack([hosvd.factors[0].T, rest_modes]).reshape(-1, len(labels), 3)
    vectors = vectors - vectors.mean(axis=1, keepdims=True)

    def run(index: int, parts: Array) -> Array:
        """What `parts` holds for each vector, for the run's whole shape at each time."""
        coordinates = hosvd.mixed(np.eye(1, len(rest_coordinates), index))[0]
        rest = np.broadcast_to(rest_coordinates[index], (len(coordinates), len(rest_modes)))
        return np.tensordot(np.hstack([coordinates, rest]), parts, axes=1)

    runs, linear_parts = range(len(rest_coordinates)), np.linalg.pinv(labels - labels.mean(axis=0)) @ vectors
    turns = np.array([_turns(run(index, linear_parts)) for index in runs])
    axes = np.linalg.eigh(np.einsum("jna,jnb->ab", turns, turns))[1]
    axes[:, 0] *= np.linalg.det(axes)
    angles = np.pad(turns @ axes[:, 2], ((0, 0), (1, 0))).cumsum(axis=1)
    if np.abs(angles).max() < LEAST_TURN:
        return None
    harmonics = Harmonics(labels @ axes)
    parts = harmonics.coefficients(vectors.reshape(len(vectors), -1))
    shapes = np.array(
        [harmonics.turned(run(j, parts), -angles[j]).reshape(angles.shape[1], -1) for j in runs]
    )
    before = sum(_path(run(index, parts)) for index in runs)
    if sum(map(_path, shapes)) > CALMER * before:
        return None
    full = decompose(shapes.transpose(2, 0, 1))
    first, second, third = (int((values > KEPT * values[0]).sum()) for values in full.singular_values)
    return Spin(harmonics, angles, full.truncated((first, second, third)))


def _turns(maps: Array) -> Array:
    """The rotation vector of the labels at each step, given the linear maps (T, 3, 3) from them to space."""
    gram = maps[:-1] @ maps[:-1].swapaxes(1, 2)
    gram += 1e-12 * np.abs(gram).max() * np.eye(3)
    steps = np.linalg.solve(gram, maps[:-1] @ maps[1:].swapaxes(1, 2))
    sines = (steps - steps.swapaxes(1, 2))[:, [2, 0, 1], [1, 2, 0]] / 2
    sizes = row_norms(sines).clip(1e-300)
    return sines * (np.arctan2(sizes, (np.einsum("nii->n", steps) - 1) / 2) / sizes)[:, None]


def _path(states: Array) -> float:
    return float(row_norms(np.diff(states.reshape(len(states), -1), axis=0)).sum())
