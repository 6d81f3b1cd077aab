"""One zone of a Tecplot text file."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.io.formats.shot import check_size, time_in_title
from capsule_viewer.io.table import name_key
from capsule_viewer.membrane.cleaning.elements import grid_elements
from capsule_viewer.membrane.cleaning.raw import RawMesh, blocks_of

OTHER_RECORD = re.compile(
    r"\n\s*(TEXT|GEOMETRY|CUSTOMLABELS|DATASETAUXDATA|TITLE|VARIABLES)\b", re.IGNORECASE
)
CONNECTIVITY = -1
ELEMENTS = {"TRIANGLE": ("polygon", 3), "QUADRILATERAL": ("polygon", 4), "TETRAHEDRON": ("tetra", 4)}
ELEMENTS |= {"BRICK": ("hexahedron", 8), "LINESEG": ("line", 2)}


@dataclass(frozen=True, eq=False)
class Zone:
    names: list[str]
    settings: dict[str, str]
    body: str
    number: int
    shared: dict[int, "Zone"]  # the zone that holds each variable that this one lacks, or its CONNECTIVITY

    def get(self, *keys: str, default: str = "") -> str:
        return next((self.settings[key] for key in keys if key in self.settings), default)

    @property
    def time(self) -> float | None:
        stated = self.get("SOLUTIONTIME")
        return float(stated.upper().replace("D", "E")) if stated else time_in_title(self.get("T"))

    @cached_property
    def contents(self) -> tuple[list[NDArray[Any]], set[int], tuple[str, NDArray[Any]]]:
        """Each variable's values, which of them are on elements, and the elements."""
        form = self.get(
            "ZONETYPE", default="FE" + self.get("ET") if "ET" in self.settings else "ORDERED"
        ).upper()
        packing = self.get("DATAPACKING", "F").upper()
        ordered = form == "ORDERED" and not packing.startswith("FE")
        shape = [int(self.get(key, default="1")) for key in "IJK"]
        points = math.prod(shape) if ordered else int(self.get("N", "NODES", "I"))
        cells = math.prod(max(n - 1, 1) for n in shape) if ordered else int(self.get("E", "ELEMENTS", "J"))
        centred = {v for v, where in _listed(self.get("VARLOCATION")) if where.upper().startswith("CELL")}
        passive = {v for v, _ in _listed(self.get("PASSIVEVARLIST"))}
        own = [v for v in range(len(self.names)) if v not in self.shared and v not in passive]
        sizes = [cells if v in centred else points for v in own]
        numbers, total = _numbers(self.body), sum(sizes)
        if len(numbers) < total or min(points, cells) < 1 or (ordered and len(numbers) > total):
            raise ValueError(
                f"zone {self.number + 1} has {len(numbers)} numbers, and its points need {total}"
            )
        first_row = _numbers(self.body.lstrip().partition("\n")[0])
        if "POINT" in packing or (not packing and not centred and len(first_row) == len(own)):
            values = dict(zip(own, numbers[:total].reshape(points, -1).T, strict=True))
        else:
            values = dict(zip(own, np.split(numbers[:total], np.cumsum(sizes)[:-1]), strict=False))
        values |= {
            variable: zone.contents[0][variable] for variable, zone in self.shared.items() if variable >= 0
        }
        columns = [
            values[v] if v in values else np.zeros(cells if v in centred else points)
            for v in range(len(self.names))
        ]
        return (
            columns,
            centred,
            grid_elements(shape) if ordered else self._elements(form, cells, numbers[total:]),
        )

    def mesh(self) -> RawMesh:
        columns, centred, elements = self.contents
        keys = [name_key(name).removeprefix("coordinate") for name in self.names]
        axes = [keys.index(axis) for axis in "xyz"] if {*"xyz"} <= {*keys} else [0, 1, 2]
        fields = [(v, name, columns[v]) for v, name in enumerate(self.names) if v not in axes]
        return RawMesh(
            np.column_stack([columns[axis] for axis in axes]),
            blocks_of(elements),
            {name: values for v, name, values in fields if v not in centred},
            {name: values for v, name, values in fields if v in centred},
        )

    def _elements(self, form: str, count: int, numbers: NDArray[Any]) -> tuple[str, NDArray[Any]]:
        if CONNECTIVITY in self.shared:
            return self.shared[CONNECTIVITY].contents[2]
        kind, width = ELEMENTS.get(
            form.removeprefix("FE"), ("polygon", 4 if len(numbers) == 4 * count else 3)
        )
        if len(numbers) != count * width:
            raise ValueError(f"zone {self.number + 1} has {len(numbers)} numbers for {count} elements")
        return kind, numbers.reshape(count, width) - 1


def shared_with(settings: dict[str, str], earlier: list[Zone]) -> dict[int, Zone]:
    """A list with no zone's number, and the older D=(1, 2, FECONNECT), mean the zone before."""
    older = settings.get("D", "").upper().replace("FECONNECT", "0")
    sources = {int(variable) - 1: 0 for variable in re.findall(r"\d+", older)}
    sources |= {variable: int(zone or 0) for variable, zone in _listed(settings.get("VARSHARELIST", ""))}
    if zone := int(settings.get("CONNECTIVITYSHAREZONE", 0)):
        sources[CONNECTIVITY] = zone
    return {what: earlier[zone - 1].shared.get(what, earlier[zone - 1]) for what, zone in sources.items()}


def _listed(text: str) -> list[tuple[int, str]]:
    """([1-3, 5]=2, [4]) as each variable's number from 0, and what it is set to."""
    found = []
    for numbers, value in re.findall(r"\[([^\]]*)\]\s*(?:=\s*(\w+))?", text):
        for low, high in re.findall(r"(\d{1,4})(?:\s*-\s*(\d{1,4}))?", numbers):
            found += [(variable, value) for variable in range(int(low) - 1, int(high or low))]
    return found


def _numbers(text: str) -> NDArray[Any]:
    """With Fortran's 1D-3, and 3*0.5 for a value that repeats."""
    try:
        return np.array(text.split(), float)
    except ValueError:
        words = OTHER_RECORD.split(text, 1)[0].replace(",", " ").upper().replace("D", "E").split()
        counts, _, values = zip(*(word.rpartition("*") for word in words), strict=True)
        repeats = [int(count or 1) for count in counts]
        check_size(8 * sum(repeats))
        return np.array(values, float).repeat(repeats)
