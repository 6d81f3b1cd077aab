"""A mode laid over a membrane."""

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.views.colouring import Scale
from capsule_viewer.views.display import Display, Mode
from capsule_viewer.views.layers import Layer
from capsule_viewer.views.subject import Subject

ARROWS_ACROSS = 11


def chosen_mode(layer: Layer, display: Display) -> Mode | None:
    if display.mode is None or isinstance(display.mode, Mode):
        return display.mode
    if not layer.model:
        return None
    if display.mode > (count := layer.model.ranks[0]):
        raise InputError(f"mode is {display.mode}, but the model has {count} modes. Choose one of them.")
    return Mode(layer.model.spatial_modes[display.mode - 1], f"spatial mode {display.mode}")


def mode_scale(display: Display) -> Scale:
    top = 100 * abs(display.amplitude) or 1.0
    return Scale("Outward displacement, % of ℓ", -top, top, signed=True)


def displacement(subject: Subject, mode: Mode, vertices: int, factor: complex) -> Array:
    """In units of ℓ. `factor` is the amplitude, turned by the phase."""
    if len(mode.shape) != vertices:
        raise InputError(f"The mode has {len(mode.shape)} vertices, not {vertices}. Give one of this mesh.")
    vectors = (factor * mode.shape).real / (row_norms(np.abs(mode.shape)).max() or 1)
    return subject.bearing.turned(vectors)


def arrows(points: Array, vectors: Array, outward: Array) -> tuple[Array, Array]:
    """Tails and vectors, at evenly spread vertices. An inward arrow ends on the surface."""
    cells = (points - points.min(axis=0)) / np.ptp(points, axis=0).max() * ARROWS_ACROSS
    order = row_norms(cells % 1 - 0.5).argsort()
    keys = cells[order] // 1 @ (ARROWS_ACROSS + 1) ** np.arange(3)
    chosen = order[np.unique(keys, return_index=True)[1]]
    return points[chosen] - vectors[chosen] * (outward[chosen, None] < 0), vectors[chosen]
