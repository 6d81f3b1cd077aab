"""The strip under the panes: the axes, a ruler, notes and the colour bar."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from capsule_viewer.views.camera import Camera
from capsule_viewer.views.colouring import Scale
from capsule_viewer.views.lettering import SMALL, flow, shortened, write
from capsule_viewer.views.overlay import CENTRE, Overlay
from capsule_viewer.views.stage import colour_table
from capsule_viewer.views.ticks import numeral, round_step, ticks

BANDS = 64  # in the colour bar
BAR = (10, 17)  # its least and its usual width, in heights of the text
NOTES_END = 26  # the bar narrows to leave this much to its left
MOST_LINES = 3  # of notes; the first are left out to keep to it
AXIS_COLOURS = {"x": "#d9534f", "y": "#3f9f55", "z": "#4a86d9"}
ARM, SHORTEST_ARM = 1.45, 0.25


class Footer(NamedTuple):
    """`axes` names the flow's direction first. The bar is pointed where values lie `under` or `over` it."""

    camera: Camera
    pixels_per_length: float
    axes: str
    notes: tuple[str, ...]
    scale: Scale | None
    under: bool
    over: bool

    def draw(self, overlay: Overlay) -> None:
        em, colour = overlay.em, overlay.theme.muted
        end = overlay.width - em
        if self.scale:
            spare = overlay.width - (NOTES_END if self.notes else 8) * em
            width = min(np.clip(spare, BAR[0] * em, BAR[1] * em), overlay.width - 8 * em)
            end = _draw_colour_bar(overlay, self.scale, max(round(width), 2), self.under, self.over)
        _draw_axes(overlay, self.camera, self.axes)
        span = round_step(1.8 * em / self.pixels_per_length)
        left, right = 5.4 * em, 5.4 * em + span * self.pixels_per_length
        if right < end:
            overlay.lines([[(left, 1.3 * em), (left, em), (right, em), (right, 1.3 * em)]], colour)
            overlay.text(f"{numeral(span)} ℓ", (left + right) / 2, 1.9 * em, colour, CENTRE, SMALL)
        start = right + 1.2 * em
        for first in range(len(self.notes) if end - start > 5 * em else 0):
            notes = [(note, colour) for note in self.notes[first:]]
            pieces = list(flow(overlay, notes, start, end, start, 0, SMALL))
            if len({piece.y for piece in pieces}) <= MOST_LINES:
                write(overlay, (each._replace(y=each.y + 1.8 * em - pieces[-1].y / 2) for each in pieces))
                break


def _draw_axes(overlay: Overlay, camera: Camera, names: str) -> None:
    """An axis that points nearly at the viewer is left out."""
    em, directions = overlay.em, camera.axes[:2].T
    lengths = np.linalg.norm(directions, axis=1)
    tips = directions * (ARM + 0.5 / lengths.clip(SHORTEST_ARM))[:, None] * (lengths > SHORTEST_ARM)[:, None]
    origin = em * (np.array([2.6, 1.8]) - (tips.min(axis=0).clip(max=0) + tips.max(axis=0).clip(0)) / 2)
    for name, direction, tip in zip(names, directions, tips, strict=True):
        if tip.any():
            overlay.lines([[origin, origin + ARM * em * direction]], AXIS_COLOURS[name], 0.12)
            x, y = origin + em * tip
            overlay.text(name, x, y, AXIS_COLOURS[name], CENTRE, SMALL)


def _draw_colour_bar(overlay: Overlay, scale: Scale, width: int, under: bool, over: bool) -> float:
    """Returns the left edge."""
    em, theme = overlay.em, overlay.theme
    left, bottom, top = round(overlay.width - 2 * em - width), round(1.45 * em), round(2.1 * em)
    right, middle = left + width, (bottom + top) / 2
    edges = np.linspace(left, right, BANDS + 1)
    bands: list[list[tuple[float, float]]]
    bands = [[(a, bottom), (b, bottom), (b, top), (a, top)] for a, b in pairwise(edges)]
    shares = np.linspace(0, 255, BANDS).round().astype(int).tolist()
    if under:
        bands.append([(left, bottom), (left, middle), (left, top), (left - 0.65 * em, middle)])
        shares.append(0)
    if over:
        bands.append([(right, top), (right, middle), (right, bottom), (right + 0.65 * em, middle)])
        shares.append(255)
    overlay.fill(bands, np.asarray(colour_table(scale.colour_map).values)[shares, :3])
    label = shortened(overlay, scale.label, width + 3 * em, SMALL)
    overlay.text(label, left + width / 2, 2.8 * em, theme.ink, CENTRE, SMALL)
    marks = _marks(overlay, scale, width)
    places = np.interp(marks, (scale.low, scale.high), (left + 0.5, right - 0.5))
    overlay.lines([[(x, bottom), (x, bottom - 0.25 * em)] for x in places], theme.muted)
    for mark, x in zip(marks, places, strict=True):
        overlay.text(numeral(mark), x, 0.65 * em, theme.muted, CENTRE, SMALL)
    return left - 1.2 * em


def _marks(overlay: Overlay, scale: Scale, width: float) -> list[float]:
    """As many round values as can be written under the bar."""
    for steps in range(6, 0, -1):
        marks = ticks(scale.low, scale.high, steps)
        widest = max((overlay.text_width(numeral(mark), SMALL) for mark in marks), default=0)
        if len(marks) > 1 and widest + 0.7 * overlay.em < width * (marks[1] - marks[0]) / (
            scale.high - scale.low
        ):
            return marks
    return [scale.low, scale.high]
