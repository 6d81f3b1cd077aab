"""COMSOL's exports, which hold every time, and perhaps a sweep, in the names of their arrays."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.io.formats.shot import NUMBER, Hints, NeedsMesh, Shot, whole
from capsule_viewer.membrane.cleaning.raw import Block, RawMesh, blocks_of
from capsule_viewer.membrane.cleaning.topology import edges
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.stored_fields import StoredFields

SIGNATURE = re.compile(rb"(?m)^%.*(COMSOL|@ *(\d+: *)?\w+=|Coordinates\s*$)")
SETTING = rf"([^\W\d_][\w.]*)=({NUMBER})"
COLUMN = re.compile(
    rf'(?:"|\s)*(\S.*?)\s*@\s*(?:\d+:\s*)?((?:{SETTING}(?:\s[^\s,=@]+(?=,\s))?(?:,\s+(?=[\w.]+=))?)+)[",;]*'
)
UNIT = re.compile(r"[ _]*\([^()]*\)$")
SECTIONS = {"triangles": "polygon", "quadrilaterals": "pixel", "tetrahedra": "tetra", "hexahedra": "voxel"}
HULL = "The file has no triangles, so its points were joined as seen from their centre (--mesh gives a mesh)."


def instants(mesh: RawMesh) -> list[Shot]:
    """A shot for each time in names such as u_@_t=0.1,_Ca=2; none if there are no such names."""
    found: dict[tuple[tuple[str, float], ...], dict[str, str]] = defaultdict(dict)
    for name in mesh.point_data:
        quantity, _, settings = name.rpartition("@")
        if quantity and (pairs := re.findall(SETTING, settings)):
            found[tuple((k, float(v)) for k, v in pairs)][UNIT.sub("", quantity.strip("_ "))] = name

    def load(names: dict[str, str]) -> RawMesh:
        return replace(mesh, point_data=StoredFields(names, lambda name: mesh.point_data[names[name]]))

    return [
        Shot(
            partial(load, names), dict(pairs).get("t"), sweep=Parameters({k: v for k, v in pairs if k != "t"})
        )
        for pairs, names in found.items()
    ]


def read_text(path: Path, hints: Hints) -> list[Shot]:
    """The spreadsheet form, with one row for each point, and the sectionwise form."""
    sections = re.findall(r"(?m)^%(.*)\n((?:[^%\n].*\n?|\n)+)", whole(path).decode("utf-8-sig", "replace"))
    tables = [(title.strip(), _rows(body)) for title, body in sections if body.strip()]
    title, rows = tables[0]
    points = rows[:, :3]
    header = re.sub(r"^(?:[xyzXYZ][\s,;]+){3}", "", title)
    names = [f"{quantity} @ {settings}" for quantity, settings, *_ in COLUMN.findall(header)]
    names = names or re.split(r"\s{2,}|[,;]", header)[: rows.shape[1] - 3]
    fields = dict(zip(names, rows[:, 3:].T, strict=True))
    fields |= {name[6:-1]: values.ravel() for name, values in tables if name.startswith("Data (")}
    kinds = [
        (SECTIONS.get(name[10:-1], name), nodes - 1)
        for name, nodes in tables
        if name.startswith("Elements (")
    ]
    if kinds:
        mesh = RawMesh(points, blocks_of(*kinds), fields)
    elif hints.mesh:
        mesh = RawMesh(points, _on_points(hints.mesh, points), fields)
    else:
        mesh = RawMesh(points, blocks_of(("polygon", _hull(path, points))), fields, notes=(HULL,))
    return instants(mesh) or [Shot(lambda: mesh)]


def _rows(text: str) -> Array:
    plain = text.replace(",", ".").replace(";", " ") if ";" in text else text.replace(",", " ")
    return np.loadtxt(plain.splitlines(), ndmin=2)


def _on_points(mesh: RawMesh, points: Array) -> tuple[Block, ...]:
    """The mesh's elements, renumbered: an export lists the points in its own order."""
    from scipy.spatial import KDTree

    if not len(mesh.points):
        return mesh.blocks
    gaps, numbers = KDTree(points).query(mesh.points)
    if gaps.max() > 1e-3 * np.ptp(points, axis=0).max():
        raise ValueError("its points are not those of the mesh")
    return tuple(block._replace(nodes=numbers[block.nodes]) for block in mesh.blocks)


def _hull(path: Path, points: Array) -> Indices:
    """Triangles of a closed surface that is all in sight of its centre."""
    from scipy.spatial import ConvexHull

    offsets = points - points.mean(axis=0)
    if (radii := row_norms(offsets)).min() < 0.3 * radii.max() or np.linalg.matrix_rank(offsets) < 3:
        raise NeedsMesh(path)
    triangles = ConvexHull(offsets / radii[:, None]).simplices
    lengths = row_norms(np.diff(points[edges(triangles)], axis=1))
    if lengths.max() > 4 * np.median(lengths):
        raise NeedsMesh(path)
    return triangles
