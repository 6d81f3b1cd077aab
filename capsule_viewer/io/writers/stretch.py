"""What the writers take."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from capsule_viewer.membrane.run import Run

SIGNATURE = "Written by Capsule Viewer"


class Stretch(NamedTuple):
    """Snapshots on one mesh, and their arrays with time first."""

    run: Run
    point_data: dict[str, NDArray[Any]]
    cell_data: dict[str, NDArray[Any]]
