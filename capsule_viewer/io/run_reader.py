"""Reading the snapshots of one run, in any format, into a membrane."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import checkpoint, in_parallel
from capsule_viewer.io.formats.opening import open_file
from capsule_viewer.io.formats.shot import Hints, Shot, blaming
from capsule_viewer.membrane.cleaning.following import Follower
from capsule_viewer.membrane.cleaning.jumps import first_wreck, unwrap_segments
from capsule_viewer.membrane.cleaning.raw import RawMesh, by_identity, joined, with_vectors
from capsule_viewer.membrane.cleaning.recipe import Recipe, Template, field_names, recipe_for
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.remeshed import RemeshedRun
from capsule_viewer.membrane.run import Run, check_run_size
from capsule_viewer.membrane.stored_fields import StoredFields

LARGEST = 1e100  # coordinate, so that sums of squares stay finite
POINTS_AT_ONCE = 40_000
FIELD_BYTES_AT_ONCE = 2**28
Opener = Callable[[Path], list[Shot]]


class Frame(NamedTuple):
    time: float
    parts: tuple[tuple[Path, int], ...]  # files, and the number of a shot in each
    name: str


@dataclass(frozen=True, eq=False)
class RunReader:
    """Call it for the run. It holds names and no open file, so another process can call it too."""

    frames: Sequence[Frame]
    hints: Hints
    displacement: str | None = None
    cell: int | None = None
    box: Sequence[float] = ()
    parameters: Parameters = field(default_factory=Parameters)
    forecast_after: float = np.inf
    way_out: str = ""  # added to a refusal
    template: Template | None = None
    absolute: bool = False  # the `displacement` array holds positions

    @property
    def times(self) -> Array:
        return locked(np.array([frame.time for frame in self.frames]))

    def __call__(self) -> Run:
        try:
            return self._read()
        except InputError as fault:
            raise InputError(f"{fault}{self.way_out}") from fault

    def _read(self) -> Run:
        stretches, notes = self._stretches()
        notes += unwrap_segments(
            [(p, recipes[0].pieces) for _, p, recipes in stretches], self.times, self.box
        )
        runs = []
        for start, positions, recipes in stretches:
            if (wreck := first_wreck(positions, recipes[0].triangles)) is not None:
                raise self._wrecked(
                    start + wreck, "has edges torn long: the run diverged, or its vertices are out of order"
                )
            part = replace(self, frames=self.frames[start : start + len(recipes)])
            fields = StoredFields(recipes[0].fields, FieldReader(part, recipes))
            runs.append(
                Run(
                    locked(positions),
                    recipes[0].triangles,
                    part.times,
                    self.parameters,
                    fields,
                    notes,
                    self.forecast_after,
                )
            )
        if len(runs) == 1:
            return runs[0]
        before, after = (len(run.positions[0]) for run in runs[:2])
        what = (
            f"{after} vertices, after {before}"
            if before != after
            else "other triangles than the snapshot before"
        )
        change = f"{self.frames[stretches[1][0]].name} has {what}."
        return RemeshedRun(
            runs, change, (*notes, f"{change} The run can be played and measured, but not fitted.")
        )

    def glance(self) -> list[Array]:
        opened, found = self.opener(), []
        for frame in (self.frames[number] for number in (0, len(self.frames) // 2, -1)):
            raw = self.mesh(frame, opened)
            found.append(raw.points[self.chosen(self.recipe(raw, frame), frame).vertices])
        return found

    def opener(self) -> Opener:
        return lru_cache(maxsize=2 * len(self.frames[0].parts) + 2)(partial(open_file, hints=self.hints))

    def mesh(self, frame: Frame, opened: Opener) -> RawMesh:
        checkpoint()
        with blaming(frame.name):
            raw = by_identity(joined([opened(path)[number].load() for path, number in frame.parts]))
            if self.displacement:
                if (moves := with_vectors(raw.point_data).get(self.displacement)) is None:
                    raise InputError(
                        f"{frame.name} lacks the array {self.displacement!r}. Write it in every snapshot."
                    )
                origins = 0 * raw.points if self.absolute else raw.points
                raw = replace(raw, points=origins + np.pad(moves, ((0, 0), (0, 3 - moves.shape[1]))))
        if (largest := np.abs(raw.points).max(initial=0)) == 0 and raw.points.size:
            raise self._wrecked(self.frames.index(frame), "has every vertex at 0")
        if not largest < LARGEST:
            vertex = np.argwhere(~(np.abs(raw.points) < LARGEST))[0, 0]
            raise self._wrecked(self.frames.index(frame), f"has NaN or infinity at vertex {vertex}")
        return raw

    def meshes(self) -> Iterator[RawMesh]:
        opened = self.opener()
        yield (first := self.mesh(self.frames[0], opened))
        size = 1 + POINTS_AT_ONCE // max(len(first.points), 1000)
        batches = [self.frames[start : start + size] for start in range(1, len(self.frames), size)]
        for batch in in_parallel(lambda frames: [self.mesh(frame, opened) for frame in frames], batches):
            yield from batch

    def recipe(self, raw: RawMesh, frame: Frame) -> Recipe:
        return (self.template and self.template.fitted_to(raw)) or recipe_for(raw, frame.name)

    def chosen(self, recipe: Recipe, frame: Frame) -> Recipe:
        if self.cell and self.cell > recipe.cells:
            raise InputError(f"{frame.name} has no cell {self.cell}. Choose from 1 to {recipe.cells}.")
        return recipe.of_cell(self.cell - 1) if self.cell else recipe

    def _stretches(self) -> tuple[list[tuple[int, Array, list[Recipe]]], tuple[str, ...]]:
        """For each mesh in turn: its first frame, its positions, and each snapshot's recipe."""
        meshes, chosen = self.meshes(), lru_cache(maxsize=1)(lambda recipe: self.chosen(recipe, frame))
        follower = Follower(first := next(meshes), self.recipe(first, self.frames[0]))
        stretches: list[tuple[int, Array, list[Recipe]]] = []
        for number, (frame, raw) in enumerate(
            zip(self.frames, itertools.chain([first], meshes), strict=True)
        ):
            recipe = chosen(follower.follow(raw, frame.name))
            if not stretches or not recipe.same_mesh(stretches[-1][2][-1]):
                stretches[-1:] = [
                    (start, each[: len(own)].copy(), own) for start, each, own in stretches[-1:]
                ]
                check_run_size(frame.name, len(self.frames), len(recipe.vertices))
                stretches.append((number, np.empty((len(self.frames) - number, len(recipe.vertices), 3)), []))
            start, positions, recipes = stretches[-1]
            positions[number - start] = raw.points.take(recipe.vertices, axis=0)
            recipes.append(recipe)
        return stretches, tuple(sorted(follower.notes))

    def _wrecked(self, number: int, fault: str) -> InputError:
        earlier = f"End the run before it (--end-time {self.frames[number - 1].time:.10g})"
        return InputError(f"{self.frames[number].name} {fault}. {earlier if number else 'Write it again'}.")


class FieldReader:
    """Reads a solver's array from every snapshot, with NaN where it is absent."""

    def __init__(self, reader: RunReader, recipes: Sequence[Recipe]) -> None:
        self._reader, self._recipes = reader, recipes
        self._spare: dict[str, NDArray[Any]] = {}

    def __call__(self, name: str) -> NDArray[Any]:
        """Unless they are large, the other arrays come too, which spares reading the files for each."""
        if name in self._spare:
            return self._spare[name]
        first = self._recipes[0]
        stacks: dict[str, NDArray[Any]] = {}
        small = 24 * len(first.fields) * len(first.triangles) * len(self._recipes) < FIELD_BYTES_AT_ONCE
        rows = zip(self._reader.frames, self._reader.meshes(), self._recipes, strict=True)
        for number, (frame, raw, recipe) in enumerate(rows):
            present = field_names(raw)
            for each in first.fields if small else [name]:
                with blaming(frame.name):
                    if each not in present:
                        stacks[each] = stacks[each].astype(
                            np.result_type(stacks[each], np.float32), copy=False
                        )
                    values = recipe.field(raw, each) if each in present else np.array(np.nan)
                    if not number:
                        stacks[each] = np.zeros((len(self._recipes), *values.shape), values.dtype)
                    stacks[each][number] = values
        self._spare = stacks if small else {}
        return stacks[name]
