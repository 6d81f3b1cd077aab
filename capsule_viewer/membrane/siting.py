"""Finding the channel of a wall mesh, and setting a channel around a capsule."""

from dataclasses import replace

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.channel import AXES, Channel, Wall
from capsule_viewer.membrane.run import centroids

STRAIGHT = 0.01  # of the half-width
OVERLAP = 1.05  # a solver may let the membrane pass a little into the wall
FAR_WALLS = 100


def channel_of(vertices: Array, triangles: Indices) -> Channel | None:
    """The straight duct that the wall is, else the wall itself in its box; None if it is flat."""
    a, b, c = vertices[triangles.T]
    normals = np.cross(b - a, c - a)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    if not (high > low).all():
        return None
    facing = np.abs(normals).sum(axis=0)  # a duct shows least of itself along its axis
    axis = np.lexsort([low - high, (facing / facing.sum()).round(3)])[0]
    _, width, height = np.roll(high - low, -axis) / 2
    even = abs(height - width) < STRAIGHT * width
    box = Channel(width, None if even else height, axis=AXES[axis], centre=tuple((low + high) / 2))
    sides = np.unique(triangles[np.abs(normals[:, axis]) < 0.9 * row_norms(normals)])
    across = box.local(vertices[sides])[:, 1:] / [width, height]
    level = np.abs(np.delete(normals, axis, axis=1)).min(axis=1).sum() < STRAIGHT * facing.sum()
    if (
        level
        and np.allclose(np.abs(across).max(axis=1), 1, atol=STRAIGHT)
        and np.sort(facing)[1] > STRAIGHT * facing.sum()
    ):
        return box
    if even and np.ptp(radii := row_norms(across)) < 2 * STRAIGHT:
        return replace(box, section="round", half_width=width * float(np.median(radii)))
    return replace(box, wall=Wall(vertices, triangles))


def sited(channel: Channel, snapshots: list[Array]) -> tuple[Channel, list[str]]:
    """The channel, turned and moved to hold the capsule if it was left along x at the origin; and notes."""
    rest, notes = snapshots[0], []
    travel = np.ptp([centroids(each) for each in snapshots], axis=0)
    if channel.axis == "x" and not channel.wall and travel[1:].max() > max(2 * travel[0], channel.half_width):
        channel = replace(channel, axis=AXES[travel.argmax()])
        notes.append(f"The capsule travels along {channel.axis}, so the channel is laid that way.")
    if _sticks_out(channel, rest) and not (channel.wall or any(channel.centre)):
        channel = replace(channel, centre=tuple(centroids(rest)))
        notes.append("The capsule starts off the origin, so the channel is centred on it (--channel-centre).")
    return channel, notes


def checked_room(channel: Channel, rest: Array, name: str) -> list[str]:
    """Refuse a capsule that is wider than the channel, and note a doubtful one."""
    room, reach = _room(channel), np.ptp(channel.local(rest)[:, 1:], axis=0) / 2
    if (reach > OVERLAP * room).any():
        raise InputError(
            f"{name} reaches {reach.max():.3g} from its middle, but the channel is {channel.label}. "
            "Give the channel in the units of the files, and along the flow (--channel-axis)."
        )
    if _sticks_out(channel, rest):
        return [f"{name} starts outside the channel. Check the channel's centre."]
    if (FAR_WALLS * reach < room).all():
        return [
            f"The channel is {room.min() / reach.max():.3g} times as wide as the capsule. Check its units."
        ]
    return []


def _room(channel: Channel) -> Array:
    return np.array([channel.half_width, channel.half_height or channel.half_width])


def _sticks_out(channel: Channel, vertices: Array) -> bool:
    return bool((np.abs(channel.local(vertices)[:, 1:]) > OVERLAP * _room(channel)).any())
