"""Tecplot text: ordered and finite-element zones, which may be cells, instants or both."""

import re
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from capsule_viewer.io.formats.roles import membranes_among
from capsule_viewer.io.formats.shot import NUMBER, Hints, Shot, time_in_title, whole
from capsule_viewer.io.formats.tecplot_zone import Zone, shared_with
from capsule_viewer.membrane.cleaning.raw import RawMesh, joined
from capsule_viewer.membrane.cleaning.recipe import NotAMesh
from capsule_viewer.membrane.run import mean_radius

SIGNATURE = re.compile(rb"(?im)^\s*(zone\b|variables\s*=)|^#!TDV")
ZONE = re.compile(r"\n[ \t]*[Zz][Oo][Nn][Ee]\b(?!\s*=)")
SETTING = re.compile(r'(\w+)\s*=\s*("[^"]*"|\([^)]*\)|[^\s,]+)')
FIRST_ROW = re.compile(r"(?im)(?<![=,\s])[,\s]*\n(?=\s*[-+]?(\.?\d|nan|inf))")
COUNTED_TITLE = re.compile(
    rf"(?i)(?:(?:time ?)?step|frame|snapshot|iter\w*)[\s_=:]*({NUMBER})|^\s*(\d*\.\d+(?:e[-+]?\d+)?)\s*s?$"
)


def read(path: Path, hints: Hints) -> list[Shot]:
    text = whole(path).decode("utf-8-sig", "replace")
    if text.startswith("#!TDV"):
        raise NotAMesh(f"{path} is binary Tecplot, which is not read. Write it as ASCII Tecplot.")
    head, *records = ZONE.split("\n" + (re.sub(r"(?m)^\s*#.*", "", text) if "#" in text else text))
    listed = re.search(r"(?ims)variables\s*=(.*?)(?=^\s*\w+( \w+)?\s*=|\Z)", head)
    names = (
        [a or b for a, b in re.findall(r'"([^"]*)"|([^\s,"]+)', listed[1].replace("'", '"'))]
        if listed
        else [*"XYZ"]
    )
    if len(names) < 3 or not records:
        raise NotAMesh(f"{path} has no zone with x, y and z. Give a Tecplot file of a surface.")
    zones: list[Zone] = []
    for record in records:
        start = row.end() if (row := FIRST_ROW.search("ZONE" + record)) else len(record) + 4
        settings = {key.upper(): value.strip('"') for key, value in SETTING.findall(record[: start - 4])}
        zones.append(Zone(names, settings, record[start - 4 :], len(zones), shared_with(settings, zones)))
    instants = defaultdict(list)
    for zone, instant in zip(zones, _instants(zones), strict=True):
        instants[instant].append(zone)
    if len(instants) > 1:
        instants.pop(None, None)  # zones that stand still, such as walls
    timed = any(zone.time is not None or COUNTED_TITLE.search(zone.get("T")) for zone in zones)
    return [
        Shot(partial(_load, each), t if timed else time_in_title(head) if len(instants) == 1 else None)
        for t, each in instants.items()
    ]


def _instants(zones: list[Zone]) -> list[float | None]:
    """Zones with no time are cells, unless their titles count steps or they lie in one another."""
    if any(zone.time is not None for zone in zones):
        return [zone.time for zone in zones]
    if all(counts := [COUNTED_TITLE.search(zone.get("T")) for zone in zones]):
        return [float(count[1] or count[2]) for count in counts if count]
    if len(zones) > 2:
        a, b, c = (zone.mesh().points for zone in zones[:3])
        if a.shape == b.shape == c.shape and max(
            np.abs(b - a).mean(), np.abs(c - b).mean()
        ) < 0.2 * mean_radius(a):
            return [*range(len(zones))]
    return [None] * len(zones)


def _load(zones: list[Zone]) -> RawMesh:
    return joined([zone.mesh() for zone in membranes_among(zones, lambda zone: zone.get("T"))])
