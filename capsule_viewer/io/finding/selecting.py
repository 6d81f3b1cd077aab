"""Telling the runs in a folder from its walls, meshes, indexes and stray files."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.io import labels
from capsule_viewer.io.choices import Choices
from capsule_viewer.io.finding.examining import Examiner, Finding
from capsule_viewer.io.finding.grouping import Series, series_among
from capsule_viewer.io.finding.numbering import skeleton
from capsule_viewer.io.formats import roles
from capsule_viewer.io.formats.opening import INDEXES, MESHES, first_mesh, is_mesh_format, open_file
from capsule_viewer.io.formats.shot import Damaged, Hints, NeedsMesh
from capsule_viewer.io.hdf5 import SUFFIXES, kind_of
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.cleaning.recipe import NotAMesh

MOST_MESHES = 12  # tried beside a file of bare arrays


@dataclass
class Selection:
    runs: list[Finding] = field(default_factory=list)
    walls: list[Path] = field(default_factory=list)
    strays: list[Series] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def select(
    root: Path, files: list[Path], beside: list[Path], choices: Choices, progress: Progress
) -> Selection:
    """The runs among `files`. The meshes of bare arrays are looked for in `beside`."""
    found = Selection()
    files = [file for file in files if not (file.suffix.lower() in SUFFIXES and kind_of(file))]
    everything = series_among(_unlisted(files, found), root)
    longest = max((len(each.frames) for each in everything if not roles.is_wall(each.label)), default=0)
    walls = [each for each in everything if _is_wall(each, everything, longest)]
    found.strays = _other_formats(everything)
    everything = [each for each in everything if each not in walls and each not in found.strays]
    examine = Examiner(choices).examine
    meshes_in = cache(lambda folder: _meshes_in(folder, beside))
    mesh_folders = sorted(
        each for each in {file.parent for file in beside} if roles.MESH_FOLDER.fullmatch(each.name)
    )

    def look(series: Series) -> list[Finding]:
        findings = examine(series, [])
        if any(isinstance(each.fault, NeedsMesh) for each in findings):
            folders = [series.folder, *(each for each in series.folder.parents if each.is_relative_to(root))]
            folders += [each for each in mesh_folders if each not in folders]
            given = [_bare(first_mesh(Path(choices.mesh).expanduser(), Hints()))] if choices.mesh else []
            findings = examine(series, given or [mesh for each in folders for mesh in meshes_in(each)])
        return findings

    def look_at(chosen: Sequence[Series]) -> list[Finding]:
        return [each for batch in in_parallel(look, chosen, progress, "Finding runs") for each in batch]

    findings = look_at(sure := [series for series in everything if is_mesh_format(series.first)])
    settled = {
        each.series.folder for each in findings if each.snapshots > 1 and not isinstance(each.fault, NotAMesh)
    }
    others = [series for series in everything if series not in sure]
    findings += look_at([series for series in others if series.folder not in settled])
    if all(isinstance(each.fault, NotAMesh) and each.snapshots < 2 for each in findings):
        findings, walls = findings + look_at(walls), []
    found.runs, found.walls = _runs_among(findings), [each.first for each in walls]
    no_motion = all(
        run.snapshots < 2 for run in found.runs
    )  # so the snapshots may be among what was not read
    found.strays += [
        each.series
        for each in findings
        if each not in found.runs
        and (
            each.snapshots > 1
            or is_mesh_format(each.series.first)
            or (no_motion and isinstance(each.fault, NeedsMesh))
        )
    ]
    found.strays += [series for series in others if series.folder in settled and len(series.frames) > 1]
    return found


def _other_formats(everything: list[Series]) -> list[Series]:
    """Of s_*.vtp and s_*.stl, the second."""
    order, alike = list(MESHES), defaultdict(list)
    for series in everything:
        if len(series.frames) > 1 and series.first.suffix.lower() in MESHES:
            alike[series.folder, series.label.rpartition(".")[0]].append(series)

    def rank(series: Series) -> tuple[int, int]:
        return -len(series.frames), order.index(series.first.suffix.lower())

    return [series for group in alike.values() for series in sorted(group, key=rank)[1:]]


def _is_wall(series: Series, everything: list[Series], longest: int) -> bool:
    """channel_*.vtp is the capsule, if nothing else beside it moves."""
    moves = len(series.frames) > longest or series.first.suffix.lower() in INDEXES
    rivals = (each for each in everything if each.folder == series.folder and not roles.is_wall(each.label))
    alone = not any(len(each.frames) > 1 or each.first.suffix.lower() in INDEXES for each in rivals)
    return roles.is_wall(series.label) and not (moves and alone)


def _unlisted(files: list[Path], found: Selection) -> list[Path]:
    """Less the files that an index speaks for, and indexes that repeat another."""
    order = list(INDEXES)
    indexes = sorted(
        (f for f in files if f.suffix.lower() in INDEXES), key=lambda f: order.index(f.suffix.lower())
    )
    if len(files) == 1:
        return files
    listed: dict[str, Path] = {}
    dropped, spoilt = set(), set()
    for index in indexes:
        try:
            own = {os.path.normpath(file) for shot in open_file(index, Hints()) for file in shot.files}
        except InputError:
            spoilt.add(index.parent)
            continue
        if own and all(listed.get(file, index).suffix != index.suffix for file in own):
            found.notes.append(f"{index.name} is not used, as {listed[min(own)].name} lists the same files.")
            dropped.add(index)
        listed |= {file: index for file in own if file not in listed}
    rest = [file for file in files if os.path.normpath(file) not in listed and file not in dropped]
    kinds = (
        {(file.parent, skeleton(file)) for file in map(Path, listed)} if len(rest) > len(indexes) else set()
    )
    late = [file for file in rest if (file.parent, skeleton(file)) in kinds]
    found.notes += (
        [f"No index lists {late[0]}{f' and {len(late) - 1} more' * (len(late) > 1)}, so it is not used."]
        if late
        else []
    )
    return [
        f
        for f in rest
        if (f.parent, skeleton(f)) not in kinds and (f.suffix.lower() in INDEXES or f.parent not in spoilt)
    ]


def _meshes_in(folder: Path, files: list[Path]) -> list[RawMesh]:
    """Whole meshes first, then triangles with a table of nodes, then triangles alone."""
    lone = [
        each.first
        for each in series_among((f for f in files if f.parent == folder), folder)
        if len(each.files) < 3
    ]
    lone = [file for file in lone if not roles.is_wall(file.stem) and file.suffix.lower() not in INDEXES]
    lone.sort(key=lambda file: not (roles.MESH.search(file.stem) or roles.ELEMENTS.search(file.stem)))
    meshes = []
    for file in lone[:MOST_MESHES]:
        with suppress(InputError):
            meshes += [_bare(mesh)] if (mesh := first_mesh(file, Hints())).blocks else []
    for file in (
        each
        for each in lone[:MOST_MESHES]
        if meshes and (roles.MESH.search(each.stem) or "node" in each.stem)
    ):
        with suppress(InputError):
            meshes.append(_bare(first_mesh(file, Hints(meshes[0]))))
    return sorted(meshes, key=lambda mesh: not len(mesh.points))


def _bare(mesh: RawMesh) -> RawMesh:
    return RawMesh(mesh.points, mesh.blocks)


def _runs_among(findings: list[Finding]) -> list[Finding]:
    """What is spoilt or has one snapshot is still a run, if its files are named like a sound run's."""
    moving = {
        each.source.vertices for each in findings if each.source and each.snapshots > 1 and not each.still
    }
    grids = [
        each
        for each in findings
        if each.source and each.still and moving and each.source.vertices not in moving
    ]
    findings = [each for each in findings if each not in grids]  # such as the fluid's
    sound = [each for each in findings if each.source]
    sound = [each for each in sound if not labels.is_ours(each.labels)] or sound
    sound = [each for each in sound if each.snapshots > 1] or sound
    by_folder = defaultdict(list)
    for each in sound:
        by_folder[each.series.folder].append(each)
    sound = [
        run
        for own in by_folder.values()
        for run in roles.membranes_among(own, lambda run: run.series.first.stem)
    ]
    kinds = {skeleton(each.series.first) for each in sound}

    def is_run(finding: Finding) -> bool:
        if finding in sound or (
            skeleton(finding.series.first) in kinds and not labels.is_ours(finding.labels)
        ):
            return True
        moves = finding.snapshots > 1 or finding.series.first.suffix.lower() in INDEXES
        spoilt = finding.fault and not isinstance(finding.fault, NotAMesh)
        asks = not isinstance(finding.fault, Damaged) and not any(each.snapshots > 1 for each in sound)
        return bool(spoilt and (moves or asks or not sound))

    return [each for each in findings if is_run(each)] or sorted(findings, key=_likeness_to_data)[-1:]


def _likeness_to_data(finding: Finding) -> tuple[int, bool, int]:
    """So that a refusal names the solver's file, and not a README."""
    file = finding.series.first
    return finding.snapshots, file.suffix.lower() != ".txt", file.exists() and file.stat().st_size
