"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from capsule_viewer.base.errors import InputError

PathLike = str | os.PathLike[str]


def checked_target(path: PathLike, *suffixes: str) -> Path:
    """A path that can be written, checked before the work that fills it."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise InputError(f"{target} is a folder. Give a file name that ends in {suffixes[0]}.")
    if target.suffix.lower() not in suffixes:
        raise InputError(f"{target} cannot be written. Give a name that ends in {' or '.join(suffixes)}.")
    return target


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a draft in a scratch folder beside `target`, which it replaces if all goes well."""
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".capsule-viewer-", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            yield draft
            draft.replace(target)


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Turns the system's refusal into a message."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise InputError(f"{target} could not be written: {cause}. Choose another place.") from error
