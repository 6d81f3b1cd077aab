"""Files that list other files: .pvd and .series over time; .pvtp, .pvtu and .vtm over the parts of a mesh."""

import json
import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.formats.roles import membranes_among
from capsule_viewer.io.formats.shot import Hints, Shot, whole
from capsule_viewer.membrane.cleaning.raw import RawMesh, joined


def read_pvd(path: Path, hints: Hints) -> list[Shot]:
    listed, closed = _data_sets(path)
    names = _as_found(path, [each["file"] for each in listed])
    entries = [
        (_time(path, each.get("timestep", "0")), (each.get("group"), each.get("part")), name)
        for each, name in zip(listed, names, strict=True)
    ]
    listings = Counter((time, part) for time, part, _ in set(entries))
    unnumbered = len(set(listings.values())) == 1  # each time has as many files, so none is a restart's
    if unnumbered and max(listings.values()) > 1 and "timestep" in listed[0] and _one_count(names):
        raise InputError(
            f"{path} gives {names[0]} and {names[1]} one time, perhaps by rounding. Open the snapshots "
            f"without it (--files '*{Path(names[0]).suffix}' and --time-step), or give each cell a `part`."
        )
    frames: dict[float, list[dict[object, str]]] = defaultdict(lambda: [{}])
    for time, part, name in entries:
        if not unnumbered and frames[time][-1].get(part, name) != name:
            frames[time].append({})
        frames[time][-1][name if unnumbered else part] = name
    loss = "" if closed else f"{path.name} ends early. The snapshots that it lists are used."
    return [
        replace(_shot(path, list(parts.values()), time, hints), loss=loss)
        for time, tries in frames.items()
        for parts in tries
    ]


def read_series(path: Path, hints: Hints) -> list[Shot]:
    entries = json.loads(whole(path))["files"]
    names = _as_found(path, [each["name"] for each in entries])
    return [
        _shot(path, [n], _time(path, each["time"]), hints) for n, each in zip(names, entries, strict=True)
    ]


def read_parts(path: Path, hints: Hints) -> list[Shot]:
    root = fromstring(whole(path))
    parts = [each for each in root.iter() if each.get("Source") or each.get("file")]
    titles = {each.get("Source") or each.attrib["file"]: each.get("name", "") for each in parts}
    stated = root.find("*/*/DataArray[@Name='TimeValue'][@format='ascii']")
    time = None if stated is None else _time(path, stated.text)
    membranes = _shot(path, [*membranes_among([*titles], titles.__getitem__)], time, hints)
    return [replace(_shot(path, [*titles], time, hints), load=membranes.load)]


def _data_sets(path: Path) -> tuple[list[dict[str, str]], bool]:
    """And whether the index was closed, which a solver does only as it ends."""
    parser: XMLPullParser[Element] = XMLPullParser()
    parser.feed(text := whole(path))
    ended: list[Any] = [event[-1] for event in parser.read_events()]
    listed, closed = (
        [e.attrib for e in ended if e.tag == "DataSet"],
        any(e.tag == "Collection" for e in ended),
    )
    if closed or not (listed and text.rstrip().endswith(b">")):
        parser.close()  # which refuses what is cut off
    return listed, closed


def _as_found(index: Path, names: list[str]) -> list[str]:
    """Less the leading folders that lead nowhere, as where the run was copied from a cluster."""
    parts = re.findall(r"[^/\\]*[/\\]", names[0]) if names else []
    for lead in ("".join(parts[:count]) for count in range(len(parts) + 1) if parts):
        if os.path.isfile(_shot(index, [names[0].removeprefix(lead)], None, Hints()).files[0]):  # noqa: PTH113
            return [name.removeprefix(lead) for name in names]
    return names


def _one_count(names: list[str]) -> bool:
    """Whether the names differ by one number alone, as snapshots do, and not by a cell's as well."""
    pieces = [re.split(r"(\d+)", name) for name in names]
    return [place % 2 for place, each in enumerate(zip_longest(*pieces)) if len(set(each)) > 1] == [1]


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
