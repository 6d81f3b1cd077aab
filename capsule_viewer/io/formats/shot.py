"""What every reader returns: the snapshots of a file, each read when it is asked for."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from capsule_viewer.base.errors import Cancelled, InputError
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.cleaning.recipe import NotAMesh
from capsule_viewer.membrane.parameters import Parameters

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
TIME_NAME = re.compile(r"t|times?|time_?values?|(sim|simulation|solution|physical)[ _]?time", re.IGNORECASE)
TIME_IN_TITLE = re.compile(rf"(?<![a-z])(?:time\s*[=:]?|t\s*[=:])\s*({NUMBER})", re.IGNORECASE)
MAX_FILE_BYTES = 2 * 2**30  # of a file or an array that is read whole
MAX_SNAPSHOTS = 1_000_000  # in one file


@dataclass(frozen=True, eq=False)
class Shot:
    load: Callable[[], RawMesh]
    time: float | None = None
    files: tuple[str, ...] = ()  # that an index names for it
    sweep: Parameters = field(default_factory=Parameters)  # where one file holds several runs
    blank: bool = False  # room at the end of an array, which the run did not fill
    loss: str = ""  # a note of what its file lacks


@dataclass(frozen=True, eq=False)
class Hints:
    """For files of bare arrays: the mesh that they belong to, and which array has which role."""

    mesh: RawMesh | None = None
    arrays: Mapping[str, str] = field(default_factory=dict)


class Damaged(InputError):
    """A file that its writer did not finish, or that was spoilt since."""


class TooLarge(Exception):
    """`blaming` adds the file's name."""


class NeedsMesh(NotAMesh):
    def __init__(self, path: object, vertices: int = 0) -> None:
        unfit = (
            f"{path} holds numbers that do not fit the mesh of {vertices} vertices. Give x, y and z of each "
            "vertex in the mesh's order, with one run in a file; or name another mesh with --mesh."
        )
        absent = (
            f"{path} holds numbers, but no triangles that fit them. If they are the snapshots of one run, "
            "put their mesh beside them, or name it with --mesh. For signals, use `capsule-viewer modes`."
        )
        super().__init__(unfit if vertices else absent)


def single(mesh: RawMesh) -> list[Shot]:
    return [Shot(lambda: mesh, time_in(mesh.labels))]


def time_in(labels: Mapping[str, float]) -> float | None:
    stated = next((value for name, value in labels.items() if TIME_NAME.fullmatch(name)), None)
    count = next((labels[name] for name in ("iteration", "step") if name in labels), None)
    return count * labels["dt"] if stated is None and count is not None and "dt" in labels else stated


def time_in_title(title: str) -> float | None:
    return float(match[1]) if (match := TIME_IN_TITLE.search(title)) else None


def numbers_in_text(text: bytes, dtype: DTypeLike = float) -> NDArray[Any]:
    """Numbers with blanks between them. The C library parses long doubles, in a third of Python's time."""
    if not text or text.isspace():
        return np.empty(0, dtype)
    return np.fromstring(text, np.longdouble if np.dtype(dtype).kind == "f" else dtype, sep=" ").astype(dtype)


def check_size(size: float) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(
            f"would take {size / 2**30:,.1f} GiB at once, and the limit is {MAX_FILE_BYTES / 2**30:g} GiB"
        )


def check_count(snapshots: int) -> None:
    if snapshots > MAX_SNAPSHOTS:
        raise TooLarge(f"has {snapshots:,} snapshots, and the limit is {MAX_SNAPSHOTS:,}")


def whole(path: Path) -> bytes:
    check_size(path.stat().st_size)
    return path.read_bytes()


@contextmanager
def blaming(path: object) -> Iterator[None]:
    """Parsers and libraries raise anything on a spoilt file. Here it becomes a message."""
    try:
        yield
    except (InputError, Cancelled, MemoryError):
        raise
    except TooLarge as error:
        raise InputError(
            f"{path} {error}. If the file is sound, save its snapshots in smaller files."
        ) from error
    except FileNotFoundError as error:
        raise InputError(f"{error.filename or path} is missing. Restore it, or leave the run out.") from error
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: permission denied. Ask for access to it.") from error
    except Exception as error:
        cause = " ".join(str(error).split())[:120]
        raise Damaged(f"{path} is cut off or damaged ({cause}). Copy it again, or remove it.") from error
