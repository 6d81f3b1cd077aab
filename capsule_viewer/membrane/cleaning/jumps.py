"""Jumps between snapshots: across a periodic box, which are undone, and of a run gone wrong."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask, row_norms
from capsule_viewer.membrane.channel import AXES
from capsule_viewer.membrane.cleaning.topology import edges, members
from capsule_viewer.membrane.run import centroids, mean_radius

LEAST_BOX = 1.5  # radii of the smallest cell
BOX_SPREAD = 0.1
TORN, BLOWN_UP, GROWN = 2.5, 10, 100  # growth of the longest edge: in one step, twice; since the start


def unwrap_segments(
    segments: Sequence[tuple[Array, Indices]], times: Array, box: Sequence[float]
) -> tuple[str, ...]:
    """For the positions on each mesh and their cells' numbers. Across meshes, only the centroid is known."""
    positions, pieces = segments[0]
    cells = members(pieces)
    radius = min(
        mean_radius(positions[frame, cell]) for cell in cells for frame in (0, len(positions) // 2, -1)
    )
    if len(segments) == 1:
        return tuple(_unwrap(positions, times, cells, radius, box))
    centres = np.concatenate([centroids(each) for each, _ in segments])[:, None]
    notes = _unwrap(moved := centres.copy(), times, [np.array([0])], radius, box)
    shifts = np.split(moved - centres, np.cumsum([len(each) for each, _ in segments])[:-1])
    for (each, _), shift in zip(segments, shifts, strict=True):
        each += shift
    return tuple(notes)


@np.errstate(all="ignore")  # a spoilt file may hold times that are almost equal
def _unwrap(
    tracks: Array, times: Array, cells: Sequence[Indices], radius: float, box: Sequence[float]
) -> list[str]:
    """Undo in place the jumps of `tracks` (T, N, 3) across a box, found if not given, and say so."""
    if all(np.abs(after - before).max() < LEAST_BOX * radius for before, after in pairwise(tracks)):
        return []
    intervals, notes = np.diff(times)[:, None], []
    for axis, name in enumerate(AXES):
        step = np.diff(track := tracks[..., axis], axis=0)
        length = box[axis % len(box)] if box else _box_length(track, step, intervals, radius)
        if not length:
            continue
        drift = intervals * np.median(step / intervals, axis=0) if len(step) > 2 else 0
        crossings = np.round((step - drift) / length) * (np.abs(step) > LEAST_BOX * radius)
        if not crossings.any():
            continue
        turns = np.vstack([0 * crossings[:1], crossings.cumsum(axis=0)])
        for cell in cells:  # a cell may start cut in two, so count from a snapshot where it is whole
            turns[:, cell] -= turns[np.ptp(track[:, cell], axis=1).argmin(), cell]
            turns[:, cell] -= np.round(turns[0, cell].mean())
        track -= length * turns
        how = "" if box else ", as estimated from the motion (--box gives it)"
        when = times[1 + crossings.any(axis=1).argmax()]
        notes.append(
            f"Jumps across a periodic box were undone, the first at t = {when:g}. "
            f"The box is {length:.6g} long in {name}{how}."
        )
    return notes


def first_wreck(positions: Array, triangles: Indices) -> int | None:
    """The first snapshot whose edges are torn long, as by divergence or by vertices out of order."""
    pairs = edges(triangles)
    neighbours = np.arange(positions.shape[1])
    neighbours[pairs[:, 0]] = pairs[:, 1]
    longest = np.array([row_norms(each.take(neighbours, axis=0) - each).max() for each in positions])
    for frame in np.flatnonzero((longest[1:] > TORN * longest[:-1]) | (longest[1:] > GROWN * longest[0])) + 1:
        before, after = (mean_radius(positions[each]) for each in (frame - 1, frame))
        limit = longest[frame - 1] * min(BLOWN_UP, 2 * after / (before or np.inf))
        if longest[frame] > min(limit, GROWN * longest[0]):
            return int(frame)
    return None


def _box_length(track: Array, steps: Array, intervals: Array, radius: float) -> float:
    """Zero, unless points leap back alone, or far beyond their pace, and all by one length."""
    sizes, rates = np.abs(steps), steps / intervals
    pace, span = np.median(np.abs(rates), axis=0), np.ptp(track, axis=0)
    far = (sizes > LEAST_BOX * radius) & (sizes > 0.5 * span)
    back = far & (rates * np.median(rates, axis=0) < 0) & (np.abs(rates) > 1.5 * pace)
    leaps = (back & (_beside(back) == 0)) | (far & (np.abs(rates) > 20 * pace) & (sizes > 0.8 * span))
    if leaps.any(axis=0).sum() < min(3, track.shape[1]):
        return 0.0
    expected = intervals * _beside(np.where(leaps, 0, rates)) / np.maximum(_beside(~leaps), 1)
    lengths = np.abs(steps - expected)[leaps]
    low, middle, high = np.percentile(lengths, [10, 50, 90])
    return float(lengths.clip(low, high).mean()) if high - low < BOX_SPREAD * middle else 0.0


def _beside(values: Array | Mask) -> Array:
    """The sum of the row before and the row after."""
    padded = np.pad(values.astype(float), ((1, 1), (0, 0)))
    return padded[2:] + padded[:-2]
