"""What is written around the 3D view: headings, the colour bar, the axes and the scale."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.views.camera import Projection
from capsule_viewer.views.colouring import Scale
from capsule_viewer.views.framing import WIDE
from capsule_viewer.views.overlay import CENTRE, RIGHT, Overlay
from capsule_viewer.views.stage import colour_table
from capsule_viewer.views.ticks import numeral, round_step, ticks

Phrase = tuple[str, str]  # text and colour
TITLE, SMALL, LINE = 1.1, 0.85, 1.3
BANDS = 64  # in the colour bar


def write_heading(overlay: Overlay, title: str, clock: Phrase, phrases: Sequence[Phrase]) -> None:
    em = overlay.em
    left, right, y = em, overlay.width - em, overlay.height - 1.2 * em
    one_line = overlay.width > WIDE * em
    room = right - left - overlay.text_width(clock[0]) - em
    if overlay.text_width(title, TITLE, bold=True) > room:
        phrases, room = [clock, *phrases], right - left
    else:
        right -= one_line * (overlay.text(clock[0], right, y, clock[1], RIGHT) + em)
    title = _shortened(overlay, title, room, TITLE, bold=True)
    end = left + overlay.text(title, left, y, overlay.theme.ink, size=TITLE, bold=True)
    _flow(overlay, phrases, left, right, end + 1.2 * em if one_line else np.inf, y, 0.92)


def write_notice(overlay: Overlay, notice: str) -> None:
    left = max((overlay.width - overlay.text_width(notice)) / 2, 2 * overlay.em)
    right = overlay.width - overlay.em
    _flow(overlay, [(notice, overlay.theme.muted)], left, right, left, overlay.height / 2, 1)


def write_footer(
    overlay: Overlay, projection: Projection, axes: str, notes: Sequence[Phrase], end: float
) -> None:
    """The directions of the axes and a ruler, and then `notes`, up to the pixel `end`."""
    em, colour = overlay.em, overlay.theme.muted
    origin, strokes = em * np.array([2.0, 1.6]), []
    for name, direction in zip(axes, projection.axes[:2].T, strict=True):
        if (length := np.linalg.norm(direction)) > 0.25:
            strokes.append([origin, origin + 0.9 * em * direction])
            x, y = origin + em * direction * (0.9 + 0.5 / length)
            overlay.text(name, x, y, colour, CENTRE, SMALL)
    span = round_step(1.8 * em / projection.scale)
    left, right = 4.6 * em, 4.6 * em + span * projection.scale
    if right < end:
        strokes += [[(left, em), (right, em)], *([(x, em), (x, 1.3 * em)] for x in (left, right))]
        overlay.text(f"{numeral(span)} ℓ", (left + right) / 2, 1.9 * em, colour, CENTRE, SMALL)
    overlay.lines(strokes, colour)
    if end - right > 8 * em:
        _flow(overlay, notes, right + 1.5 * em, end, right + 1.5 * em, 2.2 * em, SMALL)


def draw_colour_bar(overlay: Overlay, scale: Scale, shown: Sequence[Array]) -> float:
    """An end is pointed where some of the `shown` values lie beyond it. Returns the left edge."""
    em, theme = overlay.em, overlay.theme
    width = max(round(min(17 * em, overlay.width - 8 * em)), 2)
    left, bottom, top = round(overlay.width - 2 * em - width), round(1.45 * em), round(2.1 * em)
    right, middle = left + width, (bottom + top) / 2
    edges = np.linspace(left, right, BANDS + 1)
    bands: list[list[tuple[float, float]]]
    bands = [[(a, bottom), (b, bottom), (b, top), (a, top)] for a, b in pairwise(edges)]
    shares = np.linspace(0, 255, BANDS).round().astype(int).tolist()
    if any((values < scale.low).any() for values in shown):
        bands.append([(left, bottom), (left, middle), (left, top), (left - 0.65 * em, middle)])
        shares.append(0)
    if any((values > scale.high).any() for values in shown):
        bands.append([(right, top), (right, middle), (right, bottom), (right + 0.65 * em, middle)])
        shares.append(255)
    overlay.fill(bands, np.asarray(colour_table(scale.colour_map).values)[shares, :3])
    label = _shortened(overlay, scale.label, width + 3 * em, SMALL)
    overlay.text(label, left + width / 2, 2.8 * em, theme.ink, CENTRE, SMALL)
    marks = _marks(overlay, scale, width)
    places = np.interp(marks, (scale.low, scale.high), (left + 0.5, right - 0.5))
    overlay.lines([[(x, bottom), (x, bottom - 0.25 * em)] for x in places], theme.muted)
    for mark, x in zip(marks, places, strict=True):
        overlay.text(numeral(mark), x, 0.65 * em, theme.muted, CENTRE, SMALL)
    return left - 2 * em


def _marks(overlay: Overlay, scale: Scale, width: float) -> list[float]:
    """As many round values as can be written under the bar."""
    for steps in range(6, 0, -1):
        marks = ticks(scale.low, scale.high, steps)
        needed = sum(overlay.text_width(numeral(mark), SMALL) + 0.7 * overlay.em for mark in marks)
        if len(marks) > 1 and needed < width + overlay.em:
            return marks
    return [scale.low, scale.high]


def _flow(
    overlay: Overlay, phrases: Sequence[Phrase], left: float, right: float, x: float, y: float, size: float
) -> None:
    """Write from (x, y) on, breaking a phrase only if it is longer than a line."""
    for text, colour in (phrase for phrase in phrases if phrase[0]):
        pieces = [text] if overlay.text_width(text, size) <= right - left else text.split()
        for piece in (_shortened(overlay, piece, right - left, size) for piece in pieces):
            if x > left and x + overlay.text_width(piece, size) > right:
                x, y = left, y - LINE * size * overlay.em
            x += overlay.text(piece, x, y, colour, size=size) + 0.3 * overlay.em
        x += 0.9 * overlay.em


def _shortened(overlay: Overlay, text: str, room: float, size: float, bold: bool = False) -> str:
    while len(text) > 2 and (width := overlay.text_width(text, size, bold)) > room:
        text = text[: max(1, min(len(text) - 2, int(len(text) * room / width)))] + "…"
    return text
