"""The named fields on a membrane, for one snapshot of a run or many. Needs numpy alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array, Mask, locked, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.facets import Facets, mean_curvature
from capsule_viewer.membrane.laws import Strain, StressFree, strained
from capsule_viewer.membrane.material import REMESHED, Material
from capsule_viewer.membrane.run import Run, centroids
from capsule_viewer.membrane.topology import topology

Compute = Callable[[Run, slice, Material], Array]
DEFAULT_MATERIAL = Material()
SLACK = 1e-3  # a tension above -SLACK Gs is not compression, but rounding
ONE_SNAPSHOT = "A velocity needs two snapshots of one mesh."


@dataclass(frozen=True)
class Field:
    """`unit` is in the run's own length and time. A `signed` field has a meaning on both sides of zero."""

    label: str
    unit: str
    on: str  # "vertices" or "triangles"
    compute: Compute
    signed: bool = False
    vector: bool = False
    needs_rest: bool = True
    needs_motion: bool = False
    of_strain: Callable[[Strain], Array] | None = None

    def absence(self, run: Run) -> str | None:
        """Why the run has no such field, if it has none."""
        if self.needs_rest and len(run.segments) > 1:
            return REMESHED
        if self.needs_motion and min(len(segment.times) for segment in run.segments) < 2:
            return ONE_SNAPSHOT
        return None


def rate(values: Array, times: Array) -> Array:
    """The derivative in time, of second order on any grid of three times or more."""
    return np.gradient(values, times, axis=0, edge_order=2 if len(times) > 2 else 1)


def _displacement(run: Run, frames: slice, _: Material) -> Array:
    return run.positions[frames] - run.positions[0]


def _velocity(run: Run, frames: slice, _: Material) -> Array:
    wanted = np.arange(len(run.times))[frames]
    near = slice(max(wanted.min() - 2, 0), wanted.max() + 3)
    return rate(run.positions[near], run.times[near])[wanted - near.start]


def _curvature(run: Run, frames: slice, _: Material) -> Array:
    mesh = topology(run.triangles)
    triangles = mesh.outward(run.positions[0])
    values = np.array([mean_curvature(vertices, triangles) for vertices in run.positions[frames]])
    values[:, mesh.rim] = np.nan
    return values


def _relative(compute: Compute) -> Compute:
    def less_the_mean(run: Run, frames: slice, material: Material) -> Array:
        vectors = compute(run, frames, material)
        return vectors - centroids(vectors)[:, None]

    return less_the_mean


def _velocity_field(label: str, compute: Compute) -> Field:
    return Field(label, "length/time", "vertices", compute, vector=True, needs_rest=False, needs_motion=True)


def _strain_field(label: str, unit: str, quantity: Callable[[Strain], Array], signed: bool = False) -> Field:
    return Field(label, unit, "triangles", partial(strained, quantity=quantity), signed, of_strain=quantity)


FIELDS = {
    "displacement": Field("Displacement", "length", "vertices", _displacement, vector=True),
    "relative_displacement": Field(
        "Displacement less travel", "length", "vertices", _relative(_displacement), vector=True
    ),
    "velocity": _velocity_field("Velocity", _velocity),
    "relative_velocity": _velocity_field("Velocity less travel", _relative(_velocity)),
    "mean_curvature": Field("Mean curvature", "1/length", "vertices", _curvature, True, needs_rest=False),
    "stretch_min": _strain_field("Smaller stretch", "", lambda strain: np.sqrt(strain.squares[0])),
    "stretch_max": _strain_field("Larger stretch", "", lambda strain: np.sqrt(strain.squares[1])),
    "area_strain": _strain_field("Area strain", "", lambda strain: strain.area_ratio - 1, signed=True),
    "tension_min": _strain_field("Smaller tension", "Gs", lambda strain: strain.tensions[0], signed=True),
    "tension_max": _strain_field("Larger tension", "Gs", lambda strain: strain.tensions[1], signed=True),
    "compression": _strain_field("Compression", "Gs", lambda strain: np.maximum(-strain.tensions[0], 0)),
    "energy_density": _strain_field("Elastic energy density", "Gs", lambda strain: strain.energy),
}


def field(run: Run, name: str, frames: int | slice | None = None, material: Material | None = None) -> Array:
    """A field at one frame, (N,), or at a slice of frames or all, (T, N). A vector adds an axis of 3.

    Values are NaN where they have no meaning: curvature on a rim, strain of a triangle with no area.
    """
    if name not in FIELDS:
        raise InputError(f"There is no field {name!r}. Choose from {', '.join(FIELDS)}.")
    if reason := FIELDS[name].absence(run):
        raise InputError(f"The run has no field {name}. {reason}")
    wanted = np.arange(len(run.times))[slice(None) if frames is None else frames]
    for segment in run.segments:
        if wanted.size and wanted.min() >= 0 and wanted.max() < len(segment.times):
            step = frames.step if isinstance(frames, slice) and frames.step else 1
            own = slice(wanted.min(), wanted.max() + 1, abs(step))
            values = FIELDS[name].compute(segment, own, material or DEFAULT_MATERIAL)
            return locked(values[:: np.sign(step)] if wanted.ndim else values[0])
        wanted = wanted - len(segment.times)
    raise InputError("These frames are none, or lie on several meshes. Ask for one frame at a time.")


def fields_at(run: Run, names: Iterable[str], frame: int, material: Material) -> dict[str, Array]:
    """Those of the fields that the run has, at one frame. The strain is worked out once for all."""
    found, strain = (
        {},
        cache(lambda: Strain(Facets(run.positions[[frame]], run.triangles), StressFree(run, material))),
    )
    for name in names:
        if not FIELDS[name].absence(run):
            quantity = FIELDS[name].of_strain
            found[name] = quantity(strain())[0] if quantity else field(run, name, frame, material)
    return found


def scalar_field(
    run: Run, name: str, frames: int | slice | None = None, material: Material | None = None
) -> Array:
    """As `field`, with a vector's magnitude."""
    values = field(run, name, frames, material)
    return row_norms(values) if FIELDS[name].vector else values


class Marks(NamedTuple):
    compressed: Mask  # the triangles that would wrinkle
    peak_point: Array  # where the membrane would burst
    peak_tension: float


def marks(run: Run, frame: int, material: Material | None = None) -> Marks:
    smaller, larger = (field(run, name, frame, material) for name in ("tension_min", "tension_max"))
    peak = np.nan_to_num(larger, nan=-np.inf).argmax()
    return Marks(
        smaller < -SLACK, run.positions[frame, run.triangles[peak]].mean(axis=0), float(larger[peak])
    )
