"""The frames of a series in order of time, from the files where they say it, else from their names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse, pairwise
from pathlib import Path

import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import in_parallel
from capsule_viewer.io.choices import Choices
from capsule_viewer.io.finding.grouping import Series
from capsule_viewer.io.finding.numbering import natural
from capsule_viewer.io.formats.arrangement import in_memory
from capsule_viewer.io.formats.indexes import membrane_files
from capsule_viewer.io.formats.opening import open_file
from capsule_viewer.io.formats.shot import Damaged, Hints, Shot, blaming
from capsule_viewer.io.run_reader import Frame
from capsule_viewer.io.table import read_table
from capsule_viewer.membrane.parameters import Parameters

SAME_TIME = 1e-6  # of the mean step
TIME_FILE = re.compile(r"(times?|t)\.(npy|txt|csv|tsv|dat|xlsx)", re.IGNORECASE)
STEP_HINT = "--time-step gives the time from one number to the next"


@dataclass
class Timeline:
    """`losses` are the notes of what was left out or is missing."""

    series: Series
    frames: list[Frame]
    sweep: Parameters = field(default_factory=Parameters)
    notes: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)

    def drop_last(self) -> None:
        self.losses.append(
            f"The last snapshot, {Path(self.frames.pop().name).name}, is cut off and was left out."
        )


def timelines(series: Series, first: list[Shot], hints: Hints, choices: Choices) -> Iterator[Timeline]:
    """One for each run in the series, whose first file holds the shots `first`."""
    for one, other in (pair for parts in series.frames.values() for pair in pairwise(parts)):
        if natural(one.name) == natural(other.name):
            raise InputError(f"{one} and {other.name} have one number. Remove one, or choose with --files.")
    shots, cut = _shots(series, first, hints)
    only_lists = series.first.suffix.lower() in (".pvd", ".series")
    sweeps = defaultdict(list)
    for number, files in list(series.frames.items())[: len(shots)]:
        for place, shot in enumerate(shots[files[0]]):
            sweeps[tuple(shot.sweep.items())].append(
                (number if len(first) == 1 else place, files, place, shot)
            )
    for sweep, entries in sweeps.items():
        line = Timeline(series, [], Parameters(dict(sweep)), losses=[*cut, *filter(None, [first[0].loss])])
        if blanks := sum(shot.blank for *_, shot in entries):
            line.losses.append(f"The last {blanks} snapshots are all zeros, and were left out.")
            entries = [entry for entry in entries if not entry[-1].blank]
        numbers = [entry[0] for entry in entries]
        times = _times(line, [shot.time for *_, shot in entries], numbers, blanks, choices)
        for time, (_, files, place, shot) in zip(times, entries, strict=True):
            if only_lists and shot.files and len(files) == 1:  # so that the index need not be read again
                files, place = [*membrane_files(shot.files)], 0
                name = str(files[0])
            else:
                name = f"{files[0]}{f' (snapshot {place + 1})' * (len(first) > 1)}"
            line.frames.append(Frame(time, tuple((file.absolute(), place) for file in files), name))
        _check_present(line, [shot for *_, shot in entries])
        _put_in_order(line, choices.end_time)
        yield line


def continues(files: Sequence[Path], hints: Hints) -> bool:
    """Whether files of several snapshots each take up where the one before left off, as after restarts."""
    spans: list[tuple[float, float, float]] = []
    for file in files:
        times = [shot.time for shot in open_file(file, hints) if shot.time is not None]
        if (
            not times
            or (spans and not spans[-1][0] < min(times) <= spans[-1][1])
            or (spans and max(times) <= spans[-1][2])
        ):
            return False
        spans.append((min(times), max(times) + 3 * np.ptp(times) / len(times), max(times)))
    return True


def _shots(series: Series, first: list[Shot], hints: Hints) -> tuple[dict[Path, list[Shot]], list[str]]:
    """The times in each file, which need not be opened if the first has none; and what is cut off."""
    files = [parts[0] for parts in series.frames.values()]
    if first[0].time is None or len(files) == 1:
        return dict.fromkeys(files, first), []

    def times_alone(file: Path) -> list[Shot]:
        return [replace(shot, load=first[0].load) for shot in open_file(file, hints)]

    found = dict(zip(files, in_parallel(times_alone, files[:-1]), strict=False))
    try:
        return found | {files[-1]: times_alone(files[-1])}, []
    except Damaged:
        return found, [f"The last snapshot, {files[-1].name}, is cut off and was left out."]


def _times(
    line: Timeline, stated: list[float | None], numbers: list[float], blanks: int, choices: Choices
) -> list[float]:
    times, step = [time for time in stated if time is not None], choices.time_step or 1.0
    if not np.isfinite(times).all():
        raise InputError(
            f"{line.series.first} gives a time that is no finite number. Correct it, or leave the run out."
        )
    if len(times) == len(stated) and (len(set(times)) > 1 or len(times) == 1):
        line.notes += [f"The files' times are multiplied by {step:g}."] * (step != 1)
        return [step * time for time in times]
    names = sorted(filter(TIME_FILE.fullmatch, os.listdir(line.series.folder)))  # noqa: PTH208
    if names and len(numbers) > 1:
        with blaming(beside := line.series.folder / names[0]):
            times = _listed_times(beside)
        times = times[: len(numbers)] if len(times) == len(numbers) + blanks else times
        if len(times) != len(numbers) or not np.isfinite(times).all():
            raise InputError(
                f"{beside} has {len(times)} times for {len(numbers)} snapshots. Give a number for each."
            )
        line.notes.append(f"The times are those of {beside.name}.")
        return [step * time for time in times]
    if len(numbers) > 1 and not (choices.time_step or line.series.timed):
        origin = "the numbers in the files' names" if len(line.series.frames) > 1 else "counted from 0"
        line.notes.append(f"The files hold no times, so the times are {origin} ({STEP_HINT}).")
    return [step * number for number in numbers]


def _listed_times(path: Path) -> list[float]:
    if path.suffix.lower() == ".npy":
        return in_memory(np.load(path, mmap_mode="r")).astype(float).ravel().tolist()
    table = read_table(path)
    values = table.numbers(None if (named := table.find("t", "time", "times")) is None else [named])
    if values.shape[1] > 2 or (values[:, :-1] % 1).any():  # a column of counts may come first
        raise InputError(f"{path} has several columns. Name the one that holds the times `time`.")
    return values[:, -1].tolist()


def _check_present(line: Timeline, shots: list[Shot]) -> None:
    """An index may list files that the run has yet to write."""
    absent = [next(filterfalse(os.path.isfile, shot.files), None) for shot in shots]
    written = max((number + 1 for number, file in enumerate(absent) if not file), default=len(absent))
    for file in filter(None, absent[:written]):
        raise InputError(
            f"{file} is missing, but {line.series.label} lists it. Restore it, or remove its line."
        )
    if late := list(filter(None, absent)):
        line.losses.append(
            f"The last {len(late)} of the listed snapshots, from {Path(late[0]).name}, are missing."
        )
        del line.frames[written:]


def _put_in_order(line: Timeline, end: float | None) -> None:
    """Of frames at one time, the last written stays."""
    frames = sorted(line.frames, key=lambda frame: frame.time)
    slack = SAME_TIME * (frames[-1].time - frames[0].time) / len(frames)
    written = {frame: number for number, frame in enumerate(line.frames)}
    kept = frames[:1]
    for frame in frames[1:]:
        repeats = frame.time - kept[-1].time <= slack
        kept[-1:] = [max(kept[-1], frame, key=written.__getitem__)] if repeats else [kept[-1], frame]
    if repeated := len(frames) - len(kept) + line.series.repeated:
        line.losses.append(f"{repeated} snapshots are repeated, as after a restart. The later ones are used.")
    line.frames = [frame for frame in kept if end is None or frame.time <= end + slack]
    if not line.frames:
        raise InputError(
            f"{kept[0].name} is at t = {kept[0].time:g}, past the end time {end:g}. Give a later one."
        )
    if len(line.frames) < len(kept):
        line.notes.append(f"The snapshots after t = {end:g} are left out, as asked.")
    _note_steps(line)


def _note_steps(line: Timeline) -> None:
    steps = np.diff([frame.time for frame in line.frames])
    if len(steps) < 2 or np.ptp(steps) < 0.02 * steps.min():
        return
    multiples = steps / steps.min()
    if np.abs(multiples - multiples.round()).max() < 0.02 and np.median(multiples) < 1.5:
        before, after = next(
            pair for pair, count in zip(pairwise(line.frames), multiples, strict=True) if count > 1.5
        )
        names = f"{Path(before.name).name} and {Path(after.name).name}"
        line.losses.append(
            f"Snapshots seem to be missing, the first between {names}. The others keep their times."
        )
    else:
        line.notes.append(f"The steps of time are uneven, from {steps.min():g} to {steps.max():g}.")
