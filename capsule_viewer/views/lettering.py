"""Headings and notices over the 3D view."""

import re
from collections.abc import Sequence

import numpy as np

from capsule_viewer.views.framing import WIDE
from capsule_viewer.views.overlay import RIGHT, Overlay

Phrase = tuple[str, str]  # text and colour
TITLE, SMALL, LINE = 1.1, 0.85, 1.3


def write_heading(overlay: Overlay, title: str, clock: Phrase, phrases: Sequence[Phrase]) -> None:
    em = overlay.em
    left, right, y = em, overlay.width - em, overlay.height - 1.2 * em
    one_line = overlay.width > WIDE * em
    room = right - left - overlay.text_width(clock[0]) - em
    if overlay.text_width(title, TITLE, bold=True) > room:
        phrases, room = [clock, *phrases], right - left
    else:
        right -= one_line * (overlay.text(clock[0], right, y, clock[1], RIGHT) + em)
    title = shortened(overlay, title, room, TITLE, bold=True)
    end = left + overlay.text(title, left, y, overlay.theme.ink, size=TITLE, bold=True)
    flow(overlay, phrases, left, right, end + 1.2 * em if one_line else np.inf, y, 0.92)


def write_notice(overlay: Overlay, notice: str) -> None:
    left = max((overlay.width - overlay.text_width(notice)) / 2, 2 * overlay.em)
    right = overlay.width - overlay.em
    flow(overlay, [(notice, overlay.theme.muted)], left, right, left, overlay.height / 2, 1)


def flow(
    overlay: Overlay, phrases: Sequence[Phrase], left: float, right: float, x: float, y: float, size: float
) -> None:
    """Write from (x, y) on, breaking a phrase only if it is longer than a line."""
    for text, colour in (phrase for phrase in phrases if phrase[0]):
        pieces = (
            [text]
            if overlay.text_width(text, size) <= right - left
            else re.split("(?<=,) " if "=" in text else " ", text)
        )
        for piece in (shortened(overlay, piece, right - left, size) for piece in pieces):
            if x > left and x + overlay.text_width(piece, size) > right:
                x, y = left, y - LINE * size * overlay.em
            x += overlay.text(piece, x, y, colour, size=size) + 0.3 * overlay.em
        x += 0.9 * overlay.em


def shortened(overlay: Overlay, text: str, room: float, size: float, bold: bool = False) -> str:
    while len(text) > 2 and (width := overlay.text_width(text, size, bold)) > room:
        text = text[: max(1, min(len(text) - 2, int(len(text) * room / width)))] + "…"
    return text
