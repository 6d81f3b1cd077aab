"""A new HDF5 file, written whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Any

import h5py

from capsule_viewer.io.output import replacing


class Disk(FileIO):
    """Keeps a failed write from HDF5, which could then neither close the file nor exit cleanly."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return len(data)

    def truncate(self, size: int | None = None) -> int:
        try:
            super().truncate(size)
        except OSError as error:
            self.failure = error
        return size or 0


class Draft(h5py.File):
    def __init__(self, disk: Disk, **options: Any) -> None:
        super().__init__(disk, "w", **options)
        self._disk = disk

    def check(self) -> None:
        """Stop here if the disk is full."""
        if self._disk.failure:
            raise self._disk.failure


@contextmanager
def drafting(target: Path, **options: Any) -> Iterator[Draft]:
    with replacing(target) as path, Disk(path, "w+") as disk:
        try:
            with Draft(disk, **options) as file:
                yield file
        finally:
            if disk.failure:
                raise disk.failure
