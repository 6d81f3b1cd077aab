"""VTK's .vtp and .vtu files. Unlike VTK's reader, this one unpacks only the arrays that are asked for."""

import lzma
import zlib
from binascii import a2b_base64
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.io.formats.shot import MAX_FILE_BYTES, Hints, Shot, single, whole
from capsule_viewer.io.formats.vtk_cells import POLYDATA, blocks_in
from capsule_viewer.membrane.cleaning.raw import Block, Fields, RawMesh, joined
from capsule_viewer.membrane.stored_fields import StoredFields

UNPACKERS: dict[str, Any] = {
    "vtkZLibDataCompressor": zlib.decompressobj,
    "vtkLZMADataCompressor": lzma.LZMADecompressor,
}
UNNUMBERED = ("String", "Bit")


class Packed(NamedTuple):
    """An array as it is stored. Equal ones hold equal values."""

    data: str | bytes
    encoding: str  # ascii, binary or appended
    dtype: str
    byte_order: Literal["<", ">"]
    header: str
    compressor: str | None

    def values(self) -> NDArray[Any]:
        dtype = np.dtype(self.dtype.lower())
        if self.encoding == "ascii":
            return np.array(self.data.split(), dtype)
        data = self.data if isinstance(self.data, bytes) else _from_base64(self.data)
        word = np.dtype(self.header.lower()).newbyteorder(self.byte_order)
        if self.compressor:
            data = _inflated(data, word, UNPACKERS[self.compressor])
            return np.frombuffer(data, dtype.newbyteorder(word.byteorder))
        count = int(np.frombuffer(data, word, 1)[0]) // dtype.itemsize
        return np.frombuffer(data, dtype.newbyteorder(word.byteorder), count, word.itemsize)


class Document:
    def __init__(self, data: bytes) -> None:
        head, marker, tail = data.partition(b"<AppendedData")
        self.root = fromstring(head + b"</VTKFile>" if marker else head)
        tag, _, body = tail.partition(b"_")
        self._raw, end = b"raw" in tag, body.rindex(b"</AppendedData") if marker else 0
        offsets = sorted({int(e.attrib["offset"]) for e in self.root.iter() if "offset" in e.attrib})
        self._appended = {a: body[a:b] for a, b in zip(offsets, [*offsets[1:], end], strict=False)}

    def packed(self, array: Element) -> Packed:
        form = array.get("format", array.get("Format", "ascii")).lower()
        data: str | bytes = (array.text or "") + "".join(child.tail or "" for child in array)
        if form == "appended":
            stored = self._appended[int(array.attrib["offset"])]
            data = stored if self._raw else stored.decode()
        order: Literal["<", ">"] = ">" if self.root.get("byte_order") == "BigEndian" else "<"
        header = self.root.get("header_type", "UInt32")
        return Packed(data, form, array.attrib["type"], order, header, self.root.get("compressor"))

    def rows(self, array: Element, count: int) -> NDArray[Any]:
        width = int(array.get("NumberOfComponents") or 1)
        return self.packed(array).values().reshape(count, width)

    def fields(self, holder: Element | None, count: int) -> Fields:
        arrays = _named(holder)
        return StoredFields(arrays, lambda name: self.rows(arrays[name], count))


def read(path: Path, hints: Hints) -> list[Shot]:
    document = Document(whole(path))
    if document.root.get("compressor") not in (None, "", *UNPACKERS):
        from capsule_viewer.io.formats import libraries

        return libraries.read(path, hints)
    numbers = {k: document.packed(v).values() for k, v in _named(document.root.find("*/FieldData")).items()}
    labels = {name: float(values[0]) for name, values in numbers.items() if values.size == 1}
    return single(joined([_piece(document, piece, labels) for piece in document.root.iterfind("*/Piece")]))


def _piece(document: Document, piece: Element, labels: dict[str, float]) -> RawMesh:
    if not (count := int(piece.attrib["NumberOfPoints"])):
        return RawMesh(np.empty((0, 3)), (), labels=labels)
    sizes = {name: int(piece.get(f"NumberOf{name}", 0)) for name in (*POLYDATA, "Cells")}
    lists = [(name, size, _named(piece.find(name))) for name, size in sizes.items() if size]
    blocks = _blocks(
        tuple((name, size, tuple((k, document.packed(v)) for k, v in a.items())) for name, size, a in lists)
    )
    return RawMesh(
        document.rows(piece.findall("Points/DataArray")[0], count),
        blocks,
        document.fields(piece.find("PointData"), count),
        document.fields(piece.find("CellData"), sum(sizes.values())),
        labels,
    )


@lru_cache(maxsize=4)  # a series repeats its cells in every file
def _blocks(lists: tuple[tuple[str, int, tuple[tuple[str, Packed], ...]], ...]) -> tuple[Block, ...]:
    cells = []
    for name, size, stored in lists:
        arrays = {key: packed.values() for key, packed in stored}
        cells.append(
            (POLYDATA.get(name) or arrays["types"], arrays["offsets"].reshape(size), arrays["connectivity"])
        )
    return blocks_in(cells)


def _named(holder: Element | None) -> dict[str, Element]:
    arrays = [] if holder is None else holder.findall("DataArray")
    return {
        each.attrib["Name"]: each
        for each in arrays
        if each.get("Name") and each.get("type") not in UNNUMBERED
    }


def _from_base64(text: str) -> bytes:
    """The header and the values may be encoded apart, and then the header ends in padding."""
    head, padding, tail = text.partition("=")
    return a2b_base64(head + 2 * padding) + a2b_base64(tail.lstrip("="))


def _inflated(data: bytes, word: np.dtype[Any], unpacker: Any) -> bytes:
    count = int(np.frombuffer(data, word, 1)[0])
    if not count:
        return b""
    _, size, _, *lengths = np.frombuffer(data, word, 3 + count).tolist()
    if (count - 1) * size > MAX_FILE_BYTES:
        raise ValueError(f"an array claims {(count - 1) * size / 2**30:,.1f} GiB, which is past the limit")
    start, blocks = word.itemsize * (3 + count), []
    for length in lengths:
        blocks.append(
            (stream := unpacker()).decompress(data[start : start + length], min(size, MAX_FILE_BYTES) + 1)
        )
        if not stream.eof:
            raise ValueError("a compressed array ends early")
        start += length
    return b"".join(blocks)
