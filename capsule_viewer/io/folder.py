"""Finding the runs in a folder."""

import os
from collections import Counter
from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.io.names import parameters_in
from capsule_viewer.io.pvd import read_pvd
from capsule_viewer.membrane.study import Study

DEEPEST = 6


def read_runs(path: Path, progress: Progress) -> Study:
    """The run of a .pvd file, or of each .pvd file in a folder and below it, in order of their parameters."""
    indexes = _find_indexes(path) if path.is_dir() else [path]
    root = path if path.is_dir() else path.parent
    neighbours = Counter(index.parent for index in indexes)
    places = [index if neighbours[index.parent] > 1 or index == path else index.parent for index in indexes]
    parameters = parameters_in([_spelling(place, root) for place in places])

    def read(number: int) -> Study:
        return read_pvd(indexes[number], str(places[number]), parameters[number])

    singles = list(in_parallel(read, range(len(indexes)), progress, "Finding runs"))
    study = Study([single.sources[0] for single in singles])
    order = sorted(range(len(study)), key=study.samples.tolist().__getitem__)
    geometries = {(single.channel, single.given_length) for single in singles}
    channel, length = geometries.pop() if len(geometries) == 1 else (None, None)
    return Study([study.sources[number] for number in order], channel, length)


def _spelling(place: Path, root: Path) -> str:
    """The part of a run's path that may hold its parameters."""
    if place.is_dir():
        return root.absolute().name if place == root else str(place.relative_to(root))
    if place.parent == root and not parameters_in([place.stem])[0]:
        return root.absolute().name
    return str(place.relative_to(root).with_suffix(""))


def _find_indexes(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    indexes, loose, seen = [], [], set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent)
        if (real := here.resolve()) in seen or len(here.relative_to(folder).parts) > DEEPEST:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        names = sorted(name for name in files if not name.startswith("."))
        indexes += [here / name for name in names if name.lower().endswith(".pvd")]
        if any(name.lower().endswith(".vtp") for name in names):
            loose.append(here)
    indexed = {index.parent for index in indexes}
    for orphan in (each for each in loose if indexed.isdisjoint([each, *each.parents])):
        raise InputError(
            f"{orphan} has .vtp files, but no .pvd that gives their times. Add one, or move it away."
        )
    if not indexes:
        cause = "holds no .pvd file" if any(folder.iterdir()) else "is empty"
        raise InputError(f"{folder} {cause}. Give a folder with a .pvd file and its .vtp files for each run.")
    return indexes
