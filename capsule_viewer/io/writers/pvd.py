"""A .pvd index and its .vtp files. Loading VTK would take longer than writing them all."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import unescape
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Comment, Element, ElementTree, SubElement, indent, tostring

import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.io.output import replacing
from capsule_viewer.io.writers.stretch import SIGNATURE, Arrays, Stretch

FRAME_NAME = re.compile(r'file="([^"/]*_frames(?:_\d+)?/frame_\d{6,}\.vtp)"')
TYPES = {"f": "Float", "i": "Int", "u": "UInt"}


def write_pvd(
    index: Path, stretches: Sequence[Stretch], labels: Mapping[str, float], progress: Progress
) -> None:
    """NAME.pvd, and one .vtp a snapshot in a new folder, so that an earlier series stays whole."""
    earlier = _earlier_frames(index)
    names = (f"{index.stem}_frames{f'_{number}' * (number > 1)}" for number in count(1))
    folder = next(name for name in names if not os.path.lexists(index.with_name(name)))
    root = Element("VTKFile", type="Collection", version="1.0")
    root.append(Comment(SIGNATURE))
    collection, total = SubElement(root, "Collection"), sum(len(each.run.times) for each in stretches)
    with replacing(index) as draft:
        draft.with_name(folder).mkdir()
        for stretch in stretches:
            head = b""
            for time, arrays in _frames(stretch, labels):
                progress("Writing snapshots", len(collection), total)
                name, head = f"{folder}/frame_{len(collection):06d}.vtp", head or _head(arrays)
                _write_vtp(draft.parent / name, head, arrays)
                SubElement(collection, "DataSet", timestep=f"{time:.15g}", file=name)
        indent(root)
        ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)
        draft.with_name(folder).rename(index.with_name(folder))
    with suppress(OSError):
        for file in earlier:
            file.unlink(missing_ok=True)
        for file in earlier[:1]:
            file.parent.rmdir()


def _frames(stretch: Stretch, labels: Mapping[str, float]) -> Iterator[tuple[float, dict[str, Arrays]]]:
    triangles = stretch.run.triangles.astype(np.int32)
    polys = {
        "connectivity": triangles.ravel(),
        "offsets": np.arange(3, triangles.size + 1, 3, dtype=np.int32),
    }
    numbers = {name: np.array([value], float) for name, value in labels.items()}
    for batch in stretch.batches():
        for frame, time in enumerate(batch.times.tolist()):
            arrays = {
                "FieldData": numbers,
                "PointData": {name: values[frame] for name, values in batch.point_data.items()},
                "CellData": {name: values[frame] for name, values in batch.cell_data.items()},
                "Points": {"Points": batch.points[frame]},
                "Polys": polys,
            }
            yield time, arrays


def _head(arrays: dict[str, Arrays]) -> bytes:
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


def _write_vtp(path: Path, head: bytes, arrays: dict[str, Arrays]) -> None:
    with path.open("wb") as file:
        file.write(head)
        for values in (each for named in arrays.values() for each in named.values()):
            file.write(values.nbytes.to_bytes(8, "little"))
            file.write(np.ascontiguousarray(values, values.dtype.newbyteorder("<")).data)
        file.write(b"\n</AppendedData>\n</VTKFile>\n")


def _earlier_frames(index: Path) -> list[Path]:
    """The snapshots of the series that is to be replaced. Those of an index that was renamed are kept."""
    text = index.read_text("utf-8", "replace") if index.exists() else ""
    if text and SIGNATURE not in text:
        raise InputError(
            f"{index} exists and was not written by Capsule Viewer, so it is kept. Choose another name."
        )
    names = map(unescape, FRAME_NAME.findall(text))
    return [index.parent / name for name in names if name.rpartition("_frames")[0] == index.stem]
