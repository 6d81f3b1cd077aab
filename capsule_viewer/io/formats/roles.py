"""What the name of a file or of an array says that it holds."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({pattern})", re.IGNORECASE)


MEMBRANE = _words(r"caps|cell|rbc|wbc|membrane|vesicle|drop|particle")
WALL = _words(r"walls?(?![a-z])|channel|tube|pipe|vessel|duct")
SURROUNDINGS = _words(r"fluid|flow|lattice|lbm|euler|pressure|density")
DISPLACEMENT = _words(r"disp|depl|deformation|[ud](?![a-z])")
NO_POSITION = _words(r"vel|forc|norm|accel|traction|stress|tension|speed|vort|(?<!\d)[vfn]$")
POSITIONS = _words(r"pos|coord|points|vert|nodes|xyz|snapshot|traj|shape|[xrp]$")
ELEMENTS = _words(r"tri|face|conn|topo|elem|cells$|quads|simplices|ien$|f$")
TIMES = re.compile(r"(t|time)_?(span|out|vec|vector|array|list|points|stamps|hist)|temps|ts|tt", re.I)
MESH_FOLDER = re.compile(r"mesh(es)?|inputs?|geometry|common", re.IGNORECASE)
MESH = _words(r"mesh|rest|ref|init")


def quantity_in(path: Path) -> str:
    """The name of a file's only array, which must be the same in every snapshot."""
    return re.sub(r"[\W_]*\d[\d.]*", "", path.stem) or "values"


def is_wall(name: str) -> bool:
    return bool(WALL.search(name)) and not MEMBRANE.search(name)


def membranes_among(items: Sequence[Item], name_of: Callable[[Item], str]) -> Sequence[Item]:
    """Those not named as a wall, a fluid or a force; or all, if all are."""

    def is_other(name: str) -> bool:
        is_fluid = SURROUNDINGS.search(name) and not MEMBRANE.search(name)
        return bool(is_wall(name) or is_fluid or NO_POSITION.search(name))

    return items if len(items) < 2 else [item for item in items if not is_other(name_of(item))] or items
