"""Giving each run its name and its parameters."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.io import labels
from capsule_viewer.io.choices import NONE, Choices
from capsule_viewer.io.finding import words
from capsule_viewer.io.finding.examining import Finding
from capsule_viewer.io.finding.names import pairs_in, parameters_in
from capsule_viewer.io.finding.parameter_table import parameters_from, table_among
from capsule_viewer.io.formats.shot import TIME_NAME
from capsule_viewer.io.table import TABLE_SUFFIXES
from capsule_viewer.membrane.parameters import Parameters

NEAREST_FOLDERS = 4  # whose names may hold a lone run's parameters
NO_PARAMETERS = {"dt", "dx", "cycle", "iteration", "step", "steps", "nsteps"}


def labelled(
    runs: list[Finding], root: Path, files: Sequence[Path], choices: Choices
) -> tuple[list[Finding], list[str]]:
    """Parameters are the user's; else a table's, the names' and a sweep's; else numbers in the files."""
    neighbours = Counter(run.series.folder for run in runs)
    keys = [_key(run, root, neighbours[run.series.folder] > 1) for run in runs]
    several = len({run.series.first for run in runs}) > 1
    named, notes = parameters_in([_spelling(run, root, several) for run in runs])
    found = [
        labels.parameters_in(r.labels) if labels.is_ours(r.labels) else n | r.parameters
        for r, n in zip(runs, named, strict=True)
    ]
    if not choices.parameters and (table := _table(root, files, keys, choices, not _tell_apart(found))):
        rows = parameters_from(table, keys)
        notes.append(f"The parameters {', '.join(next(filter(None, rows)))} are those of {table.name}.")
        counts = {
            k
            for k in found[0]
            if k.lower() not in words.PARAMETERS and all(own.get(k, 0.0).is_integer() for own in found)
        }
        replaced = {name.lower() for name in (*counts, *next(filter(None, rows)))}  # as in trial7
        found = [
            {k: v for k, v in own.items() if k.lower() not in replaced} | (row or {})
            for own, row in zip(found, rows, strict=True)
        ]
        runs = [
            run
            if row or run.fault
            else replace(run, fault=InputError(f"{table} has no row for {key}. Add one."))
            for run, row, key in zip(runs, rows, keys, strict=True)
        ]
    elif not _tell_apart(found) and (stored := _stored_names(runs)):
        notes.append(f"The parameters {', '.join(stored)} are numbers in the files.")
        found = [
            own | {name: run.labels[name] for name in stored if name in run.labels}
            for own, run in zip(found, runs, strict=True)
        ]
    for unknown in choices.parameters.keys() - set(keys):
        raise InputError(
            f"Parameters are given for {unknown!r}, which is no run. The runs are named like {keys[0]!r}."
        )
    values = [Parameters(choices.parameters.get(key, own)) for key, own in zip(keys, found, strict=True)]
    return [_named(*each, root, len(runs) > 1) for each in zip(runs, keys, values, strict=True)], notes


def _key(run: Finding, root: Path, shares_folder: bool) -> str:
    folder = run.series.folder.relative_to(root)
    key = (folder / run.series.label if shares_folder or not folder.parts else folder).as_posix()
    return f"{key} ({run.parameters.label})" if run.parameters else key


def _spelling(run: Finding, root: Path, several: bool) -> str:
    """The part of a run's path that may hold its parameters."""
    stem = run.series.label.removesuffix(".series").rpartition(".")[0]
    if several:
        return f"{run.series.folder.relative_to(root).as_posix()}/|{stem}"
    names = [stem, *run.series.folder.resolve().parts[::-1][:NEAREST_FOLDERS]]
    telling = [any(pair.deliberate for pair in pairs_in(name)) for name in names]
    first = next((place for place in range(3) if telling[place : place + 1] == [True]), len(names))
    last = next((place for place in range(first, len(names)) if not telling[place]), len(names))
    return "/|".join(names[first:last][::-1])


def _tell_apart(found: Sequence[dict[str, float]]) -> bool:
    return all(found) and len({tuple(each.items()) for each in found}) == len(found)


def _table(root: Path, files: Sequence[Path], keys: list[str], choices: Choices, needed: bool) -> Path | None:
    if choices.parameter_table:
        return None if choices.parameter_table == NONE else Path(choices.parameter_table).expanduser()
    near = [file for file in files if file.suffix.lower() in TABLE_SUFFIXES and file.parent == root]
    return table_among(near, keys, needed) if len(keys) > 1 else None


def _stored_names(runs: list[Finding]) -> list[str]:
    stored = [run.labels for run in runs if run.source]
    names = [name for name in (stored[0] if stored else ()) if all(name in each for each in stored)]
    names = [
        name
        for name in names
        if not TIME_NAME.fullmatch(name) and name.lower() not in NO_PARAMETERS and ":" not in name
    ]
    return [
        name for name in names if name.lower() in words.PARAMETERS or len({each[name] for each in stored}) > 1
    ]


def _named(run: Finding, key: str, parameters: Parameters, root: Path, several: bool) -> Finding:
    source = run.source
    if source:
        way_out = f" Or leave the run out (--leave-out {shlex.quote(key)}, or --skip-bad)." * several
        reader = replace(source.read, parameters=parameters, way_out=way_out)  # type: ignore[type-var]
        source = replace(source, name=str(root / key), parameters=parameters, read=reader)
    return replace(run, key=key, parameters=parameters, source=source)
