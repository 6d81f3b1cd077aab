"""A snapshot as its file holds it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.membrane.stored_fields import StoredFields

Fields = Mapping[str, NDArray[Any]]
COMPONENT = re.compile(r"(.*?)[ _,.:(-]*([xX1]|[xX][ _-]component)\)?")
VERTEX_ID = re.compile(r"(global|vertex|node|point|globalnode|globalpoint)?[ _]?ids?", re.IGNORECASE)
CELL_ID = re.compile(r"(cell|object|body|capsule)[ _]?ids?", re.IGNORECASE)


class Block(NamedTuple):
    """Elements of one kind: their `nodes` (n, k), and their `rows` in the cell data."""

    kind: str
    nodes: Indices
    rows: Indices

    def same_as(self, other: "Block") -> bool:
        alike = self.kind == other.kind and np.array_equal(self.nodes, other.nodes)
        return alike and np.array_equal(self.rows, other.rows)


@dataclass(frozen=True, eq=False)
class RawMesh:
    points: Array
    blocks: tuple[Block, ...]
    point_data: Fields = field(default_factory=dict)
    cell_data: Fields = field(default_factory=dict)
    labels: Mapping[str, float] = field(default_factory=dict)  # numbers on the whole mesh
    notes: tuple[str, ...] = ()

    def has_elements_of(self, other: "RawMesh") -> bool:
        if len(self.points) != len(other.points) or len(self.blocks) != len(other.blocks):
            return False
        pairs = zip(self.blocks, other.blocks, strict=True)
        return all(a is b or a.same_as(b) for a, b in pairs)

    def is_start_of(self, other: "RawMesh") -> bool:
        """Whether it has just the first of the other's elements, as a text file that was cut off."""
        own, all_of = (
            np.concatenate([[], *(b.nodes.ravel() for b in each.blocks)]) for each in (self, other)
        )
        return len(own) < len(all_of) and np.array_equal(own, all_of[: len(own)])


def blocks_of(*kinds_and_nodes: tuple[str, NDArray[Any]]) -> tuple[Block, ...]:
    """Blocks whose cell data follow one another."""
    blocks, start = [], 0
    for kind, nodes in kinds_and_nodes:
        if nodes.dtype.kind == "f" and not ((np.abs(nodes) < 2**53) & (nodes == nodes.round())).all():
            raise ValueError("its vertex numbers are not whole")
        blocks.append(Block(kind, nodes.astype(np.int64), start + np.arange(len(nodes))))
        start += len(nodes)
    return tuple(blocks)


def joined(parts: Sequence[RawMesh]) -> RawMesh:
    """One mesh of several, with the arrays that all of them have."""
    parts = [part for part in parts if len(part.points)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    blocks, points, rows = [], 0, 0
    for part in parts:
        blocks += [Block(kind, nodes + points, own + rows) for kind, nodes, own in part.blocks]
        points, rows = points + len(part.points), rows + sum(len(block.rows) for block in part.blocks)

    def common(holders: list[Fields]) -> Fields:
        names = [name for name in holders[0] if all(name in holder for holder in holders)]
        return StoredFields(names, lambda name: np.concatenate([holder[name] for holder in holders]))

    return replace(
        parts[0],
        points=np.concatenate([part.points for part in parts]),
        blocks=tuple(blocks),
        point_data=common([part.point_data for part in parts]),
        cell_data=common([part.cell_data for part in parts]),
    )


def with_vectors(fields: Fields) -> Fields:
    """Arrays such as ux, uy, uz or U1, U2, U3 or u, v, w, as one array of vectors each."""
    triples: dict[str, tuple[str, ...]] = {"u": ("u", "v", "w"), "U": ("U", "V", "W")}
    for name in fields:
        if (match := COMPONENT.fullmatch(name)) and match[1]:
            letters, place = {"x": "xyz", "X": "XYZ", "1": "123"}[match[2][0]], match.start(2)
            triples[match[1]] = tuple(name[:place] + each + name[place + 1 :] for each in letters)
    found = {vector: names for vector, names in triples.items() if all(name in fields for name in names)}
    used = {name for names in found.values() for name in names}
    sources = found | {name: (name,) for name in fields if name not in used}
    return StoredFields(sources, partial(_side_by_side, fields, sources)) if found else fields


def by_identity(raw: RawMesh) -> RawMesh:
    """With the points in the order of the solver's own numbers, if it wrote any."""
    vertex, cell = ([n for n in raw.point_data if name.fullmatch(n)][:1] for name in (VERTEX_ID, CELL_ID))
    if not vertex:
        return raw
    keys = np.column_stack([raw.point_data[name] for name in cell + vertex])
    _, order, places = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    if len(order) < len(keys) and not np.allclose(raw.points[order][places.ravel()], raw.points, atol=0):
        return raw
    blocks = tuple(block._replace(nodes=places.ravel()[block.nodes]) for block in raw.blocks)
    fields = StoredFields(raw.point_data, lambda name: raw.point_data[name][order])
    return replace(raw, points=raw.points[order], blocks=blocks, point_data=fields)


def _side_by_side(fields: Fields, sources: Mapping[str, Sequence[str]], name: str) -> NDArray[Any]:
    arrays = [fields[each] for each in sources[name]]
    return arrays[0] if len(arrays) == 1 else np.column_stack(arrays)
