"""Following each vertex from one snapshot to the next, however the solver numbers them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.cleaning.recipe import Recipe, recipe_for
from capsule_viewer.membrane.cleaning.topology import members
from capsule_viewer.membrane.run import centroids, mean_radius

RENUMBERED = "The vertices are renumbered between snapshots, and were matched through the triangles."
REORDERED = "The cells change places in the files, and were matched by position."


class Follower:
    """Gives each snapshot in turn its recipe. Recipes share their `triangles` until the mesh changes."""

    _recipe: Recipe
    _cells: "Cells | None"

    def __init__(self, first: RawMesh, recipe: Recipe) -> None:
        self.notes: set[str] = set()
        self._raw = first
        self._start(recipe, first)

    def follow(self, raw: RawMesh, source: str) -> Recipe:
        if not (raw.has_elements_of(self._raw) and self._recipe.holds_for(raw.points)):
            if len(raw.points) == len(self._raw.points) and raw.is_start_of(self._raw):
                raise InputError(
                    f"{source} is cut off: it lacks the last elements. Copy it again, or remove it."
                )
            fresh = recipe_for(raw, source)
            if matched := self._matched(fresh, raw):
                self._recipe = matched
            else:
                self._start(fresh, raw)
        if self._cells and (order := self._cells.order(raw.points[self._recipe.vertices])) is not None:
            self._recipe = self._cells.reordered(self._recipe, order)
            self.notes.add(REORDERED)
        self._raw = raw
        return self._recipe

    def _start(self, recipe: Recipe, raw: RawMesh) -> None:
        self._recipe = recipe
        self._cells = Cells(recipe, raw.points[recipe.vertices]) if recipe.cells > 1 else None

    def _matched(self, fresh: Recipe, raw: RawMesh) -> Recipe | None:
        """The fresh recipe in the numbering so far, if it is the same mesh."""
        old = self._recipe
        if fresh.triangles.shape != old.triangles.shape or len(fresh.vertices) != len(old.vertices):
            return None
        for numbers in _numberings(old, fresh, self._raw.points[old.vertices], raw.points[fresh.vertices]):
            before, after = np.sort(numbers[old.triangles], axis=1), np.sort(fresh.triangles, axis=1)
            old_order, order = np.lexsort(before.T), np.lexsort(after.T)
            if np.array_equal(before[old_order], after[order]):
                if (np.diff(numbers) != 1).any():
                    self.notes.add(RENUMBERED)
                rows = fresh.rows[order[np.argsort(old_order)]]
                return replace(fresh, vertices=fresh.vertices[numbers], triangles=old.triangles, rows=rows)
        return None


def _numberings(old: Recipe, fresh: Recipe, before: Array, after: Array) -> Iterator[Indices]:
    """Guesses at each old vertex's new number, for the triangles to confirm."""
    from scipy.spatial import KDTree

    numbers = np.arange(len(before))
    yield numbers.copy()
    numbers[old.triangles] = fresh.triangles
    yield numbers
    yield KDTree(after - centroids(after)).query(before - centroids(before))[1]


class Cells:
    """Where the cells of one file are heading. Cells with the same triangles may change places in it."""

    def __init__(self, recipe: Recipe, vertices: Array) -> None:
        self._pieces, self._counts = recipe.pieces, np.bincount(recipe.pieces)
        self._vertices, self._triangles = (
            members(recipe.pieces),
            members(recipe.pieces[recipe.triangles[:, 0]]),
        )
        shapes = [
            np.searchsorted(own, recipe.triangles[rows]).tobytes()
            for own, rows in zip(self._vertices, self._triangles, strict=True)
        ]
        self._kinds = np.array([shapes.index(shape) for shape in shapes])
        self._radii = np.array([mean_radius(vertices[own]) for own in self._vertices])
        self._centres = self._centres_of(vertices)
        self._steps: Array | None = None

    def order(self, vertices: Array) -> Indices | None:
        """The place of each cell in this snapshot, or None if each has kept its own."""
        centres, order = self._centres_of(vertices), None
        moves = centres - self._centres
        if not moves.any():
            return None
        steps = moves.mean(axis=0) + 0 * moves if self._steps is None else self._steps
        if (np.minimum(row_norms(moves - steps), row_norms(moves)) > self._radii).sum() > 1:
            order = self._nearest(self._centres + steps, centres)
            centres = centres if order is None else centres[order]
            moves = centres - self._centres
        jumped = row_norms(moves - steps) > 2 * self._radii
        self._steps = moves if self._steps is None else np.where(jumped[:, None], steps, moves)
        self._centres = centres
        return order

    def reordered(self, recipe: Recipe, order: Indices) -> Recipe:
        vertices, rows = recipe.vertices.copy(), recipe.rows.copy()
        for cell, place in enumerate(order):
            vertices[self._vertices[cell]] = recipe.vertices[self._vertices[place]]
            rows[self._triangles[cell]] = recipe.rows[self._triangles[place]]
        return replace(recipe, vertices=vertices, rows=rows)

    def _nearest(self, expected: Array, centres: Array) -> Indices | None:
        """The logarithm lets one cell go far, across a periodic box, rather than move all the others."""
        from scipy.optimize import linear_sum_assignment
        from scipy.spatial.distance import cdist

        misses = cdist(expected, centres) / (self._radii.mean() or 1)
        costs = np.where(self._kinds[:, None] == self._kinds, np.log(misses + 0.05), np.inf)
        cells, order = linear_sum_assignment(costs)
        moved = order != cells
        return (
            order
            if moved.any() and np.percentile(misses[cells, order][moved], 40, method="lower") < 1
            else None
        )

    def _centres_of(self, vertices: Array) -> Array:
        return np.column_stack([np.bincount(self._pieces, each) / self._counts for each in vertices.T])
