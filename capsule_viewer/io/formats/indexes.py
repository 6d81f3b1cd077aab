"""Files that list other files: .pvd and .series over time; .pvtp, .pvtu and .vtm over the parts of a mesh."""

import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import fromstring

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats.roles import membranes_among
from capsule_viewer.io.formats.shot import Hints, Shot, whole
from capsule_viewer.membrane.cleaning.raw import RawMesh, joined


def read_pvd(path: Path, hints: Hints) -> list[Shot]:
    entries = [
        (_time(path, each.get("timestep", "0")), (each.get("group"), each.get("part")), each.attrib["file"])
        for each in fromstring(whole(path)).iter("DataSet")
    ]
    listings = Counter((time, part) for time, part, _ in set(entries))
    unnumbered = len(set(listings.values())) == 1  # each time has as many files, so none is a restart's
    frames: dict[float, list[dict[object, str]]] = defaultdict(lambda: [{}])
    for time, part, name in entries:
        if not unnumbered and frames[time][-1].get(part, name) != name:
            frames[time].append({})
        frames[time][-1][name if unnumbered else part] = name
    return [
        _shot(path, list(parts.values()), time, hints) for time, tries in frames.items() for parts in tries
    ]


def read_series(path: Path, hints: Hints) -> list[Shot]:
    entries = json.loads(whole(path))["files"]
    return [_shot(path, [each["name"]], _time(path, each["time"]), hints) for each in entries]


def read_parts(path: Path, hints: Hints) -> list[Shot]:
    root = fromstring(whole(path))
    parts = [each for each in root.iter() if each.get("Source") or each.get("file")]
    titles = {each.get("Source") or each.attrib["file"]: each.get("name", "") for each in parts}
    stated = root.find("*/*/DataArray[@Name='TimeValue'][@format='ascii']")
    time = None if stated is None else _time(path, stated.text)
    membranes = _shot(path, [*membranes_among([*titles], titles.__getitem__)], time, hints)
    return [replace(_shot(path, [*titles], time, hints), load=membranes.load)]


def _shot(index: Path, names: list[str], time: float | None, hints: Hints) -> Shot:
    folder = str(index).removesuffix(index.name)  # as text, since there may be very many
    plain = (name.replace("\\", "/") for name in names)
    files = tuple(name if os.path.isabs(name) else folder + name for name in plain)  # noqa: PTH117
    return Shot(partial(_load, files, hints), time, files)


def membrane_files(files: tuple[str, ...]) -> Sequence[Path]:
    return membranes_among([Path(file) for file in files], lambda file: file.stem)


def _load(files: tuple[str, ...], hints: Hints) -> RawMesh:
    from capsule_viewer.io.formats.opening import first_mesh

    return joined([first_mesh(file, hints) for file in membrane_files(files)])


def _time(index: Path, text: str | None) -> float:
    try:
        if math.isfinite(time := float(str(text))):
            return time
    except ValueError:
        pass
    raise InputError(f"{index} gives the time {text!r}. Give a number, such as 0.04.")
