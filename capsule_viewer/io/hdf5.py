"""What study files and model files share: a kind, a format version, and checksums."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.hdf5_draft import Draft, drafting
from capsule_viewer.io.output import PathLike, checked_target
from capsule_viewer.membrane.channel import Channel, Wall

VERSIONS = {"study": 1, "model": 1}
SUFFIXES = (".h5", ".hdf5")
FORMAT = "capsule-viewer "
SPOILT = (OSError, KeyError, ValueError, RuntimeError, TypeError)  # what h5py raises on a damaged file
CHUNK_BYTES = 2**20


def kind_of(path: Path) -> str | None:
    """ "study" or "model" for a readable file of ours, else None."""
    with suppress(*SPOILT), h5py.File(path) as file:
        return _kind(file)
    return None


def checked_hdf5_target(path: PathLike, kind: str) -> Path:
    target = checked_target(path, *SUFFIXES)
    if target.exists() and target.stat().st_size and kind_of(target) != kind:
        raise InputError(f"{target} exists and is not a {kind} file, so it is kept. Choose another name.")
    return target


@contextmanager
def creating(path: PathLike, kind: str) -> Iterator[Draft]:
    with drafting(checked_hdf5_target(path, kind), libver=("v110",) * 2) as file:
        file.attrs.update(format=np.bytes_(FORMAT + kind), version=VERSIONS[kind])
        yield file


@contextmanager
def opening(path: Path, kind: str) -> Iterator[h5py.File]:
    """The file, open for reading. Whatever is wrong with it becomes an `InputError`."""
    check_exists(path)
    try:
        with h5py.File(path) as file:
            if (found := _kind(file)) != kind:
                what = f"a {found} file" if found else "an HDF5 file from another program"
                command = "pack" if kind == "study" else "fit"
                raise InputError(
                    f"{path} is {what}. Give a {kind} file, as `capsule-viewer {command}` writes."
                )
            if file.attrs["version"] > VERSIONS[kind]:
                raise InputError(f"{path} was saved by a newer Capsule Viewer. Upgrade to open it.")
            yield file
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: permission denied. Ask for access to it.") from error
    except SPOILT as error:
        raise InputError(
            f"{path} is cut off, damaged or not a {kind} file. Copy it again, or make it anew."
        ) from error


def check_exists(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the spelling of the path.")


def check_hdf5(path: Path) -> None:
    """A file that does not open could be a study, a model or a solver's."""
    try:
        with h5py.File(path) as file:
            _kind(file)
    except PermissionError:
        raise
    except SPOILT as error:
        raise InputError(
            f"{path} is cut off, damaged or not an HDF5 file. Copy it again, or make it anew."
        ) from error


def write_array(group: h5py.Group, name: str, values: ArrayLike) -> Any:
    array = np.asarray(values)
    if not array.size:
        return group.create_dataset(name, data=array)
    pieces = -(-array.nbytes // CHUNK_BYTES)
    chunks = (-(-len(array) // pieces), *array.shape[1:])
    return group.create_dataset(name, data=array, chunks=chunks, fletcher32=True)


def write_channel(file: h5py.File, channel: Channel | None) -> None:
    if channel:
        file.create_group("channel").attrs.update(channel.settings)
    if channel and channel.wall:
        write_array(file, "channel/vertices", channel.wall.vertices)
        write_array(file, "channel/triangles", channel.wall.triangles)


def read_channel(file: h5py.File) -> Channel | None:
    if (group := file.get("channel")) is None:
        return None
    wall = Wall(group["vertices"][()], group["triangles"][()]) if "vertices" in group else None
    return Channel(**group.attrs, wall=wall)


def _kind(file: h5py.File) -> str | None:
    return next(
        (k for k in VERSIONS if np.array_equal(file.attrs.get("format"), (FORMAT + k).encode())), None
    )
