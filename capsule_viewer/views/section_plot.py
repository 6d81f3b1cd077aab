"""Mid-plane sections of FOM and ROM at several times."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.flow import Flow
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.section import section, spaced
from capsule_viewer.pipeline.comparison import Comparison
from capsule_viewer.views.figures import muted
from capsule_viewer.views.ticks import numeral

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DOTS_ACROSS = 17


def draw_sections(
    figure: "Figure", pair: Comparison, frames: Sequence[int], flow: Flow, channel: Channel | None
) -> dict[str, Array]:
    """Each panel is one stretch of the channel, all to one scale, in units of ℓ."""
    cuts = [[_cut(run, frame, pair, flow) for run in (pair.fom, pair.rom)] for frame in frames]
    corners = [np.array([f(fom.reshape(-1, 2), axis=0) for f in (np.min, np.max)]) for fom, _ in cuts]
    width = 1.15 * np.ptp(corners, axis=1).max()
    panels = figure.subplots(1, len(frames), sharey=True, squeeze=False)[0]
    columns: dict[str, Array] = {}
    for axes, frame, (fom, rom), box in zip(panels, frames, cuts, corners, strict=True):
        dots, time = spaced(fom[:, 0], width / DOTS_ACROSS), numeral(pair.times[frame], 7)
        line = np.pad(rom, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
        drawn = axes.plot(*dots.T, "C0o", ms=2.6, label="FOM", zorder=3)
        drawn += axes.plot(*line.T, "C1-", solid_capstyle="round", label="ROM")
        if channel and not channel.wall and abs(channel.turned(flow.axes[1])[0]) < 1e-9:
            reach = np.abs(channel.outline @ channel.turned(flow.axes[1])[1:]).max()
            for side in (-reach, reach):
                wall = axes.axhline((channel.centre @ flow.axes[1] + side) / pair.length, c=muted(), lw=2)
            drawn.append(wall)
            wall.set_label("Wall")
        axes.set(title=f"t = {time}", xlim=box[:, 0].mean() + np.array([-width, width]) / 2, aspect="equal")
        axes.locator_params(nbins=3)
        for name, points in (("FOM", fom[:, 0]), ("ROM", line)):
            columns |= {
                f"{name} {way} / ℓ, t = {time}": points[:, n] for n, way in enumerate(("along", "across"))
            }
    low, high = panels[0].get_ylim()
    panels[0].set_ylim((low + high) / 2 + np.array([-0.5, 0.5]) * max(high - low, width))
    panels[0].set_ylabel("Across the flow (ℓ)")
    panels[len(panels) // 2].set_xlabel("Along the flow (ℓ)")
    figure.legend(handles=drawn, loc="outside lower center", ncols=len(drawn))
    figure.set_layout_engine("compressed")
    return columns


def _cut(run: Run, frame: int, pair: Comparison, flow: Flow) -> Array:
    """Both runs are cut by the plane through the FOM's centroid. A flat sheet in it gives its edges."""
    points, middle = run.positions[frame], centroids(pair.fom.positions[frame])
    segments = section(points, run.triangles, middle, flow.axes[2])
    if not len(segments):
        segments = points[run.triangles[:, :2]]
    return segments @ flow.axes[:2].T / pair.length
