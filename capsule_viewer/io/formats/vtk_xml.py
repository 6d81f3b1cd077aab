"""VTK's .vtp and .vtu files. Unlike VTK's reader, this one unpacks only the arrays that are asked for."""

import lzma
import re
import zlib
from binascii import a2b_base64
from collections import deque
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.io.formats.shot import (
    MAX_FILE_BYTES,
    Hints,
    Shot,
    check_size,
    numbers_in_text,
    single,
    whole,
)
from capsule_viewer.io.formats.vtk_cells import POLYDATA, blocks_in
from capsule_viewer.membrane.cleaning.raw import Block, Fields, RawMesh, joined
from capsule_viewer.membrane.stored_fields import StoredFields

UNPACKERS: dict[str, Any] = {
    "vtkZLibDataCompressor": zlib.decompressobj,
    "vtkLZMADataCompressor": lzma.LZMADecompressor,
}
HOLDER = re.compile(rb'<(DataArray(?![^>]*"appended")|AppendedData)\b[^>"]*(?:"[^"]*"[^>"]*)*>')
UNNUMBERED = ("String", "Bit")


class Packed(NamedTuple):
    """An array as it is stored. Equal ones hold equal values."""

    data: bytes
    encoding: str  # ascii, binary (which is base64) or raw
    dtype: str
    byte_order: Literal["<", ">"]
    header: str
    compressor: str | None

    def values(self) -> NDArray[Any]:
        dtype = np.dtype(self.dtype.lower())
        if self.encoding == "ascii":
            return numbers_in_text(self.data, dtype)
        data = self.data if self.encoding == "raw" else _from_base64(self.data)
        word = np.dtype(self.header.lower()).newbyteorder(self.byte_order)
        if self.compressor:
            data = _inflated(data, word, UNPACKERS[self.compressor])
            return np.frombuffer(data, dtype.newbyteorder(word.byteorder))
        count = int(np.frombuffer(data, word, 1)[0]) // dtype.itemsize
        return np.frombuffer(data, dtype.newbyteorder(word.byteorder), count, word.itemsize)


CellLists = list[tuple[str, int, dict[str, Packed]]]
_recent: deque[tuple[CellLists, tuple[Block, ...]]] = deque(maxlen=4)


class Document:
    """The values are set aside before the XML is parsed, which would take longer than unpacking them."""

    def __init__(self, data: bytes) -> None:
        if b"</VTKFile>" not in data[-4096:]:
            raise ValueError("it ends early")
        self._data, markup, place = data, [], 0
        while (tag := HOLDER.search(data, place)) and tag[1] == b"DataArray":
            end = data.index(b"<", tag.end())
            span = b"" if tag[0].endswith(b"/>") else b"%d %d" % (tag.end(), end)
            markup += [data[place : tag.end()], span]
            place = end
        markup += [data[place : tag.start()], b"</VTKFile>"] if tag else [data[place:]]
        self.root = root = fromstring(b"".join(markup))
        order: Literal["<", ">"] = ">" if root.get("byte_order") == "BigEndian" else "<"
        self._storage = order, root.get("header_type", "UInt32"), root.get("compressor")
        if tag:
            start, end = data.index(b"_", tag.end()) + 1, data.rindex(b"</AppendedData")
            offsets = sorted({int(each.attrib["offset"]) for each in root.iter() if "offset" in each.attrib})
            ends = [*(start + offset for offset in offsets[1:]), end]
            self._appended = {a: slice(start + a, b) for a, b in zip(offsets, ends, strict=False)}
            self._encoding = "raw" if b"raw" in tag[0] else "binary"

    def packed(self, array: Element) -> Packed:
        form = (array.get("format") or array.get("Format", "ascii")).lower()
        if form == "appended":
            form, data = self._encoding, self._data[self._appended[int(array.attrib["offset"])]]
        else:
            start, end = map(int, (array.text or "0 0").split()[:2])
            data = self._data[start:end]
            for child in array:
                data += (child.tail or "").strip().encode()
        return Packed(data, form, array.attrib["type"], *self._storage)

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
    blocks = _blocks([(name, size, {k: document.packed(v) for k, v in a.items()}) for name, size, a in lists])
    return RawMesh(
        document.rows(piece.findall("Points/DataArray")[0], count),
        blocks,
        document.fields(piece.find("PointData"), count),
        document.fields(piece.find("CellData"), sum(sizes.values())),
        labels,
    )


def _blocks(lists: CellLists) -> tuple[Block, ...]:
    """A series repeats its cells in every file. To compare their bytes is faster than to hash them."""
    for earlier, blocks in tuple(_recent):
        if earlier == lists:
            return blocks
    cells = []
    for name, size, stored in lists:
        arrays = {key: packed.values() for key, packed in stored.items()}
        cells.append(
            (POLYDATA.get(name) or arrays["types"], arrays["offsets"].reshape(size), arrays["connectivity"])
        )
    _recent.appendleft((lists, blocks := blocks_in(cells)))
    return blocks


def _named(holder: Element | None) -> dict[str, Element]:
    arrays = [] if holder is None else holder.findall("DataArray")
    return {
        each.attrib["Name"]: each
        for each in arrays
        if each.get("Name") and each.get("type") not in UNNUMBERED
    }


def _from_base64(text: bytes) -> bytes:
    """The header and the values may be encoded apart, and then the header ends in padding."""
    head, padding, tail = text.partition(b"=")
    return a2b_base64(head + 2 * padding) + a2b_base64(tail.lstrip(b"="))


def _inflated(data: bytes, word: np.dtype[Any], unpacker: Any) -> bytes:
    count = int(np.frombuffer(data, word, 1)[0])
    if not count:
        return b""
    _, size, _, *lengths = np.frombuffer(data, word, 3 + count).tolist()
    check_size((count - 1) * size)
    start, blocks = word.itemsize * (3 + count), []
    for length in lengths:
        blocks.append(
            (stream := unpacker()).decompress(data[start : start + length], min(size, MAX_FILE_BYTES) + 1)
        )
        if not stream.eof:
            raise ValueError("a compressed array ends early")
        start += length
    return b"".join(blocks)
