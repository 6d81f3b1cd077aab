"""The measures of a run against time. Needs numpy alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.membrane import motion
from capsule_viewer.membrane.body import ROUNDING, Integrals, integrals
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.fields import rate
from capsule_viewer.membrane.flow import Flow, flow_of
from capsule_viewer.membrane.laws import StressFree
from capsule_viewer.membrane.material import REMESHED, Material
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.topology import topology


class Measure(NamedTuple):
    label: str
    unit: str  # in the run's own length and time
    overall: bool = False  # one number for the run, not one for each time

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


MEASURES = {
    "volume": Measure("Volume", "length³"),
    "volume_drift": Measure("Volume drift", ""),
    "area": Measure("Area", "length²"),
    "velocity": Measure("Centroid velocity", "V"),
    "total_length": Measure("Total length", "length"),
    "axial_length": Measure("Axial length", "length"),
    "parachute_depth": Measure("Parachute depth", "length"),
    "taylor": Measure("Taylor deformation", ""),
    "inclination": Measure("Inclination", "degrees"),
    "tank_treading_rate": Measure("Tank-treading rate", "radians/time"),
    "elastic_energy": Measure("Elastic energy", "Gs length²"),
    "peak_tension": Measure("Peak tension", "Gs"),
    "least_tension": Measure("Least tension", "Gs"),
    "compressed_area": Measure("Share of the area in compression", ""),
    "tank_treading_period": Measure("Tank-treading period", "time", overall=True),
    "steady_time": Measure("Time to a steady shape", "time", overall=True),
}
LOADS = ("elastic_energy", "peak_tension", "least_tension", "compressed_area")
AXIAL = ("axial_length", "parachute_depth")
TURNING = ("tank_treading_rate", "tank_treading_period")
SHAPE = (*AXIAL, "taylor", "inclination", *TURNING)
TIMED = ("velocity", *TURNING, "steady_time")
Found = dict[str, Any]  # each measure's values, or the reason why it has none


@dataclass(frozen=True, eq=False, repr=False)
class Measures(Mapping[str, Array]):
    """A mapping from name to (T,). `overall` holds the single numbers, and `absent` the reasons."""

    times: Array
    parameters: Parameters
    series: Mapping[str, Array]
    overall: Mapping[str, float]
    absent: Mapping[str, str]
    material: Material
    flow: Flow
    flow_speed: float

    def __getitem__(self, name: str) -> Array:
        if name in self.absent or name in self.overall:
            raise KeyError(f"{name}: {self.absent.get(name, 'It is one number, in .overall.')}")
        return self.series[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.series)

    def __len__(self) -> int:
        return len(self.series)

    def __repr__(self) -> str:
        return f"Measures({', '.join(self)}; overall {self.overall}; absent {list(self.absent)})"

    def at(self, name: str, frame: int) -> float:
        """A measure at one frame, or its one number, or NaN if it is absent."""
        return float(self[name][frame]) if name in self.series else self.overall.get(name, np.nan)

    @property
    def assumptions(self) -> str:
        return assumptions(self.material, self.flow, self.flow_speed)

    @property
    def notes(self) -> list[str]:
        """What was assumed, and why each absent measure is."""
        names = {
            why: [name for name in self.absent if self.absent[name] == why] for why in self.absent.values()
        }
        return [self.assumptions, *(f"No {', '.join(each)}: {why}" for why, each in names.items())]


def assumptions(material: Material, flow: Flow, flow_speed: float) -> str:
    return f"Assumed: {material.label}; {flow.label}; V = {flow_speed:g}."


def measure(
    run: Run,
    law: str = Material.law,
    reference: Any = None,
    *,
    C: float = Material.C,
    nu: float = Material.nu,
    channel: Channel | None = None,
    plane: str | None = None,
    flow_speed: float = 1.0,
) -> Measures:
    """Every measure that has a meaning for the run. `flow_speed` is V, in the run's units.

    `Material` describes the law and the stress-free shape, and `flow_of` how the flow's axes are found.
    """
    if not isinstance(run, Run):
        raise InputError("measure takes a Run. Take one from a study with study[0], or from model.predict.")
    return measured(run, Material.given(law, reference, C, nu), flow_of(run, channel, plane), flow_speed)


def measured(run: Run, material: Material, flow: Flow, flow_speed: float = 1.0) -> Measures:
    flow_speed = positive_number("flow_speed", flow_speed)
    absent = _absences(run, flow)
    rest = None if "peak_tension" in absent else StressFree(run, material)
    sums = integrals(run, flow.axes, "volume" not in absent, rest)
    if not np.isfinite(sums["moments"]).all():
        raise InputError("The membrane has collapsed to nothing in a snapshot. Leave that snapshot out.")
    found: Found = {**sums, "volume": sums["size"], "volume_drift": sums["size"] / sums["size"][0] - 1}
    if np.isnan(sums["axial_length"]).any():
        absent = dict.fromkeys(AXIAL, "The flow's line through the centroid misses the membrane.") | absent
    if "taylor" not in absent:
        found |= _ellipse(sums, run.times)
    if "velocity" not in absent:
        travels = np.ptp(sums["centroid"][:, 0]) > ROUNDING * np.sqrt(sums["area"][0])
        found["velocity"] = rate(sums["centroid"][:, 0] * travels, run.times) / flow_speed + 0.0
        found["steady_time"] = _steady_time(sums, run.times, "parachute_depth" not in absent)
    if "tank_treading_rate" not in absent:
        found |= _tank_treading(run, flow, sums)
    found = {name: absent.get(name) or found[name] for name in MEASURES}
    return Measures(
        run.times,
        run.parameters,
        {name: locked(value) for name, value in found.items() if isinstance(value, np.ndarray)},
        {name: value for name, value in found.items() if isinstance(value, float)},
        {name: value for name, value in found.items() if isinstance(value, str)},
        material,
        flow,
        flow_speed,
    )


def _absences(run: Run, flow: Flow) -> dict[str, str]:
    """What the mesh and the flow rule out. The last reason that applies is given."""
    meshes = [topology(segment.triangles) for segment in run.segments]
    pieces = max(np.count_nonzero(np.bincount(mesh.pieces) > 1) for mesh in meshes)
    rules = [
        (not flow.shears, TURNING, "The membrane does not turn."),
        (flow.shears, ("parachute_depth",), "The flow shears the capsule, which then forms no parachute."),
        (len(meshes) > 1, (*LOADS, *TURNING), REMESHED),
        (pieces > 1, SHAPE, f"The mesh is in {pieces} pieces, which have no one shape."),
        (
            not all(mesh.closed for mesh in meshes),
            ("volume", "volume_drift", *SHAPE),
            "The surface is open, so it encloses no volume.",
        ),
        (len(run.times) < 2, TIMED, "The run has one snapshot."),
    ]
    return {name: reason for applies, names, reason in rules if applies for name in names}


def _ellipse(sums: Integrals, times: Array) -> Found:
    angles = motion.inclination(sums["moments"], times)
    found = {"taylor": motion.taylor(sums["moments"]), "inclination": "The shape is round in the mid-plane."}
    # An axis across the flow stays at 90°, where rounding would flip it to −90° and back.
    if angles is None:
        return found
    return found | {"inclination": (np.degrees(angles) + 89).round(9) % 180 - 89}


def _tank_treading(run: Run, flow: Flow, sums: Integrals) -> Found:
    angles = motion.turning(run, flow.axes, sums["centroid"], sums["moments"])
    period = motion.period(angles, run.times)
    return {
        "tank_treading_rate": rate(angles, run.times) * np.sign(angles[-1]),
        "tank_treading_period": period or "The membrane goes less than a quarter turn around its shape.",
    }


def _steady_time(sums: Integrals, times: Array, axial: bool) -> float | str:
    """The shape is followed by sizes that tank-treading and remeshing leave alone."""
    radii = np.sqrt(sums["area"] / (4 * np.pi))
    semi_axes = 5 / 2 * sums["moments"].reshape(-1, 4) / radii[-1]  # to first order in their change
    lengths = [sums[name] for name in ("total_length", *AXIAL) if axial]
    time = motion.steady_time(np.column_stack([radii, semi_axes, *lengths]) / radii[-1], times)
    return "The shape is still changing in the last fifth of the run." if time is None else time
