"""Parameters spelled in the names of folders and files."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import multimode
from typing import NamedTuple

from capsule_viewer.io.finding import words
from capsule_viewer.membrane.parameters import Parameters

PAIR = re.compile(
    r"([^\W\d_][^\W\d]*?)(?:[ _]*(=) *|[ _/]*)(-?(?:\d+(?:[.,p]\d+)?|\.\d+)(?:[eE][-+]?\d+)?)"
    r"(?:[mµμun]m|[mµμu]?s|Pa|pct|%)?(?=[\W_]|$|[^\W\d]+=?-?\d)"
)
POINT_AS_UNDERSCORE = re.compile(r"([^\W\d_]+[_=]?)0_\d")  # Ca_0_05
NO_NAMES = words.COUNTERS | words.FILLERS | words.CELLS | words.STEPS | words.BLOCKS


class Pair(NamedTuple):
    name: str
    equals: bool
    text: str

    @property
    def deliberate(self) -> bool:
        """Unlike the 1 of patient1."""
        return self.equals or not self.text.lstrip("-").isdigit() or self.name.lower() in words.PARAMETERS


def pairs_in(text: str) -> list[Pair]:
    found = []
    for spelled, equals, number in PAIR.findall(text):
        parts = spelled.split("_")
        while len(parts) > 1 and (parts[0].lower() in NO_NAMES or parts[-1].lower() in ("ca", "re", "we")):
            del parts[0]
        counts = parts[-1].lower() in NO_NAMES and not (len(parts[-1]) == 1 and not number.isdigit())
        if equals or not counts:
            found.append(Pair("_".join(parts), bool(equals), number))
    return found


def parameters_in(names: Sequence[str]) -> tuple[list[Parameters], list[str]]:
    """From each run's name, such as Ca0.1_a0.9, Ca=0.1/a=0.9 or ca_0p1; and notes."""
    for word in {word for name in names for word in POINT_AS_UNDERSCORE.findall(name)}:
        names = [re.sub(rf"({word}\d+)_(?=\d)", r"\1.", name) for name in names]
    found = [{pair.name.lower(): pair for pair in pairs_in(name)} for name in names]
    counts = Counter(key for pairs in found for key in pairs)
    spelling, signs = {}, {}
    for key in (key for key, count in counts.items() if 2 * count > len(names)):
        own = [pairs[key] for pairs in found if key in pairs]
        in_company = any(pair.deliberate for pairs in found for pair in pairs.values()) and len(names) == 1
        if len({pair.text for pair in own}) > 1 or own[0].deliberate or in_company:
            spelling[key] = max(multimode(pair.name for pair in own), key=str.istitle)
            # Ca-0.1 has a hyphen if every run has one there, and a minus sign if only some do.
            signs[key] = 1 if any(pair.equals or not pair.text.startswith("-") for pair in own) else -1
    values = [
        {
            name: signs[key] * float(re.sub("[,p]", ".", pairs[key].text)) + 0.0
            for key, name in spelling.items()
            if key in pairs
        }
        for pairs in found
    ]
    rare = [key for key, count in counts.items() if 2 * count <= len(names)]
    notes = [f"Few names have a number after {word}, so it is not taken as a parameter." for word in rare]
    padded = (pairs[key] for pairs in found for key in spelling if key in pairs)
    for pair in [pair for pair in padded if re.fullmatch(r"0\d+", pair.text)][:1]:
        reading = f"{pair.name}{pair.text} is read as {pair.name} = {int(pair.text)}"
        notes.append(f"{reading} (--parameter-table gives other values).")
    return list(map(Parameters, values)), notes
