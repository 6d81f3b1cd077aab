"""All that was found at a path: what the import dialog shows, and what becomes a study."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel, silent
from capsule_viewer.io import labels
from capsule_viewer.io.choices import NONE, Choices
from capsule_viewer.io.finding.examining import Finding
from capsule_viewer.io.finding.grouping import readable_files
from capsule_viewer.io.finding.labelling import labelled
from capsule_viewer.io.finding.numbering import natural
from capsule_viewer.io.finding.selecting import select
from capsule_viewer.io.formats.opening import READERS
from capsule_viewer.io.formats.shot import blaming
from capsule_viewer.io.geometry import channel_from, placed
from capsule_viewer.io.run_names import gathered, is_named, left_out_among
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.remeshed import RemeshedRun
from capsule_viewer.membrane.study import Study, mismatch

OTHER_UNITS = 100  # times the size


class Verdict(NamedTuple):
    """What reading all of a run showed. `change` says where it is remeshed."""

    notes: tuple[str, ...] = ()
    fault: InputError | None = None
    change: str = ""


@dataclass(frozen=True, eq=False)
class Survey:
    path: Path
    choices: Choices
    runs: tuple[Finding, ...]
    walls: Channel | None  # as the files have it
    remarks: tuple[str, ...]  # on the whole

    @property
    def kept(self) -> list[Finding]:
        return [run for run in self.runs if not (run.left_out or run.fault)]

    @property
    def faulty(self) -> list[Finding]:
        return [run for run in self.runs if run.fault and not run.left_out]

    @property
    def losses(self) -> list[str]:
        skipped = [f"{run.key} is left out: {run.fault}" for run in self.faulty]
        return skipped + gathered({run.key: run.losses for run in self.kept})

    @property
    def notes(self) -> list[str]:
        return [
            *gathered({run.key: run.notes for run in self.kept}),
            *self.remarks,
            *_clashes(self.kept),
            *_odd_sizes(self.kept),
        ]

    def checked(self, progress: Progress = silent, known: dict[str, Verdict] | None = None) -> "Survey":
        """With the faults and notes that only reading every snapshot shows. `known` keeps them, by run."""
        known = {} if known is None else known
        unread = [run for run in self.kept if run.key not in known]
        for run, verdict in zip(
            unread, in_parallel(_verdict, unread, progress, "Checking runs"), strict=True
        ):
            known[run.key] = verdict
        return self.judged(known)

    def judged(self, known: Mapping[str, Verdict]) -> "Survey":
        """A remeshed run is at fault only beside runs that could be fitted without it."""
        fittable = any(not (each.fault or each.change) for each in known.values())

        def judged(run: Finding) -> Finding:
            notes, fault, change = known.get(run.key, Verdict())
            fault = fault or (InputError(f"{change} It cannot be fitted.") if change and fittable else None)
            return replace(run, notes=tuple(dict.fromkeys((*run.notes, *notes))), fault=run.fault or fault)

        return replace(self, runs=tuple(map(judged, self.runs)))

    def study(self) -> Study:
        if self.faulty and not (self.choices.skip_bad and self.kept):
            more = f" In all, {len(self.faulty)} runs are bad." * (len(self.faulty) > 1)
            offer = f" To go on with the other {len(self.kept)}, add --skip-bad." * bool(self.kept)
            raise InputError(f"{self.faulty[0].fault}{more}{offer}") from self.faulty[0].fault
        if not self.kept:
            raise InputError(f"Every run of {self.path} is left out. Keep one at least.")
        saved = [run.labels for run in self.kept if labels.is_ours(run.labels)]
        with blaming(self.path):
            channels, lengths = (
                {labels.channel_in(each) for each in saved},
                {each.get(labels.LENGTH) for each in saved},
            )
        channel = channels.pop() if len(channels) == 1 else None
        length = lengths.pop() if len(lengths) == 1 else None
        sources = [run.source for run in self.kept if run.source]
        study = Study(sources, channel, length, [*self.losses, *self.notes], labels.LENGTH_ORIGIN)
        try:
            return placed(study, self.walls, self.choices.channel, self.choices.length)
        except InputError as fault:
            if self.choices.channel or self.choices.wall:
                raise
            raise InputError(
                f"{fault} The channel is that of a wall's file, which --wall none ignores."
            ) from fault


def survey(path: Path, choices: Choices, progress: Progress = silent) -> Survey:
    """Only the first and the last snapshot of each run are read, unless bad runs are to be skipped."""
    root, files, beside = _files(path, choices, progress)
    found = select(root, files, beside, choices, progress)
    if not found.runs:
        raise InputError(f"{path} holds only study or model files. Give one of them.")
    runs, notes = labelled(found.runs, root, beside, choices)
    left_out = left_out_among([run.key for run in runs], choices.leave_out)
    runs = [replace(run, left_out=run.key in left_out) for run in runs]
    runs.sort(key=lambda run: (tuple(run.parameters.values()), natural(run.key)))
    walls, wall_notes = _walls(found.walls, choices)
    strays = gathered({"": [series.label for series in found.strays]})
    notes += [
        f"Not used as runs: {', '.join(strays[:5])}{' and more' * (len(strays) > 5)} (--files chooses)."
    ] * bool(strays)
    result = Survey(
        path, choices, _one_mesh(runs), walls, (*found.notes, *notes, *wall_notes, *_empty(root, runs))
    )
    return result.checked(progress) if choices.skip_bad else result


def _files(path: Path, choices: Choices, progress: Progress) -> tuple[Path, list[Path], list[Path]]:
    """The study's folder, the files that may be runs, and those that may hold a mesh or a table."""
    if not path.is_dir():
        beside = () if path.suffix.lower() in (".pvd", ".series") else path.parent.iterdir()
        return path.parent, [path], sorted((f for f in beside if f.suffix.lower() in READERS), key=str)
    found = readable_files(path, progress)
    chosen = [
        file
        for file in found
        if not choices.files or is_named(file.relative_to(path).as_posix(), choices.files)
    ]
    if not chosen:
        cause = (
            f"no file like {choices.files}" if found else "no mesh or series" if any(path.iterdir()) else ""
        )
        raise InputError(
            f"{path} {f'holds {cause}' if cause else 'is empty'}. "
            f"Give a folder with a solver's snapshots: {' '.join(READERS)}."
        )
    return path, chosen, found


def _one_mesh(runs: list[Finding]) -> tuple[Finding, ...]:
    """Runs are at fault if their mesh or their parameters' names are not those of most."""
    sources = [run.source for run in runs if run.source and not (run.left_out or run.fault)]
    if not sources:
        return tuple(runs)
    kinds = [(hash(source.triangles.tobytes()), frozenset(source.parameters)) for source in sources]
    usual = sources[kinds.index(Counter(kinds).most_common(1)[0][0])]
    faults = [mismatch(usual, run.source) if run.source and not run.fault else "" for run in runs]
    return tuple(
        replace(run, fault=InputError(fault)) if fault else run
        for run, fault in zip(runs, faults, strict=True)
    )


def _verdict(found: Finding) -> Verdict:
    assert found.source
    try:
        run = found.source.read()
    except InputError as fault:
        return Verdict(fault=InputError(str(fault.__cause__ or fault)))
    return Verdict(run.notes, change=run.change if isinstance(run, RemeshedRun) else "")


def _walls(files: Sequence[Path], choices: Choices) -> tuple[Channel | None, list[str]]:
    if choices.wall == NONE or (choices.channel and not choices.wall):
        return None, []
    if choices.wall:
        return channel_from(Path(choices.wall).expanduser()), []
    found = {}
    for file in files:
        with suppress(InputError):
            found[channel_from(file)] = file
    if len(found) > 1:
        return None, [
            "There are several different walls, so none is taken as the channel (--wall chooses one)."
        ]
    return next(
        ((channel, [f"The channel is that of {file.name}."]) for channel, file in found.items()), (None, [])
    )


def _empty(root: Path, runs: list[Finding]) -> list[str]:
    """Folders that are named like those of the runs, but hold none."""
    used = {folder for run in runs for folder in (run.series.folder, *run.series.folder.parents)}
    tops = [folder for folder in used if folder != root and folder.is_relative_to(root)]
    kinds = {(folder.parent, tuple(natural(folder.name)[::2])) for folder in tops}
    others = (
        each
        for parent in {folder.parent for folder in tops}
        for each in sorted(parent.iterdir())
        if each not in used
    )
    return [
        f"{each.relative_to(root)} holds no run."
        for each in others
        if (each.parent, tuple(natural(each.name)[::2])) in kinds and each.is_dir()
    ]


def _odd_sizes(runs: Iterable[Finding]) -> list[str]:
    sizes = sorted((run.source.rest_radius, run.key) for run in runs if run.source)
    if not sizes or not 0 < OTHER_UNITS * sizes[0][0] < sizes[-1][0]:
        return []
    ratio = sizes[-1][0] / sizes[0][0]
    return [f"{sizes[-1][1]} is {ratio:.3g} times as large as {sizes[0][1]}. Check that their units agree."]


def _clashes(runs: Iterable[Finding]) -> list[str]:
    sharers = defaultdict(list)
    for run in runs:
        sharers[run.parameters.label].append(run.key)
    return [
        f"{keys[0]} and {keys[1]} are both at {label}. To fit, leave one out (--leave-out)."
        if label
        else "No parameters were found. "
        "To fit, put them in the runs' names, as in Ca0.1, or in a table (--parameter-table)."
        for label, keys in sharers.items()
        if len(keys) > 1
    ]
