"""A .pvd index and its .vtp files. Loading VTK would take longer than writing them all."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Comment, Element, ElementTree, SubElement, indent, tostring

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.io.output import replacing
from capsule_viewer.io.writers.stretch import SIGNATURE, Stretch

FRAME_NAME = re.compile(r"frame_\d{6,}\.vtp")
TYPES = {"f": "Float", "i": "Int", "u": "UInt"}


def write_pvd(
    index: Path, stretches: Sequence[Stretch], labels: Mapping[str, float], progress: Progress
) -> None:
    """NAME.pvd, and one .vtp a snapshot in the folder NAME_frames."""
    folder = index.with_name(f"{index.stem}_frames")
    _check_replaceable(index, folder)
    root = Element("VTKFile", type="Collection", version="1.0")
    root.append(Comment(SIGNATURE))
    collection, total = SubElement(root, "Collection"), sum(len(each.run.times) for each in stretches)
    with replacing(index) as draft:
        (frames := draft.with_name(folder.name)).mkdir()
        for stretch in stretches:
            head = _head(_arrays(stretch, 0, labels))
            for frame, time in enumerate(stretch.run.times.tolist()):
                progress("Writing snapshots", len(collection), total)
                name = f"{folder.name}/frame_{len(collection):06d}.vtp"
                _write_vtp(draft.parent / name, head, _arrays(stretch, frame, labels))
                SubElement(collection, "DataSet", timestep=f"{time:.15g}", file=name)
        indent(root)
        ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)
        if folder.exists():
            folder.rename(draft.with_name("replaced"))
        frames.rename(folder)


def _arrays(stretch: Stretch, frame: int, labels: Mapping[str, float]) -> dict[str, dict[str, NDArray[Any]]]:
    triangles = stretch.run.triangles.astype(np.int32)
    return {
        "FieldData": {name: np.array([value], float) for name, value in labels.items()},
        "PointData": {name: values[frame] for name, values in stretch.point_data.items()},
        "CellData": {name: values[frame] for name, values in stretch.cell_data.items()},
        "Points": {"Points": stretch.run.positions[frame]},
        "Polys": {
            "connectivity": triangles.ravel(),
            "offsets": np.arange(3, triangles.size + 1, 3, dtype=np.int32),
        },
    }


def _head(arrays: dict[str, dict[str, NDArray[Any]]]) -> bytes:
    """The XML before the values, which is the same for every snapshot of a mesh."""
    sizes = {
        "NumberOfPoints": len(arrays["Points"]["Points"]),
        "NumberOfPolys": len(arrays["Polys"]["offsets"]),
    }
    surface, piece, offset = Element("PolyData"), Element("Piece", {k: str(v) for k, v in sizes.items()}), 0
    for section, named in arrays.items():
        holder = SubElement(surface if section == "FieldData" else piece, section)
        for name, values in named.items():
            counts = {
                "NumberOfComponents": str(values[0].size),
                "NumberOfTuples": str(len(values)),
                "offset": str(offset),
            }
            kind = f"{TYPES[values.dtype.kind]}{8 * values.itemsize}"
            SubElement(holder, "DataArray", counts, type=kind, Name=name, format="appended")
            offset += 8 + values.nbytes
    surface.append(piece)
    start = b'<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">\n'
    indent(surface)
    return b'<?xml version="1.0"?>\n' + start + tostring(surface) + b'\n<AppendedData encoding="raw">\n_'


def _write_vtp(path: Path, head: bytes, arrays: dict[str, dict[str, NDArray[Any]]]) -> None:
    with path.open("wb") as file:
        file.write(head)
        for values in (each for named in arrays.values() for each in named.values()):
            file.write(values.nbytes.to_bytes(8, "little"))
            file.write(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).data)
        file.write(b"\n</AppendedData>\n</VTKFile>\n")


def _check_replaceable(index: Path, folder: Path) -> None:
    way_out = "so it is kept. Choose another name."
    if index.exists() and index.stat().st_size and SIGNATURE.encode() not in index.read_bytes():
        raise InputError(f"{index} exists and was not written by Capsule Viewer, {way_out}")
    if folder.exists() and not (
        folder.is_dir() and all(FRAME_NAME.fullmatch(f.name) for f in folder.iterdir())
    ):
        raise InputError(f"{folder} holds other files than the snapshots of an earlier prediction, {way_out}")
