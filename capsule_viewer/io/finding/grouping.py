"""Grouping files into series by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.io.finding import words
from capsule_viewer.io.finding.numbering import NUMBER, Slot, masked, natural, skeleton, slots_in, value_of
from capsule_viewer.io.formats.opening import INDEXES, READERS
from capsule_viewer.io.formats.roles import membranes_among

DEEPEST, MOST_FILES = 8, 1_000_000
RESTART = re.compile(r"(^|[/_. -])(restart|continued?|resumed?|part|segment)[_-]?\d*$", re.I)
STEP_FOLDER = re.compile(
    rf"(|{'|'.join(words.TIMES | words.STEPS | {'out', 'output'})})[\W_]?{NUMBER.pattern}", re.I
)


@dataclass(frozen=True, eq=False)
class Series:
    folder: Path
    label: str  # the files' name, with * for the numbers that differ
    frames: dict[float, list[Path]]  # by the number in their names, in order
    timed: bool = False  # the names call that number a time
    repeated: int = 0  # snapshots that a restart wrote again, in another folder

    @classmethod
    def of(cls, file: Path) -> "Series":
        return cls(file.parent, file.name, {0: [file]})

    @property
    def files(self) -> list[Path]:
        return [file for parts in self.frames.values() for file in parts]

    @property
    def first(self) -> Path:
        return next(iter(self.frames.values()))[0]


def readable_files(folder: Path, progress: Progress) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    found, seen, count = [], set(), 0
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        progress("Finding files", 0, 0)
        here, count = Path(parent), count + len(names) + 1
        if count > MOST_FILES:
            raise InputError(f"{folder} holds more than {MOST_FILES:,} files. Give the folder of one study.")
        if (real := here.resolve()) in seen or len(here.relative_to(folder).parts) > DEEPEST:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        wanted = (name for name in sorted(names) if "." + name.rpartition(".")[2].lower() in READERS)
        found += [here / name for name in wanted if not name.startswith((".", "~$"))]
    return found


def series_among(files: Iterable[Path], root: Path) -> list[Series]:
    alike = defaultdict(list)
    for file in files:
        alike[file.parent, skeleton(file)].append(file)
    found = [series for group in alike.values() for series in _split(group, root)]
    return _with_restarts(_with_step_folders(found, root), root)


def _split(files: Sequence[Path], root: Path) -> Iterator[Series]:
    """One number counts the snapshots. Any other counts cells or blocks, or tells runs apart."""
    pieces, slots = slots_in([file.stem for file in files])
    varying = [slot for slot in slots if len(set(slot.values)) > 1]
    clock = max((slot for slot in varying if _may_count_time(slot, slots)), key=_clock_rank, default=None)
    if not any(_may_count_time(slot, slots) for slot in slots) and not _is_step(files[0].parent, root):
        clock = next((slot for slot in varying if slot.word in words.BLOCKS and not slot.is_parameter), None)
    hidden = {slot.place for slot in varying if _within_run(slot, clock)}
    runs: dict[str, dict[float, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(range(len(files)), key=lambda row: natural(files[row].name)):
        label = masked(["*" if place in hidden else piece for place, piece in enumerate(pieces[row])])
        runs[label + files[0].suffix][clock.values[row] if clock else 0].append(files[row])
    for label, frames in runs.items():
        yield Series(
            files[0].parent, label, dict(sorted(frames.items())), bool(clock and clock.word in words.TIMES)
        )


def _is_step(folder: Path, root: Path) -> re.Match[str] | None:
    return None if folder == root else STEP_FOLDER.fullmatch(folder.name)


def _may_count_time(slot: Slot, slots: list[Slot]) -> bool:
    numbers_a_cell = slot.word in words.CELLS and not slot.joint and slot is not slots[-1]
    return not (slot.is_parameter or slot.word in words.BLOCKS or numbers_a_cell)


def _clock_rank(slot: Slot) -> tuple[float, ...]:
    named = slot.word in words.TIMES, slot.word in words.STEPS, slot.word not in words.COUNTERS
    return *named, slot.whole, len(set(slot.values)), slot.place


def _within_run(slot: Slot, clock: Slot | None) -> bool:
    if slot.is_parameter:
        return False
    if slot.word in words.TIMES | words.STEPS or (
        slot.whole and slot.word in {"", *words.CELLS, *words.BLOCKS}
    ):
        return True
    return bool(
        clock
        and len(set(zip(slot.values, clock.values, strict=True)))
        == len(set(slot.values))
        == len(set(clock.values))
    )


def _with_step_folders(found: list[Series], root: Path) -> list[Series]:
    """Folders such as 0/, 100/, 200/ with one snapshot each are one series."""
    with_series = {series.folder for series in found if len(series.frames) > 1}
    steps: dict[tuple[Path, str, str], dict[float, list[Series]]] = defaultdict(lambda: defaultdict(list))
    kept = []
    for series in found:
        if (match := _is_step(series.folder, root)) and series.folder not in with_series:
            steps[series.folder.parent, match[1], series.first.suffix.lower()][value_of(match[2])].append(
                series
            )
        else:
            kept.append(series)
    for (folder, word, suffix), members in steps.items():
        frames = {
            number: list(
                membranes_among([f for each in members[number] for f in each.files], lambda f: f.stem)
            )
            for number in sorted(members)
        }
        merged = Series(folder, f"{word}*/*{suffix}", frames, word.lower() in words.TIMES)
        kept += [merged] if len(frames) > 1 else next(iter(members.values()))
    return kept


def _with_restarts(found: list[Series], root: Path) -> list[Series]:
    """Folders such as run/ and run/restart1/ are one series, if each takes up where the last left off."""
    legs = defaultdict(list)
    for series in sorted(found, key=lambda series: natural(series.folder.as_posix())):
        legs[root / RESTART.sub("", series.folder.relative_to(root).as_posix()), series.label].append(series)
    merged: dict[Series, list[Series]] = {}
    for (folder, _), own in legs.items():
        if len(own) > 1 and (whole := _joined(own, folder if folder.is_dir() else own[0].folder)):
            merged |= {series: [] for series in own} | {own[0]: [whole]}
    return [each for series in found for each in merged.get(series, [series])]


def _joined(legs: list[Series], folder: Path) -> Series | None:
    if all(len(leg.files) == 1 and leg.first.suffix.lower() in INDEXES for leg in legs):
        return Series(folder, legs[0].label, {n: leg.files for n, leg in enumerate(legs)})  # times will tell
    frames = dict(legs[0].frames)
    for leg in legs[1:]:
        if min(leg.frames) <= min(frames) or max(leg.frames) < max(frames):
            return None
        frames |= leg.frames
    repeated = sum(len(leg.frames) for leg in legs) - len(frames)
    return replace(legs[0], folder=folder, frames=dict(sorted(frames.items())), repeated=repeated)
