"""The numbers in files' names. What a mark between digits means shows only in the names together."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from capsule_viewer.io.finding import words

NUMBER = re.compile(r"(\d+(?:[.,p]\d+)?(?:[eE][-+]?\d{1,2}(?!\d))?)")
WORD = re.compile(r"([A-Z]?[a-z]+|[A-Z]+|)([\W_]*)$")


class Slot(NamedTuple):
    """One place for a number in names that are otherwise alike."""

    place: int
    word: str
    joint: str
    values: list[float]

    @property
    def whole(self) -> bool:
        return all(value.is_integer() for value in self.values)

    @property
    def is_parameter(self) -> bool:
        symbol = 0 < len(self.word) < 3 and not self.whole and min(self.values) > 0  # a time starts at 0
        marked = self.word in words.PARAMETERS or "=" in self.joint or symbol
        return marked and self.word not in words.TIMES | words.STEPS


def value_of(text: str) -> float:
    return float(re.sub("[,p_]", ".", text))


def masked(pieces: Sequence[str]) -> str:
    """The name, less the padding or sign of each number that * stands for."""
    return re.sub(r"[ -]+\*", "*", "".join(pieces))


def skeleton(file: Path) -> str:
    return masked([NUMBER.sub("*", file.stem), file.suffix.lower()])


def natural(text: str) -> list[str | float]:
    """A key that puts 2 before 10."""
    return [value_of(piece) if n % 2 else piece for n, piece in enumerate(NUMBER.split(text))]


def slots_in(stems: Sequence[str]) -> tuple[list[list[str]], list[Slot]]:
    """Each name as text and numbers in turn, and the places of the numbers."""
    pieces = _with_counter(_with_decimals([NUMBER.split(stem) for stem in stems]))
    slots = []
    for place in range(1, len(pieces[0]), 2):
        signs = [-1 if each[place - 1].endswith("-") else 1 for each in pieces]
        values = [max(signs) * sign * value_of(each[place]) for sign, each in zip(signs, pieces, strict=True)]
        slots.append(Slot(place, *_word_in(pieces[0][place - 1]), values))
    return pieces, slots


def _word_in(text: str) -> tuple[str, str]:
    word, joint = WORD.findall(text)[0]
    return word.lower(), joint


def _counts(texts: Sequence[str]) -> int:
    """How many different numbers there are, if they count up with no gap; else 0."""
    numbers = {int(text) for text in texts}
    return len(numbers) * (max(numbers) - min(numbers) < len(numbers))


def _with_decimals(pieces: list[list[str]]) -> list[list[str]]:
    """t0_25 is a time, unless the second numbers count a few cells or blocks at each of several times."""
    for place in range(1, len(pieces[0]) - 2, 2):
        if pieces[0][place + 1] == "_" and _word_in(pieces[0][place - 1])[0] in words.TIMES:
            heads, tails = ([each[n] for each in pieces] for n in (place, place + 2))
            whole = all(map(str.isdecimal, heads + tails))
            if whole and (set(heads) == {"0"} or _counts(tails) in (0, 10, 100, 1000)):
                return [[*e[:place], "".join(e[place : place + 3]), *e[place + 3 :]] for e in pieces]
    return pieces


def _with_counter(pieces: list[list[str]]) -> list[list[str]]:
    """ParaView puts a point and a count after any name: Re10.0, Re10.1, … Re10.10, Re20.0."""
    if len(pieces[0]) < 3 or not all(re.fullmatch(r"\d+[.,]\d+", e[-2]) and not e[-1] for e in pieces):
        return pieces
    parted = [re.split("([.,])", each[-2]) for each in pieces]
    heads, marks, tails = zip(*parted, strict=True)
    no_decimals = {"1", "10"} <= set(tails) or not _counts(heads) or ("," in marks and _counts(tails) != 10)
    if _counts(tails) > 2 and "0" not in heads and no_decimals:
        return [[*each[:-2], *own, ""] for each, own in zip(pieces, parted, strict=True)]
    return pieces
