"""Which way the flow goes, and in which plane it shears the membrane."""

import re
from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, lock_fields
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.body import integrals
from capsule_viewer.membrane.channel import AXES, Channel
from capsule_viewer.membrane.run import Run, centroids, mean_radius
from capsule_viewer.membrane.topology import topology

LEAST_TRAVEL = 0.1  # in radii; one radius where the membrane turns, which sways the vertices' mean
LEAST_HOLLOW = 0.02  # in radii
LEAST_SPIN = 0.1  # radians over the whole run
ALONG_AN_AXIS = np.cos(np.radians(15))
PROBES = 16


@dataclass(frozen=True, eq=False)
class Flow:
    """The rows of `axes` point downstream, across the flow, and along the normal of their plane."""

    axes: Array
    origin: str
    shears: bool

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def label(self) -> str:
        along, across = (_name(axis) for axis in self.axes[:2])
        return f"the flow is along {along} ({self.origin}), and the mid-plane also holds {across}"


def flow_of(run: Run, channel: Channel | None = None, plane: str | None = None) -> Flow:
    """By the given `plane`, such as "xz"; else by the channel, the capsule's travel, turning or shape."""
    first, last = run.mesh_at(0)[0], run.mesh_at(len(run.times) - 1)[0]
    travel = centroids(last) - centroids(first)
    shear = _shear_plane(run)
    travels = np.linalg.norm(travel) > (1 if shear and not channel else LEAST_TRAVEL) * mean_radius(first)
    hollow = None if travels or shear else _parachute_way(run)
    if plane is not None:
        along, across, origin = *_plane_axes(plane), "as given"
    elif channel:
        along, across, origin = *channel.turned(np.eye(3)).T[:2], "the channel's axis"
    elif travels:
        along, across, origin = *_travel_axes(travel), "from the capsule's travel"
    elif shear:
        along, across, origin = *shear, "from the membrane's turning"
    elif hollow is not None:
        along, across, origin = *_travel_axes(hollow), "from the capsule's hollow rear"
    else:
        along, across, origin = *_plane_axes("xy"), "assumed"
    shears = shear is not None and abs(along @ sum(shear)) == 1  # a roll about the flow's axis is no shear
    if shear and shears and plane is None:
        across = sum(shear) - along
    if travels and along @ travel < 0 and (channel or not shears):
        along = -along
    if hollow is not None and along @ hollow < 0:
        along = -along
    return Flow(np.array([along, across, np.cross(along, across)]), origin, bool(shears))


def _plane_axes(plane: str) -> tuple[Array, Array]:
    if not re.fullmatch(r"([xyz])(?!\1)[xyz]", str(plane)):
        raise InputError(f"plane is {plane!r}. Give the flow's axis and then one across it, such as xz.")
    return np.eye(3)[AXES.index(plane[0])], np.eye(3)[AXES.index(plane[1])]


def _travel_axes(travel: Array) -> tuple[Array, Array]:
    along, nearest = travel / np.linalg.norm(travel), np.abs(travel).argmax()
    if abs(along[nearest]) > ALONG_AN_AXIS:
        along = np.eye(3)[nearest]
    across = np.eye(3)[(nearest + 1) % 3] - along[(nearest + 1) % 3] * along
    return along, across / np.linalg.norm(across)


def _parachute_way(run: Run) -> Array | None:
    """Along the axis on which the last shape is hollow at one end only, and away from that end.

    It tells the flow where the solver's frame moves with the capsule.
    """
    vertices, triangles = run.mesh_at(len(run.times) - 1)
    if not topology(triangles).closed:
        return None
    last, depths = Run(vertices[None], triangles, [0]), np.zeros(3)
    for axis in range(3):
        sums = integrals(last, np.roll(np.eye(3), -axis, axis=0), solid=False, rest=None)
        depths[axis] = (2 * sums["parachute_depth"] + sums["axial_length"] - sums["total_length"])[0]
    deepest = np.nan_to_num(np.abs(depths)).argmax()
    if not abs(depths[deepest]) > LEAST_HOLLOW * mean_radius(vertices):
        return None
    return np.eye(3)[deepest] * np.sign(depths[deepest])


def _shear_plane(run: Run) -> tuple[Array, Array] | None:
    """The axes i, j of the largest ∂v_i/∂x_j in the plane in which the membrane turns, if it turns."""
    positions = max((segment.positions for segment in run.segments), key=len)
    frames = np.linspace(0, len(positions) - 2, min(PROBES, len(positions) - 1)).astype(int)
    gradient = np.zeros((3, 3))
    for frame in frames:
        before, after = (each - centroids(each) for each in positions[frame : frame + 2])
        step = (after - before).T @ before @ np.linalg.pinv(before.T @ before, 1e-6)
        gradient += step * (len(run.times) - 1) / len(frames)
    spin = np.abs(gradient - gradient.T) / 2
    along, across = sorted(divmod(int(spin.argmax()), 3))
    if spin[along, across] < LEAST_SPIN:
        return None
    if abs(gradient[across, along]) > 1.05 * abs(gradient[along, across]):
        along, across = across, along
    return np.eye(3)[along], np.eye(3)[across]


def _name(axis: Array) -> str:
    nearest = np.abs(axis).argmax()
    if abs(axis[nearest]) < 1:
        return "({:.2f}, {:.2f}, {:.2f})".format(*axis)
    return ("-" if axis[nearest] < 0 else "") + AXES[nearest]
