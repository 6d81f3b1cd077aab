"""The channel's far walls, ruled and numbered along the flow so that the capsule's travel shows."""

from functools import lru_cache

import numpy as np
from matplotlib.colors import to_rgb

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.membrane.channel import Channel, Wall
from capsule_viewer.membrane.section import section
from capsule_viewer.views.display import Display
from capsule_viewer.views.framing import Framing
from capsule_viewer.views.overlay import CENTRE
from capsule_viewer.views.ticks import multiples, numeral, round_step
from capsule_viewer.views.tile import Tile

EDGE_ON = 1e-6
CREASE = 0.9  # cosine of the angle between two sides, below which their edge is drawn


def draw_walls(tile: Tile, channel: Channel, length: float, framing: Framing, display: Display) -> None:
    """They are set back from the viewer, so that they never hide the capsule."""
    if channel.wall:
        _draw_mesh(tile, _placed(channel, channel.wall, length), channel.wall, framing, display)
    else:
        _draw_duct(tile, channel.outline / length, framing, display)


@lru_cache(maxsize=1)
def _placed(channel: Channel, wall: Wall, length: float) -> Array:
    return locked(channel.local(wall.vertices) / length)


def _draw_mesh(tile: Tile, points: Array, wall: Wall, framing: Framing, display: Display) -> None:
    theme, project = tile.overlay.theme, framing.projection
    towards = project.axes[2]
    depth = (points @ towards).max() - project.focus @ towards + 2 * np.linalg.norm(framing.half)
    tile.stage.backdrop(points, wall.triangles, theme.wall, -depth * towards)
    if display.section and len(cut := section(points, wall.triangles, project.focus, (0, 0, 1))):
        tile.overlay.lines(project(cut), theme.muted, 0.16)


def _draw_duct(tile: Tile, outline: Array, framing: Framing, display: Display) -> None:
    """`outline` is the cross-section, anticlockwise."""
    stage, overlay, project = tile.stage, tile.overlay, framing.projection
    theme, thin = overlay.theme, overlay.em / 16
    stretch = project.focus[0] + framing.half[0] * np.array([-1, 1])
    sides = np.stack([outline, np.roll(outline, -1, axis=0)], axis=1)
    normals = (sides[:, 1] - sides[:, 0])[:, ::-1] * [1, -1]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    far = normals @ project.axes[2, 1:] < -EDGE_ON
    back = -2 * np.linalg.norm(framing.half) * project.axes[2]
    if not far.any():
        stage.lines(_swept(stretch[:1], sides) + back, theme.muted, 2 * thin)
        return

    starts, ends = _swept(stretch, sides[far])
    shades = 0.3 * normals[far, :1] ** 2
    colours = 255 * ((1 - shades) * to_rgb(theme.wall) + shades * to_rgb(theme.rule))
    stage.flats(np.concatenate([starts, ends[:, ::-1]], axis=1) + 2 * back, colours.round())

    pixels = project.scale * max(float(np.linalg.norm(project.axes[:2, 0])), 0.05)
    rings = np.array(multiples(round_step(max(outline.max() / 1.01, 3.2 * overlay.em / pixels)), *stretch))
    rim = far != np.roll(far, 1)
    creases = far & ((normals * np.roll(normals, 1, axis=0)).sum(axis=1) < CREASE)
    across = _swept(np.append(rings, stretch), sides[far]).reshape(-1, 2, 3)
    along = _swept(stretch, outline[rim | creases]).swapaxes(0, 1)
    stage.lines(np.vstack([across, along]) + back, theme.rule, thin)
    if display.section:
        overlay.lines(project(_swept(stretch, outline[rim]).swapaxes(0, 1)), theme.muted, 0.16)
    if rings.size and abs(project.axes[0, 0]) > 0.3 and not display.instants:
        feet = min(project(_swept(rings, outline[rim])).swapaxes(0, 1), key=lambda points: points[0, 1])
        for ring, (x, y, _) in zip(rings, feet, strict=True):
            if y > 1.1 * overlay.em and 1.5 * overlay.em < x < overlay.width - 1.5 * overlay.em:
                overlay.text(f"{numeral(ring)} ℓ", x, y - 0.7 * overlay.em, theme.muted, CENTRE, 0.8)


def _swept(along: Array, across: Array) -> Array:
    """The points `across` (..., 2), at each place `along` the flow: (places, ..., 3)."""
    points = np.empty((len(along), *across.shape[:-1], 3))
    points[..., 0].T[:], points[..., 1:] = along, across
    return points
