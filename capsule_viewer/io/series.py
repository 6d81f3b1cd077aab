"""Writing a run as a .pvd series for ParaView."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel, silent
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.io.vtp import Snapshot, write_vtp
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.run import Run

PARAMETER_LABEL = "parameter:"
SIGNATURE = "Written by Capsule Viewer"
FRAME_NAME = re.compile(r"frame_\d{6}\.vtp")


def save_series(
    run: Run,
    path: PathLike,
    channel: Channel | None = None,
    length: float | None = None,
    *,
    progress: Progress = silent,
) -> None:
    """Write NAME.pvd, and one .vtp a snapshot in the folder NAME_frames. Only our own series is replaced."""
    index = checked_target(path, ".pvd")
    folder = index.with_name(f"{index.stem}_frames")
    _check_replaceable(index, folder)
    labels = {PARAMETER_LABEL + name: value for name, value in run.parameters.items()}
    labels["forecast_after"] = min(run.forecast_after, np.finfo(float).max)
    labels |= {"channel_half_width": channel.half_width} if channel else {}
    labels |= (
        {"reference_length": length} if length and not (channel and channel.half_width == length) else {}
    )
    fields, files = dict(run.fields), [f"{folder.name}/frame_{n:06d}.vtp" for n in range(len(run.times))]

    def write(frame: int) -> None:
        arrays = {name: values[frame] for name, values in fields.items()}
        numbers = {name: np.array([value]) for name, value in labels.items()}
        write_vtp(draft.parent / files[frame], Snapshot(run.positions[frame], run.triangles, arrays, numbers))

    with replacing(index) as draft:
        frames = draft.with_name(folder.name)
        frames.mkdir()
        list(in_parallel(write, range(len(files)), progress, "Writing snapshots"))
        _write_index(draft, run, files)
        if folder.exists():
            folder.rename(draft.with_name("replaced"))
        frames.rename(folder)


def _write_index(path: Path, run: Run, files: list[str]) -> None:
    root = ElementTree.Element("VTKFile", type="Collection", version="1.0")
    root.append(ElementTree.Comment(SIGNATURE))
    collection = ElementTree.SubElement(root, "Collection")
    for time, file in zip(run.times, files, strict=True):
        ElementTree.SubElement(collection, "DataSet", timestep=f"{time:.15g}", file=file)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _check_replaceable(index: Path, folder: Path) -> None:
    way_out = "so it is kept. Choose another name."
    if index.exists() and index.stat().st_size and SIGNATURE.encode() not in index.read_bytes():
        raise InputError(f"{index} exists and was not written by Capsule Viewer, {way_out}")
    if folder.exists() and not (
        folder.is_dir() and all(FRAME_NAME.fullmatch(f.name) for f in folder.iterdir())
    ):
        raise InputError(f"{folder} holds other files than the snapshots of an earlier prediction, {way_out}")
