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
from capsule_viewer.membrane.cleaning.recipe import NotAMesh, Template, recipe_for
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import check_run_size, mean_radius
from capsule_viewer.membrane.study import RunSource

TOGETHER = "They are taken together (--cell chooses one)."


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
    still: bool = False  # nothing moves its points

    @property
    def snapshots(self) -> int:
        return len(self.source.times if self.source else self.series.frames)


class Examiner:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._template: Template | None = None

    def examine(self, series: Series, meshes: Sequence[RawMesh]) -> list[Finding]:
        """A finding for each run in the series. `meshes` are tried in turn for arrays that have none."""
        choices, several = self._choices, len(series.files) > 1
        try:
            hints, first = _opened(series, meshes, choices)
            if not (several and len(first) > 1) or _is_one_run(series, hints):
                return [self._finding(line, hints) for line in timelines(series, first, hints, choices)]
        except InputError as fault:
            if not (several and _last_is_a_run(series, meshes, choices)):
                return [Finding(series, fault=fault)]
        return [found for file in series.files for found in self.examine(Series.of(file), meshes)]

    def _finding(self, line: Timeline, hints: Hints) -> Finding:
        choices, start = self._choices, line.frames[0]
        reader = RunReader(line.frames, hints, None, choices.cell, choices.box, template=self._template)
        first = reader.mesh(start, opened := reader.opener())
        reader = self._with_template(reader, first)
        check_run_size(
            start.name, len(line.frames), len(reader.chosen(reader.recipe(first, start), start).vertices)
        )
        last = _last_mesh(line, reader, opened, first)
        still = len(line.frames) > 1 and np.array_equal(first.points, last.points)
        middle = line.frames[len(line.frames) // 2]
        still = still and np.array_equal(first.points, reader.mesh(middle, opened).points)
        displacement, absolute = _displacement(line, first, choices.displacement, still)
        reader = replace(reader, displacement=displacement, absolute=absolute)
        reader = replace(reader, forecast_after=labels.forecast_in(first.labels))
        rest = reader.mesh(start, opened) if displacement else first
        recipe = reader.chosen(whole := reader.recipe(rest, start), start)
        if whole.cells > 1:
            used = f"Cell {choices.cell} is used." if choices.cell else TOGETHER
            line.notes.append(f"There are {whole.cells} cells. {used}")
        vertices = rest.points[recipe.vertices]
        mesh = recipe.triangles, len(vertices), mean_radius(vertices)
        source = RunSource("", line.sweep, reader.times, *mesh, reader, reader.glance)
        notes, losses = (*line.notes, *whole.notes), tuple(line.losses)
        return Finding(
            line.series,
            source,
            None,
            "",
            line.sweep,
            first.labels,
            notes,
            losses,
            still=still and not displacement,
        )

    def _with_template(self, reader: RunReader, first: RawMesh) -> RunReader:
        if reader.template and reader.template.fitted_to(first):
            return reader
        bare = RawMesh(first.points.copy(), first.blocks)
        self._template = template = Template(bare, recipe_for(first, reader.frames[0].name))
        return replace(reader, template=template)


def _last_is_a_run(series: Series, meshes: Sequence[RawMesh], choices: Choices) -> bool:
    """Of several files that are each a run, the first may be the spoilt one."""
    with suppress(InputError):
        return len(_opened(Series.of(series.files[-1]), meshes, choices)[1]) > 1
    return False


def _opened(series: Series, meshes: Sequence[RawMesh], choices: Choices) -> tuple[Hints, list[Shot]]:
    faults = []
    for mesh in (None, *meshes):
        try:
            hints = Hints(mesh, choices.arrays)
            return hints, open_file(series.first, hints)
        except NeedsMesh as fault:
            faults.append(fault)
    raise faults[bool(meshes)]  # of the likeliest mesh


def _is_one_run(series: Series, hints: Hints) -> bool:
    return len(series.files) == len(series.frames) and continues(series.files, hints)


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


def _displacement(line: Timeline, first: RawMesh, chosen: str | None, still: bool) -> tuple[str | None, bool]:
    """The array that moves the points, if any, and whether it holds their positions instead."""
    if chosen == NONE or not (chosen or still):
        return None, False
    with blaming(name := line.frames[0].name):
        arrays = with_vectors(first.point_data)
        vectors = {key: values for key, values in arrays.items() if values.shape[1:] in ((2,), (3,))}
    slack, listed = 1e-5 * np.abs(first.points).max(), ", ".join(vectors) or "none"
    places = [k for k, v in vectors.items() if v.shape[1] == 3 and np.allclose(v, first.points, 0, slack)]
    if chosen and chosen not in vectors:
        raise InputError(f"{name} has no vectors {chosen!r} to be its displacement. Its vectors: {listed}.")
    if chosen:
        return chosen, chosen in places
    possible = [each for each in vectors if not roles.NO_POSITION.search(each) or each == "f"]
    named = [each for each in possible if roles.DISPLACEMENT.search(each)]
    likely = named or [each for each in possible if each in places or not vectors[each].any()]
    if len(likely) == 1:
        line.notes.append(f"The points are fixed, and the array {likely[0]} moves them (--displacement).")
        return likely[0], likely[0] in places
    if possible:
        raise InputError(
            f"The points of {name} never move. Say which of {listed} moves them: --displacement NAME."
        )
    line.notes.append("The points never move, and no array seems to move them (--displacement names one).")
    return None, False
