"""Headings and notices over the 3D view."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from capsule_viewer.views.overlay import LEFT, RIGHT, Overlay

Phrase = tuple[str, str]  # text and colour
TITLE, SMALL, LINE = 1.1, 0.85, 1.3  # in heights of the text
WIDE = 48  # a wider pane has its phrases beside the title
CHANGING, WIDE_NUMBER = re.compile(r"(?<=\b[εt] [=≈] )[−\d.e-]+"), "0.00000"


class Piece(NamedTuple):
    """The arguments of `Overlay.text`."""

    text: str
    x: float
    y: float
    colour: str
    align: int = LEFT
    size: float = 1
    bold: bool = False


class Heading(NamedTuple):
    title: str
    clock: str
    phrases: Sequence[Phrase]

    def write(self, overlay: Overlay) -> None:
        write(overlay, self._pieces(overlay, overlay.width, overlay.height))

    def height(self, overlay: Overlay, width: float) -> float:
        """With room for any time and error, so that the view under it keeps its size as they change."""
        phrases = [(CHANGING.sub(WIDE_NUMBER, text), colour) for text, colour in self.phrases]
        widest = Heading(self.title, CHANGING.sub(WIDE_NUMBER, self.clock), phrases)
        return overlay.em - min(piece.y for piece in widest._pieces(overlay, width, 0))

    def _pieces(self, overlay: Overlay, width: float, top: float) -> Iterator[Piece]:
        em, ink, phrases = overlay.em, overlay.theme.ink, self.phrases
        left, right, y, one_line = em, width - em, top - 1.2 * em, width > WIDE * em
        room = right - left - overlay.text_width(self.clock) - em
        if overlay.text_width(self.title, TITLE, bold=True) > room:
            phrases, room = [(self.clock, ink), *phrases], right - left
        else:
            yield Piece(self.clock, right, y, ink, RIGHT)
            right = left + room if one_line else right
        title = shortened(overlay, self.title, room, TITLE, bold=True)
        yield Piece(title, left, y, ink, size=TITLE, bold=True)
        start = left + overlay.text_width(title, TITLE, bold=True) + 1.2 * em if one_line else np.inf
        yield from flow(overlay, phrases, left, right, start, y, 0.92)


def write(overlay: Overlay, pieces: Iterable[Piece]) -> None:
    for piece in pieces:
        overlay.text(*piece)


def write_notice(overlay: Overlay, notice: str) -> None:
    left = max((overlay.width - overlay.text_width(notice)) / 2, 2 * overlay.em)
    right = overlay.width - overlay.em
    write(overlay, flow(overlay, [(notice, overlay.theme.muted)], left, right, left, overlay.height / 2, 1))


def flow(
    overlay: Overlay, phrases: Sequence[Phrase], left: float, right: float, x: float, y: float, size: float
) -> Iterator[Piece]:
    """Lay out from (x, y) on, breaking a phrase only if it is longer than a line."""
    for text, colour in (phrase for phrase in phrases if phrase[0]):
        pieces = (
            [text]
            if overlay.text_width(text, size) <= right - left
            else re.split("(?<=,) " if "=" in text else " ", text)
        )
        for piece in (shortened(overlay, piece, right - left, size) for piece in pieces):
            width = overlay.text_width(piece, size)
            if x > left and x + width > right:
                x, y = left, y - LINE * size * overlay.em
            yield Piece(piece, x, y, colour, size=size)
            x += width + 0.3 * overlay.em
        x += 0.9 * overlay.em


def shortened(overlay: Overlay, text: str, room: float, size: float, bold: bool = False) -> str:
    while len(text) > 2 and (width := overlay.text_width(text, size, bold)) > room:
        text = text[: max(1, min(len(text) - 2, int(len(text) * room / width)))] + "…"
    return text
