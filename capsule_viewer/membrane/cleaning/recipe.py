"""How to make a membrane of a raw mesh. One recipe serves every snapshot with the same elements."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, Indices, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.cleaning.elements import triangulated
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.cleaning.topology import edges, groups, welded, wrongly_wound

ON_CELLS = " (cells)"
SEAM_SLACK = 10


class NotAMesh(InputError):
    """A sound file that holds no membrane."""


@dataclass(frozen=True, eq=False)
class Recipe:
    vertices: Indices  # the raw point of each vertex
    triangles: Indices
    rows: Indices  # the raw element of each triangle
    seams: Indices  # pairs of raw points that are one vertex, (2, K)
    tolerance: float
    fields: tuple[str, ...]
    notes: tuple[str, ...]

    @cached_property
    def pieces(self) -> Indices:
        """The number of each vertex's cell, from 0."""
        return groups(edges(self.triangles), len(self.vertices))

    @cached_property
    def cells(self) -> int:
        return int(self.pieces.max()) + 1

    def same_mesh(self, other: "Recipe") -> bool:
        return self.triangles is other.triangles or np.array_equal(self.triangles, other.triangles)

    def holds_for(self, points: Array) -> bool:
        """Whether the welded points are still together."""
        gaps = points[self.seams[0]] - points[self.seams[1]]
        return not (np.abs(gaps) > SEAM_SLACK * self.tolerance).any()

    def of_cell(self, number: int) -> "Recipe":
        inside = self.pieces == number
        kept = inside[self.triangles[:, 0]]
        triangles = locked((inside.cumsum() - 1)[self.triangles[kept]])
        return replace(self, vertices=self.vertices[inside], triangles=triangles, rows=self.rows[kept])

    def field(self, raw: RawMesh, name: str) -> NDArray[Any]:
        if name in raw.point_data:
            values = raw.point_data[name][self.vertices]
        else:
            values = raw.cell_data[name if name in raw.cell_data else name.removesuffix(ON_CELLS)][self.rows]
        values = values.reshape(len(values), -1).astype(values.dtype.newbyteorder("="), copy=False)
        return values[:, 0] if values.shape[1] == 1 else values


class Template(NamedTuple):
    """A mesh that has been cleaned. Other runs on the same elements share its recipe, and its memory."""

    raw: RawMesh
    recipe: Recipe

    def fitted_to(self, raw: RawMesh) -> Recipe | None:
        if not (raw.has_elements_of(self.raw) and self.recipe.holds_for(raw.points)):
            return None
        names = field_names(raw)
        return self.recipe if names == self.recipe.fields else replace(self.recipe, fields=names)


def field_names(raw: RawMesh) -> tuple[str, ...]:
    return (*raw.point_data, *(name + ON_CELLS * (name in raw.point_data) for name in raw.cell_data))


def recipe_for(raw: RawMesh, source: str) -> Recipe:
    """Split into triangles, weld, drop what no triangle uses, and wind outwards."""
    triangles, rows = triangulated(raw.blocks)
    if len(triangles) and not len(raw.points):
        raise NotAMesh(
            f"{source} holds elements, but no vertices were found for them. Put the snapshots beside it, "
            "as .txt, .dat, .csv or .npy files."
        )
    if not len(triangles):
        kinds = ", ".join(sorted({block.kind for block in raw.blocks if len(block.nodes)}))
        raise NotAMesh(
            f"{source} holds no surface{f', only elements of the kind {kinds}' * bool(kinds)}. "
            "Give a mesh of triangles, quads or solids."
        )
    originals, tolerance = welded(raw.points, triangles)
    copies = np.flatnonzero(originals != np.arange(len(originals)))
    kept = _distinct(originals[triangles])
    if not kept.size:
        raise InputError(f"{source} has no triangle with three corners. Write it again, or remove it.")
    used = np.bincount((corners := originals[triangles[kept]]).ravel()) > 0
    vertices, clean = np.flatnonzero(used), (used.cumsum(dtype=np.int64) - 1)[corners]
    turn = wrongly_wound(raw.points[vertices], clean)
    clean[turn] = clean[turn][:, [0, 2, 1]]
    counts = {
        "{} repeated points were welded.": len(copies),
        "{} flat or repeated triangles were dropped.": 0 if len(copies) else len(triangles) - len(kept),
        "{} triangles were turned to face outwards, or as their neighbours do.": turn.sum(),
    }
    notes = tuple(text.format(count) for text, count in counts.items() if count)
    seams = np.array([copies, originals[copies]])
    return Recipe(vertices, locked(clean), rows[kept], seams, tolerance, field_names(raw), raw.notes + notes)


def _distinct(triangles: Indices) -> Indices:
    """The first of each set of triangles on the same three different vertices."""
    corners = np.sort(triangles, axis=1)
    order = np.lexsort(corners.T.astype(np.min_scalar_type(corners.max())))  # short numbers sort faster
    first = order[np.concatenate([[True], np.diff(corners[order], axis=0).any(axis=1)])]
    return np.sort(first[np.diff(corners[first], axis=1).all(axis=1)])
