"""What one series holds, from its first and last snapshots."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.io import labels
from capsule_viewer.io.choices import NONE, Choices
from capsule_viewer.io.finding.grouping import Series
from capsule_viewer.io.finding.timeline import Timeline, continues, timelines
from capsule_viewer.io.formats import roles
from capsule_viewer.io.formats.opening import open_file
from capsule_viewer.io.formats.shot import Damaged, Hints, NeedsMesh, Shot, blaming
from capsule_viewer.io.run_reader import Opener, RunReader
from capsule_viewer.membrane.cleaning.raw import RawMesh, with_vectors
from capsule_viewer.membrane.cleaning.recipe import NotAMesh, recipe_for
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import check_run_size, mean_radius
from capsule_viewer.membrane.study import RunSource


@dataclass(frozen=True, eq=False)
class Finding:
    """A run as it was found. With a `fault` it cannot be used; `losses` are the notes of what it lacks."""

    series: Series
    source: RunSource | None = None
    fault: InputError | None = None
    key: str = ""  # its name within the study
    parameters: Parameters = field(default_factory=Parameters)
    labels: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    losses: tuple[str, ...] = ()
    left_out: bool = False

    @property
    def snapshots(self) -> int:
        return len(self.source.times if self.source else self.series.frames)


def examine(series: Series, meshes: Sequence[RawMesh], choices: Choices) -> list[Finding]:
    """A finding for each run in the series. `meshes` are tried in turn for arrays that have none."""
    try:
        hints, first = _opened(series, meshes, choices)
        if len(series.files) > 1 and len(first) > 1 and not _is_one_run(series, hints):
            return [found for file in series.files for found in examine(Series.of(file), meshes, choices)]
        return [_finding(line, hints, choices) for line in timelines(series, first, hints, choices)]
    except InputError as fault:
        if len(series.files) > 1:  # the first of several files that are each a run may be the spoilt one
            with suppress(InputError):
                if len(_opened(Series.of(series.files[-1]), meshes, choices)[1]) > 1:
                    return [
                        each for file in series.files for each in examine(Series.of(file), meshes, choices)
                    ]
        return [Finding(series, fault=fault)]


def _opened(series: Series, meshes: Sequence[RawMesh], choices: Choices) -> tuple[Hints, list[Shot]]:
    for mesh in (None, *meshes):
        with suppress(NeedsMesh):
            hints = Hints(mesh, choices.arrays)
            return hints, open_file(series.first, hints)
    raise NeedsMesh(series.first)


def _is_one_run(series: Series, hints: Hints) -> bool:
    return len(series.files) == len(series.frames) and continues(series.files, hints)


def _finding(line: Timeline, hints: Hints, choices: Choices) -> Finding:
    reader = RunReader(line.frames, hints, None, choices.cell, choices.box)
    opened, start = reader.opener(), line.frames[0]
    first = reader.mesh(start, opened)
    check_run_size(start.name, len(line.frames), len(recipe_for(first, start.name).vertices))
    last = _last_mesh(line, reader, opened, first)
    with blaming(start.name):
        arrays = with_vectors(first.point_data)
        vectors = tuple(name for name in arrays if arrays[name].shape[1:] in ((2,), (3,)))
    still = len(line.frames) > 1 and np.array_equal(first.points, last.points)
    still = still and np.array_equal(
        first.points, reader.mesh(line.frames[len(line.frames) // 2], opened).points
    )
    displacement = _displacement(line, vectors, choices.displacement, still)
    reader = replace(reader, displacement=displacement, forecast_after=labels.forecast_in(first.labels))
    rest = reader.mesh(start, opened)
    recipe = reader.chosen(whole := recipe_for(rest, start.name), start)
    if whole.cells > 1:
        used = (
            f"Cell {choices.cell} is used."
            if choices.cell
            else "They are taken together (--cell chooses one)."
        )
        line.notes.append(f"There are {whole.cells} cells. {used}")
    vertices = rest.points[recipe.vertices]
    source = RunSource(
        "",
        line.sweep,
        reader.times,
        recipe.triangles,
        len(vertices),
        mean_radius(vertices),
        reader,
        reader.glance,
    )
    notes, losses = (*line.notes, *whole.notes), tuple(line.losses)
    return Finding(line.series, source, None, "", line.sweep, first.labels, notes, losses)


def _last_mesh(line: Timeline, reader: RunReader, opened: Opener, first: RawMesh) -> RawMesh:
    """The last snapshot is dropped if the solver did not finish it."""
    if len(line.frames) == 1:
        return first
    try:
        last = reader.mesh(line.frames[-1], opened)
        if not last.is_start_of(first):
            return last
    except (Damaged, NotAMesh):
        pass
    except InputError:
        reader()  # to name the first bad snapshot
        raise
    line.drop_last()
    return reader.mesh(line.frames[-1], opened)


def _displacement(line: Timeline, vectors: Sequence[str], chosen: str | None, still: bool) -> str | None:
    name, listed = line.frames[0].name, ", ".join(vectors) or "none"
    if chosen and chosen not in (NONE, *vectors):
        raise InputError(f"{name} has no vectors {chosen!r} to be its displacement. Its vectors: {listed}.")
    if chosen or not still:
        return None if chosen == NONE else chosen
    possible = [each for each in vectors if not roles.NO_POSITION.search(each) or each == "f"]
    possible = [each for each in possible if roles.DISPLACEMENT.search(each)] or possible
    if len(possible) > 1:
        raise InputError(
            f"The points of {name} never move. Say which of {listed} moves them: --displacement NAME."
        )
    if possible:
        line.notes.append(
            f"The points are fixed, so the array {possible[0]} is added to them (--displacement)."
        )
        return possible[0]
    line.notes.append(
        "The points never move, and no array seems to be their displacement (--displacement names one)."
    )
    return None
