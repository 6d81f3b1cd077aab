"""What the writers take."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from numpy.typing import NDArray

from capsule_viewer.membrane.run import Run

SIGNATURE = "Written by Capsule Viewer"
POINTS_AT_ONCE = 100_000
Arrays = dict[str, NDArray[Any]]


class Batch(NamedTuple):
    """A few snapshots' arrays, with time first."""

    times: NDArray[Any]
    points: NDArray[Any]
    point_data: Arrays
    cell_data: Arrays


class Stretch(NamedTuple):
    """Snapshots on one mesh. Their arrays are computed a batch at a time, so that they need little memory."""

    run: Run
    batch: Callable[[slice], Batch]

    def batches(self) -> Iterator[Batch]:
        size = 1 + POINTS_AT_ONCE // self.run.positions.shape[1]
        return (self.batch(slice(start, start + size)) for start in range(0, len(self.run.times), size))
