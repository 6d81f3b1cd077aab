"""Runs by the names that a user types, and their notes in few lines."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatch
from os.path import commonpath
from pathlib import Path

from capsule_viewer.base.errors import InputError

LISTED = 3


def is_named(name: str, pattern: str) -> bool:
    """Whether `pattern`, which may hold * and ?, is the path `name`, or some folders of it, or its end."""
    wanted, whole = Path(pattern).as_posix(), f"/{Path(name).as_posix()}/"
    return f"/{wanted}/" in whole or fnmatch(whole, f"*/{wanted}/*") or f"/{wanted}/".endswith(whole)


def left_out_among(names: Sequence[str], patterns: Iterable[str]) -> set[str]:
    found = set()
    for pattern in patterns:
        if not (
            own := [pattern] if pattern in names else [name for name in names if is_named(name, pattern)]
        ):
            raise InputError(
                f"No run is named {pattern!r}, to be left out. Give a name such as {names[0]!r}."
            )
        found.update(own)
    return found


def short_names(names: Sequence[str]) -> list[str]:
    """Less the folder that they share."""
    paths = [Path(name).absolute() for name in names]
    folder = commonpath([path.parent for path in paths])
    return [path.relative_to(folder).as_posix() for path in paths]


def gathered(notes: Mapping[str, Iterable[str]]) -> list[str]:
    """Each note once, after the names of the runs that have it unless all do."""
    holders = defaultdict(list)
    for name, own in notes.items():
        for note in dict.fromkeys(own):
            holders[note].append(name)

    def lead(names: list[str]) -> str:
        more = f" and {len(names) - LISTED} more" * (len(names) > LISTED)
        return "" if len(names) == len(notes) else f"{', '.join(names[:LISTED])}{more}: "

    return [lead(names) + note for note, names in holders.items()]
