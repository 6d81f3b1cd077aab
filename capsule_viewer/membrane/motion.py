"""How the shape moves as a whole: its ellipse, the membrane's turning around it, and its settling."""

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.timing import nearest_frames

ROUND = 1e-3  # a Taylor deformation below which the shape has no long axis
LEAST_TURN = np.pi / 2
STEADY_WITHIN = 0.01  # of the radius
STEADY_FOR = 0.2  # of the run's duration


def taylor(moments: Array) -> Array:
    """(L − B) / (L + B) of the ellipse with these second moments, (T, 2, 2)."""
    minor, major = np.sqrt(np.linalg.eigvalsh(moments).clip(0)).T
    return (major - minor) / (major + minor)


def inclination(moments: Array, times: Array) -> Array | None:
    """The long axis's angle from the flow, unwrapped. A round snapshot takes the nearest's."""
    long = taylor(moments) > ROUND
    if not long.any():
        return None
    doubled = np.arctan2(2 * moments[:, 0, 1], moments[:, 0, 0] - moments[:, 1, 1])
    return np.unwrap(doubled[long])[nearest_frames(times[long], times)] / 2


def turning(run: Run, axes: Array, centroid: Array, moments: Array) -> Array:
    """The angle that the membrane has gone around its shape, at each time.

    Each snapshot's ellipse is first made a circle, on which steady tank-treading is an even rotation.
    """
    squares, directions = np.linalg.eigh(moments)
    rounding = directions / np.sqrt(squares)[:, None] @ directions.transpose(0, 2, 1)
    points = (run.positions @ axes[:2].T - centroid[:, None, :2]) @ rounding @ np.array([1, 1j])
    steps = np.angle(np.einsum("ni,ni->n", points[:-1].conj(), points[1:]))
    tilt = inclination(moments, run.times)
    return np.append(0, steps.cumsum()) - (0 if tilt is None else tilt - tilt[0])


def period(angles: Array, times: Array) -> float | None:
    """The time of one turn. The start is left out as a transient, and the end in case the flow stops."""
    turned = np.maximum.accumulate(angles * np.sign(angles[-1]))
    if turned[-1] < LEAST_TURN:
        return None
    end, span = 0.9 * turned[-1], 0.5 * turned[-1]
    span -= span % np.pi if span > np.pi else 0  # swinging repeats every half turn
    return float(np.ptp(np.interp([end - span, end], turned, times)) * 2 * np.pi / span)


def steady_time(sizes: Array, times: Array) -> float | None:
    """From when `sizes` (T, N), in radii, stay near their last values, if they do for long enough."""
    gaps = np.abs(sizes - sizes[-1]).max(axis=1)
    if not (unsettled := np.flatnonzero(gaps > STEADY_WITHIN)).size:
        return float(times[0])
    pair = [unsettled[-1] + 1, unsettled[-1]]
    time = float(np.interp(STEADY_WITHIN, gaps[pair], times[pair]))
    return time if times[-1] - times[pair[0]] >= STEADY_FOR * np.ptp(times) else None
