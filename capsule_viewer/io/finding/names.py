"""Parameters spelled in the names of folders and files."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import multimode
from typing import NamedTuple

from capsule_viewer.io.finding import words
from capsule_viewer.membrane.parameters import Parameters

PAIR = re.compile(
    r"([^\W\d_][^\W\d]*?)(?:[ _]*(=) *|[ _/]*)(-?(?:\d+(?:[.,p]\d+)?|\.\d+)(?:[eE][-+]?\d+|[dD][-+]\d\d)?)"
    r"(?:(?:([nµμumck]?)(?:mp?s|m|s|Pa|N|Hz)|(k)|deg|pct|%)(?![a-z=]))?"
    r"(?=[\W_]|$|[^\W\d]+=?-?\d)"
)
PREFIXES = {"n": -9, "µ": -6, "μ": -6, "u": -6, "m": -3, "c": -2, "": 0, "k": 3}
OTHER_POINT = re.compile(r"([^\W\d_]+)([_=]?)0([-_d])\d{1,6}(?!\d)")  # Ca_0_05, Ca0d05
INDEXED = re.compile(r"(?<![^\W\d_])([^\W\d_]+)(\d)(?: *=|_-?\d*[.p]\d)")  # k1=3, C0_0.5
DIGITS, SUBSCRIPTS = "0123456789", "₀₁₂₃₄₅₆₇₈₉"  # which pass for letters
PADDED = re.compile(r"0\d+")
NO_NAMES = words.COUNTERS | words.FILLERS | words.CELLS | words.STEPS | words.BLOCKS


class Pair(NamedTuple):
    name: str
    equals: bool
    text: str
    power: int  # of ten, in its unit

    @property
    def deliberate(self) -> bool:
        """Unlike the 1 of patient1."""
        return self.equals or not self.text.lstrip("-").isdigit() or self.name.lower() in words.PARAMETERS


def pairs_in(text: str) -> list[Pair]:
    found = []
    for spelled, equals, number, prefix, thousands in PAIR.findall(text):
        parts = spelled.split("_")
        while len(parts) > 1 and (parts[0].lower() in NO_NAMES or parts[-1].lower() in ("ca", "re", "we")):
            del parts[0]
        counts = parts[-1].lower() in NO_NAMES and not (len(parts[-1]) == 1 and not number.isdigit())
        if equals or not counts:
            name = "_".join(parts).translate(str.maketrans(SUBSCRIPTS, DIGITS))
            found.append(Pair(name, bool(equals), number, PREFIXES[prefix or thousands]))
    return found


def parameters_in(names: Sequence[str]) -> tuple[list[Parameters], list[str]]:
    """From each run's name, such as Ca0.1_a0.9, Ca=0.1/a=0.9 or ca_0p1; and notes."""
    found = [{pair.name.lower(): pair for pair in pairs_in(name)} for name in _respelled(names)]
    in_company = len(names) == 1 and any(pair.deliberate for pair in found[0].values())
    values: list[dict[str, float]] = [{} for _ in names]
    notes = []
    for key, count in Counter(key for pairs in found for key in pairs).items():
        own = [pairs[key] for pairs in found if key in pairs]
        if 2 * count <= len(names):
            notes.append(f"Few names have a number after {own[0].name}, so it is not taken as a parameter.")
        elif len({(pair.text, pair.power) for pair in own}) > 1 or own[0].deliberate or in_company:
            name, numbers = max(multimode(pair.name for pair in own), key=str.istitle), _values(own)
            for row, number in zip(
                (v for v, f in zip(values, found, strict=True) if key in f), numbers, strict=True
            ):
                row[name] = number
            notes += _readings(own, numbers)[:1]
    return list(map(Parameters, values)), notes


def _respelled(names: Sequence[str]) -> Sequence[str]:
    """With a name's own digit as a subscript, and decimal points as points."""
    for word, digit in {each for name in names for each in INDEXED.findall(name)}:
        if word.lower() not in NO_NAMES and all(word + digit in name for name in names):
            indexed = re.compile(rf"(?<={word})\d(?=[ _=])")
            names = [indexed.sub(lambda match: SUBSCRIPTS[int(match[0])], name) for name in names]
    spelled = {each for name in names for each in OTHER_POINT.findall(name)}
    # Unless a known parameter has it as its point, a hyphen is a separator and d is a diameter.
    marks = {"_", *(mark for word, _, mark in spelled if word.lower() in words.PARAMETERS)}
    for word, joint, mark in (each for each in spelled if each[2] in marks):
        names = [re.sub(rf"({word}{joint}\d+){mark}(?=\d)(?!\d+\.\d)", r"\1.", name) for name in names]
    return names


def _values(own: Sequence[Pair]) -> list[float]:
    """Of one parameter, in each run."""
    # Ca-0.1 has a hyphen if every run has one there, and a minus sign if only some do.
    sign = 1 if any(pair.equals or not pair.text.startswith("-") for pair in own) else -1
    texts = [re.sub("[dD]", "e", re.sub("[,p]", ".", pair.text)) for pair in own]
    width = min(map(len, texts))
    if any(PADDED.fullmatch(text) and len(text) > width for text in texts):  # no padding: Ca005, Ca01
        texts = [f"0.{text[1:]}" if PADDED.fullmatch(text) else text for text in texts]
    mixed = len({pair.power for pair in own}) > 1
    return [
        sign * float(text) / 10 ** (-pair.power * mixed) + 0.0 for text, pair in zip(texts, own, strict=True)
    ]


def _readings(own: Sequence[Pair], numbers: Sequence[float]) -> list[str]:
    """Where the user may have meant another value."""
    mixed = len({pair.power for pair in own}) > 1
    return [
        f"{pair.name}{pair.text} is read as {pair.name} = {number:g}{', by its unit' * mixed} "
        "(--parameter-table gives other values)."
        for pair, number in zip(own, numbers, strict=True)
        if PADDED.fullmatch(pair.text) or (mixed and pair.power)
    ]
