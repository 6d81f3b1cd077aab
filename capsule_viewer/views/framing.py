"""Dividing a picture into panes, and fitting a subject into each."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.views.camera import VIEWS, Projection
from capsule_viewer.views.display import Display
from capsule_viewer.views.subject import Subject, frame_at

FOOTER = 3.6  # in heights of the text
SPACING = 2.3  # radii between instants, where there is no channel to spread them


class Box(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Framing:
    """`half` holds the half-sides of the box shown. Each instant's capsule is moved by its offset."""

    projection: Projection
    half: Array
    offsets: Array


def pane_boxes(
    count: int,
    size: tuple[int, int],
    em: float,
    headroom: Callable[[float], float],
    subject: Subject,
    display: Display,
) -> tuple[list[Box], Box]:
    """In a row, unless the subject is larger in a column; and the room that the lettering leaves in each."""
    (width, top), foot = size, round(FOOTER * em)
    across, down = (np.linspace(*ends, count + 1).round().tolist() for ends in ((0, width), (top, foot)))
    row = [Box(left, foot, right - left, top - foot) for left, right in pairwise(across)]
    column = [Box(0, lower, width, upper - lower) for upper, lower in pairwise(down)]
    half = _reach(subject, display)[1]
    choices = ((boxes, _room(boxes[0], em, headroom(boxes[0].width))) for boxes in (row, column))
    return max(choices, key=lambda choice: _scale(choice[1], half, display))


def framing(subject: Subject, run: Run, display: Display, time: float, room: Box) -> Framing:
    (centre, half), camera = _reach(subject, display), display.eye
    offsets = np.zeros((len(display.instants) or 1, 3))
    if display.close_up:
        centre = _centroid(subject, run, time) * ([1, 0, 0] if subject.duct else 1)
    elif display.instants and not subject.channel:
        offsets[:, 0] = SPACING * subject.extents[1] * (np.arange(len(offsets)) - (len(offsets) - 1) / 2)
        offsets -= [_centroid(subject, run, instant) for instant in display.instants]
    scale = camera.zoom * _scale(room, half, display)
    origin = np.add(room[:2], np.divide(room[2:], 2)) + scale * np.array(camera.pan)
    return Framing(Projection(camera.axes, scale, centre, np.append(origin, 0)), half, offsets)


def _reach(subject: Subject, display: Display) -> tuple[Array, Array]:
    """The centre and half-sides of the box to show."""
    (box, radius), channel = subject.extents, subject.duct
    centre, half = box.mean(axis=0), (box[1] - box[0]) / 2
    if not channel:
        if display.instants and not subject.channel:
            return np.zeros(3), radius * np.array([SPACING * len(display.instants) / 2, 1, 0.3])
        reach = 1.4 if subject.channel else 1.05 if display.section else 0.85  # seen aslant, a box is wider
        return centre, np.full(3, reach * radius) if display.close_up else half
    across = channel.outline.max(axis=0) / subject.length
    if display.close_up:
        along = max(1.15 * radius, 1.3 * across.min())
    elif display.instants:
        first, last = (_centroid(subject, subject.run, display.instants[end])[0] for end in (0, -1))
        centre[0], along = (first + last) / 2, abs(last - first) / 2 + 1.3 * radius
    else:
        along = half[0] + 0.3 * radius
    return centre * [1, 0, 0], np.array([along, *across])


def _room(box: Box, em: float, heading: float) -> Box:
    """From the pane's own corner."""
    return Box(em, 1.2 * em, box.width - 2 * em, box.height - heading - 1.2 * em)


def _scale(room: Box, half: Array, display: Display) -> float:
    """Pixels per ℓ. In a close-up, turning the camera never changes the size."""
    camera = VIEWS["oblique"] if display.close_up and not display.section else display.eye
    wide, high = 2 * np.abs(camera.axes[:2]) @ half + 1e-12
    return float(max(min(room.width / max(wide, 2 * half[0]), room.height / high), 1e-6))


def _centroid(subject: Subject, run: Run, time: float) -> Array:
    frame = frame_at(run, time)
    return subject.placed(centroids(run.mesh_at(len(run.times) - 1 if frame is None else frame)[0]))
