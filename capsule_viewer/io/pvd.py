"""Reading a run from a ParaView .pvd index and its snapshots."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import THREADS, checkpoint, in_parallel
from capsule_viewer.io.fields import StoredFields
from capsule_viewer.io.series import PARAMETER_LABEL
from capsule_viewer.io.vtp import Snapshot, read_vtp
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run, check_run_size, mean_radius
from capsule_viewer.membrane.study import RunSource, Study


def read_pvd(index: Path, name: str, named_parameters: Parameters) -> Study:
    """A study of one run. Only the index and the first snapshot are read here."""
    times, paths = _read_index(index)
    first = read_vtp(paths[0])
    check_run_size(name, len(times), len(first.vertices))
    labels = {label: float(values.flat[0]) for label, values in first.labels.items() if values.size}
    stored = {k.removeprefix(PARAMETER_LABEL): v for k, v in labels.items() if k.startswith(PARAMETER_LABEL)}
    parameters = Parameters(stored) if "forecast_after" in labels else named_parameters
    triangles = locked(first.triangles.astype(np.int64))

    def read_field(field: str) -> NDArray[Any]:
        return _stack(paths, first, lambda snapshot: snapshot.fields.get(field), f"array {field!r}")

    def read() -> Run:
        positions = _stack(paths, first, lambda snapshot: snapshot.vertices.astype(float, copy=False), "")
        fields = StoredFields(first.fields, read_field)
        return Run(positions, triangles, times, parameters, fields, (), labels.get("forecast_after", np.inf))

    radius = mean_radius(first.vertices.astype(float))
    source = RunSource(name, parameters, times, triangles, len(first.vertices), radius, read)
    channel = Channel(labels["channel_half_width"]) if "channel_half_width" in labels else None
    return Study([source], channel, labels.get("reference_length"))


def _read_index(index: Path) -> tuple[Array, list[Path]]:
    try:
        entries = ElementTree.parse(index).iter("DataSet")
    except ElementTree.ParseError as error:
        raise InputError(f"{index} is cut off or damaged ({error}). Copy it again, or repair it.") from error
    folder = index.parent.absolute()
    found: dict[float, Path] = {}
    for entry in entries:
        time, path = _time(index, entry), folder / entry.get("file", "").replace("\\", "/")
        if path.suffix.lower() != ".vtp":
            raise InputError(
                f"{index} lists {path.name!r}, which is not a .vtp file. Save the surface as .vtp."
            )
        if not path.is_file():
            raise InputError(f"{path} is missing, but {index.name} lists it. Restore it, or remove its line.")
        if found.setdefault(time, path) != path:
            raise InputError(
                f"{index} lists {found[time].name} and {path.name} at t = {time:g}. Keep one for each time."
            )
    if not found:
        raise InputError(f"{index} lists no snapshots. Check that the run has started, or leave it out.")
    times = sorted(found)
    return locked(np.array(times)), [found[time] for time in times]


def _time(index: Path, entry: ElementTree.Element) -> float:
    text = entry.get("timestep", "")
    try:
        if math.isfinite(time := float(text)):
            return time
    except ValueError:
        pass
    raise InputError(f"{index} gives {entry.get('file')} the time {text!r}. Give a number, such as 0.04.")


def _stack(paths: list[Path], first: Snapshot, pick: Callable[[Snapshot], Any], what: str) -> NDArray[Any]:
    """What `pick` takes from each snapshot, as one array with time first."""
    stack = np.empty((len(paths), *pick(first).shape), pick(first).dtype)

    def fill(frames: NDArray[Any]) -> None:
        for frame in frames:
            checkpoint()
            snapshot = read_vtp(paths[frame])
            _check_mesh(snapshot, paths[frame], first, paths[0])
            if np.shape(values := pick(snapshot)) != stack.shape[1:]:
                raise InputError(
                    f"{paths[frame]} lacks the {what} of {paths[0].name}. Write it in every snapshot."
                )
            stack[frame] = values

    list(in_parallel(fill, np.array_split(np.arange(len(paths)), THREADS)))
    return locked(stack)


def _check_mesh(snapshot: Snapshot, path: Path, first: Snapshot, first_path: Path) -> None:
    way_out = "The mesh must stay the same through a run: end the run before it, or leave the run out."
    if len(snapshot.vertices) != len(first.vertices):
        raise InputError(
            f"{path} has {len(snapshot.vertices)} vertices, but {first_path.name} has "
            f"{len(first.vertices)}. {way_out}"
        )
    if not np.array_equal(snapshot.triangles, first.triangles):
        raise InputError(f"{path} has other triangles than {first_path.name}. {way_out}")
