"""Writing a folder of files, all or none, beside whatever else the user keeps there."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.output import PathLike, writing

LEDGER = ".capsule-viewer-files.json"  # each file that was written, with its checksum


@contextmanager
def replacing_folder(path: PathLike, expected: Iterable[str]) -> Iterator[Path]:
    """Yield an empty folder, whose files replace those of the last such write to `path` if all goes well.

    No other file is touched, nor one that has been changed since. `expected` names are checked at once.
    """
    target = Path(path).expanduser()
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file. Give the name of a folder.")
    with writing(target), ExitStack() as undo:
        _check_free(target, [*expected, *_ledger(target)])
        _make(target, undo)
        with TemporaryDirectory(prefix=".capsule-viewer-", dir=target) as scratch:
            (draft := Path(scratch, "new")).mkdir()
            yield draft
            _swap(draft, target, Path(scratch, "old"))
        undo.pop_all()


def _swap(draft: Path, target: Path, attic: Path) -> None:
    files = {file.relative_to(draft).as_posix(): _checksum(file) for file in _files(draft)}
    _check_free(target, files)
    (draft / LEDGER).write_text(json.dumps(files, indent=1), encoding="utf-8")
    earlier = [name for name in (*_unchanged(target), LEDGER) if (target / name).exists()]
    with ExitStack() as undo:
        for source, names, destination in ((target, earlier, attic), (draft, [LEDGER, *files], target)):
            for name in names:
                _make((destination / name).parent, undo)
                (source / name).rename(destination / name)
                undo.callback((destination / name).rename, source / name)
        undo.pop_all()


def _check_free(target: Path, names: Iterable[str]) -> None:
    ours, written = _unchanged(target), _ledger(target)
    for name in (name for name in names if name not in ours and os.path.lexists(target / name)):
        cause = "has been changed since it was written" if name in written else "is there already"
        raise InputError(f"{target / name} {cause}, and would be lost. Move it, or choose another folder.")


def _unchanged(target: Path) -> list[str]:
    sums = _ledger(target)
    return [name for name in sums if (target / name).is_file() and _checksum(target / name) == sums[name]]


def _ledger(target: Path) -> dict[str, str]:
    """Only its files that lie inside the folder. One that cannot be read lists nothing."""
    with suppress(FileNotFoundError, ValueError, AttributeError):
        listed, inside = json.loads((target / LEDGER).read_bytes()).items(), target.resolve()
        return {name: value for name, value in listed if (inside / name).resolve().is_relative_to(inside)}
    return {}


def _make(folder: Path, undo: ExitStack) -> None:
    for each in (each for each in (*reversed(folder.parents), folder) if not each.exists()):
        each.mkdir()
        undo.callback(_remove_if_empty, each)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def _checksum(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()
