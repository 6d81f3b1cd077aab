"""XDMF. VTK and meshio do not join the collections that FEniCS writes, one for each function."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import h5py
import numpy as np
from numpy.typing import NDArray

from capsule_viewer.io.formats.containers import numbers_in
from capsule_viewer.io.formats.shot import Hints, Shot, check_size, time_in, whole
from capsule_viewer.membrane.cleaning.raw import Block, Fields, RawMesh, blocks_of, joined
from capsule_viewer.membrane.cleaning.recipe import NotAMesh
from capsule_viewer.membrane.stored_fields import StoredFields

KINDS = {
    **{"triangle": ("polygon", 3), "quadrilateral": ("polygon", 4), "polygon": ("polygon", 0)},
    **{"triangle6": ("triangle6", 6), "tri6": ("triangle6", 6), "quadrilateral8": ("quad8", 8)},
    **{"quadrilateral9": ("quad9", 9), "tetrahedron": ("tetra", 4), "tetrahedron10": ("tetra10", 10)},
    **{"hexahedron": ("hexahedron", 8), "wedge": ("wedge", 6), "pyramid": ("pyramid", 5)},
}
CODES = {  # of a mixed topology. Those of no size are followed by theirs
    **{
        1: ("vertex", 0),
        2: ("line", 0),
        3: KINDS["polygon"],
        4: KINDS["triangle"],
        5: KINDS["quadrilateral"],
    },
    **{
        6: KINDS["tetrahedron"],
        7: KINDS["pyramid"],
        8: KINDS["wedge"],
        9: KINDS["hexahedron"],
        34: ("line", 3),
    },
    **{35: ("quad9", 9), 36: ("triangle6", 6), 37: ("quad8", 8), 38: ("tetra10", 10)},
}
INCLUDE = "{*}include"


def read(path: Path, hints: Hints) -> list[Shot]:
    document = Document(path)
    grids = defaultdict(list)
    for time, grid in _leaves(document.root.findall("Domain")[0], None):
        grids[time].append(grid)
    if len(grids) > 1:
        grids.pop(None, None)  # the mesh that the steps refer to
    return [document.shot(time, each) for time, each in grids.items()]


class Document:
    def __init__(self, path: Path) -> None:
        self.path, self.root = path, fromstring(whole(path))
        self._meshes = [grid for grid in self.root.iter("Grid") if grid.find("Geometry") is not None]

    def shot(self, time: float | None, grids: list[Element]) -> Shot:
        items = [item for grid in grids for item in grid.iter("DataItem") if item.get("Format") == "HDF"]
        files = tuple(dict.fromkeys(str(self._place(item)[0]) for item in items))
        if time is None and files and Path(files[0]).exists():
            with h5py.File(files[0]) as file:
                time = time_in(numbers_in(file.attrs))
        return Shot(partial(self._load, grids), time, files)

    def _load(self, grids: list[Element]) -> RawMesh:
        """Grids on the same points are one part, with the arrays of them all."""
        parts: dict[str, tuple[Element, Element, list[Element]]] = {}
        for grid in grids:
            geometry, topology = self._own(grid, "Geometry"), self._own(grid, "Topology")
            key = "".join("".join(self._target(item).itertext()) for item in geometry).strip()
            parts.setdefault(key, (geometry, topology, []))[2].extend(grid.findall("Attribute"))
        meshes = [self._mesh(*part) for part in parts.values()]
        if len(meshes) > 1 and all(np.array_equal(mesh.points, meshes[0].points) for mesh in meshes):
            geometry, topology, _ = next(iter(parts.values()))
            return self._mesh(geometry, topology, [each for part in parts.values() for each in part[2]])
        return joined(meshes)

    def _mesh(self, geometry: Element, topology: Element, attributes: list[Element]) -> RawMesh:
        blocks = self._blocks(topology)
        axes = [self._values(item) for item in geometry.findall("DataItem")]
        width = 2 if (geometry.get("GeometryType") or geometry.get("Type")) == "XY" else 3
        points = axes[0].reshape(-1, width) if len(axes) == 1 else np.column_stack([a.ravel() for a in axes])
        attributes = [each for each in attributes if each.get("ItemType") != "FiniteElementFunction"]

        def fields(centre: str, count: int) -> Fields:
            items = {
                a.attrib["Name"]: a.findall("DataItem")[0]
                for a in attributes
                if a.get("Center", "Node") == centre
            }
            return StoredFields(items, lambda name: self._values(items[name]).reshape(count, -1))

        cells = sum(len(block.rows) for block in blocks)
        return RawMesh(points, blocks, fields("Node", len(points)), fields("Cell", cells))

    def _blocks(self, topology: Element) -> tuple[Block, ...]:
        name = topology.get("TopologyType") or topology.get("Type") or ""
        if name.lower() == "mixed":
            return _mixed(self._values(topology.findall("DataItem")[0]).ravel().astype(np.int64).tolist())
        if (known := KINDS.get(name.lower().replace("_", ""))) is None:
            raise NotAMesh(f"{self.path} has the topology {name}. Give triangles, quads or solids.")
        nodes = self._values(topology.findall("DataItem")[0])
        nodes = nodes.reshape(-1, known[1] or int(topology.attrib["NodesPerElement"]))
        return blocks_of((known[0], nodes - int(topology.get("BaseOffset", 0))))

    def _own(self, grid: Element, tag: str) -> Element:
        """A grid's geometry or topology: its own, else that of the grid that it includes."""
        if (own := grid.find(tag)) is None:
            pointers = " ".join(each.get("xpointer", "") for each in grid.findall(INCLUDE))
            names = re.findall(r"@Name=['\"]([^'\"]*)", pointers)
            holders = (
                [each for each in self.root.iter("Grid") if each.get("Name") in names]
                if len(self._meshes) > 1
                else []
            )
            own = next(found for each in (*holders, *self._meshes) for found in each.iter(tag))
        return self._target(own)

    def _target(self, item: Element) -> Element:
        if not (reference := item.get("Reference")):
            return item
        place = (item.text or "").strip() if reference == "XML" else reference
        return self.root.findall(place.removeprefix("/Xdmf/"))[0]

    def _place(self, item: Element) -> tuple[Path, str]:
        file, _, name = (item.text or "").strip().rpartition(":")
        return self.path.parent / file, name

    def _values(self, item: Element, rows: tuple[slice, ...] = ()) -> NDArray[Any]:
        item = self._target(item)
        if (item.get("ItemType") or item.get("Type")) == "HyperSlab":
            starts, strides, counts = self._values(item[0]).astype(int).reshape(3, -1)
            return self._values(item[1], tuple(map(slice, starts, starts + strides * counts, strides)))
        if item.get("Format", "XML") == "XML":
            shape = [int(size) for size in item.get("Dimensions", "-1").split()]
            return np.array((item.text or "").split(), float).reshape(shape)[rows]
        if item.get("Format") != "HDF":
            raise NotAMesh(f"{self.path} keeps its arrays as {item.get('Format')}. Write them as HDF or XML.")
        path, name = self._place(item)
        with h5py.File(path) as file:
            check_size(8 * math.prod(np.broadcast_to(0, file[name].shape)[rows].shape))
            return file[name][rows]


def _mixed(numbers: list[int]) -> tuple[Block, ...]:
    elements, rest = defaultdict(list), iter(numbers)
    for row, code in enumerate(rest):
        kind, size = CODES[code]
        size = size or next(rest)
        elements[kind, size].append([row, *islice(rest, size)])
    tables = {kind: np.array(rows).reshape(len(rows), 1 + kind[1]) for kind, rows in elements.items()}
    return tuple(
        Block(kind, table[:, 1:].astype(np.int64), table[:, 0]) for (kind, _), table in tables.items()
    )


def _leaves(parent: Element, time: float | None) -> Iterator[tuple[float | None, Element]]:
    listed = [
        float(each)
        for item in parent.findall("Time[@TimeType='List']/DataItem")
        for each in (item.text or "").split()
    ]
    for number, grid in enumerate(parent.findall("Grid")):
        stated = grid.find("Time[@Value]")
        own = listed[number] if listed else time if stated is None else float(stated.attrib["Value"])
        if grid.find("Grid") is not None:
            yield from _leaves(grid, own)
        elif grid.get("GridType", "Uniform") == "Uniform":
            yield own, grid
