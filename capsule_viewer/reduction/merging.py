"""One orthonormal basis for many compressed matrices, grown as they arrive."""

from collections.abc import Sequence

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.svd import left_singular, padded
from capsule_viewer.reduction.compression import LowRank

ROUND_OFF = 1e-13


class SharedBasis:
    """Rows that span everything added so far. Memory follows the rank, not the number of matrices."""

    def __init__(self, width: int) -> None:
        self._store = np.empty((0, width))
        self._size = 0

    @property
    def rows(self) -> Array:
        return self._store[: self._size]

    def add(self, matrix: LowRank, accuracy: float) -> tuple[Array, Array]:
        """Grow until the matrix is spanned. Return its coordinates, and a bound on each row's error."""
        coordinates = matrix.rows @ self.rows.T
        outside = matrix.rows - coordinates @ self.rows
        rotation, values = left_singular(outside, accuracy)
        reach = np.abs(matrix.left @ rotation * values).max(axis=0, initial=0)
        floor = max(matrix.noise, ROUND_OFF * float(np.linalg.norm(coordinates)), ROUND_OFF * values.sum())
        new = (reach > accuracy) & (values > floor)
        added = self._append((rotation[:, new] / values[new]).T @ outside)
        extra = outside @ added.T
        outside -= extra @ added
        lost = np.einsum("ni,ni->n", matrix.left @ (outside @ outside.T), matrix.left)
        return matrix.left @ np.hstack([coordinates, extra]), matrix.errors + np.sqrt(lost.clip(0))

    def add_vector(self, vector: Array, accuracy: float) -> tuple[Array, float]:
        whole = LowRank(np.ones((1, 1)), vector[None], np.zeros(1), 0.0, float(vector @ vector))
        coordinates, errors = self.add(whole, accuracy)
        return coordinates[0], float(errors[0])

    def widened(self, coordinates: Array) -> Array:
        """Earlier coordinates, with zeros for the rows added since."""
        return np.pad(coordinates, (0, self._size - len(coordinates)))

    def stacked(self, slices: Sequence[Array]) -> tuple[Array, Array]:
        """Slices (T, rank so far) as one tensor (R, J, T), and the R ≥ 1 rows of its basis."""
        rows = padded(self.rows.T, 1).T
        tensor = np.zeros((len(rows), len(slices), len(slices[0])))
        for index, coordinates in enumerate(slices):
            tensor[: coordinates.shape[1], index] = coordinates.T
        return tensor, rows

    def _append(self, directions: Array) -> Array:
        """Add nearly orthonormal directions, making them exactly so."""
        directions = directions - directions @ self.rows.T @ self.rows
        squares, rotation = np.linalg.eigh(directions @ directions.T)
        sound = squares > 0.25
        added = (rotation[:, sound] / np.sqrt(squares[sound])).T @ directions
        size = self._size + len(added)
        if size > len(self._store):
            store = np.empty((2 * size, self._store.shape[1]))
            store[: self._size] = self.rows
            self._store = store
        self._store[self._size : size] = added
        self._size = size
        return added
