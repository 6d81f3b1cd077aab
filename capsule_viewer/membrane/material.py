"""What a membrane is made of: its law, and the shape in which it is free of stress."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.membrane.run import Run, mean_radius
from capsule_viewer.membrane.study import Study

LAWS = {"neo-hookean": "neo-Hookean", "skalak": "Skalak", "hooke": "Hooke"}
CONSTANTS = {"C": "skalak", "nu": "hooke"}
OTHER_UNIT = 10  # no membrane is this many times larger or smaller than its stress-free shape
INFLATIONS = (0.5, 2.0)  # outside these, a percentage was probably meant
REMESHED = "The mesh changes during the run, so its points cannot be followed from a stress-free shape."


@dataclass(frozen=True, eq=False)
class Material:
    """`C` belongs to Skalak's law, and Poisson's ratio `nu` to Hooke's.

    `reference` is the stress-free shape: vertices (I, 3), a run's first snapshot, or a pre-inflation
    ratio, which is the first snapshot's size over the stress-free size. By default it is the first snapshot.
    """

    law: str = "neo-hookean"
    reference: Any = None
    C: float = 1.0
    nu: float = 0.5

    def __post_init__(self) -> None:
        law = str(self.law).lower().replace("_", "-")
        if law not in LAWS:
            raise InputError(f"law is {self.law!r}. Choose from {', '.join(LAWS)}.")
        if finite_number("Skalak's C", self.C) <= -0.5:
            raise InputError(f"Skalak's C is {self.C:g}. Give a number above -0.5.")
        if not -1 < finite_number("Poisson's ratio nu", self.nu) < 1:
            raise InputError(f"Poisson's ratio nu is {self.nu:g}. Give a number between -1 and 1.")
        vars(self).update(law=law, reference=_checked_reference(self.reference))

    @classmethod
    def given(cls, *values: Any, **named: Any) -> "Material":
        """From a caller's arguments, where a constant of another law shows that the law was forgotten."""
        material = cls(*values, **named)
        for constant, law in CONSTANTS.items():
            if material.law != law and getattr(material, constant) != getattr(cls, constant):
                raise InputError(f'{constant} belongs to another law. Add law="{law}".')
        return material

    @property
    def label(self) -> str:
        constant = {"skalak": f" with C = {self.C:g}", "hooke": f" with nu = {self.nu:g}"}.get(self.law, "")
        shape = "the first snapshot" if self.reference is None else "the given mesh"
        if isinstance(self.reference, float):
            shape = f"the first snapshot shrunk by the pre-inflation ratio {self.reference:g}"
        return f"{LAWS[self.law]} law{constant}; the stress-free shape is {shape}"

    def stress_free(self, run: Run) -> Array:
        """The run's vertices where they bear no stress, (I, 3)."""
        if len(run.segments) > 1:
            raise InputError(REMESHED)
        shape = self.reference
        if shape is None or isinstance(shape, float):
            return run.positions[0] / (shape or 1)
        vertices, triangles = shape.mesh_at(0) if isinstance(shape, Run) else (shape, run.triangles)
        way_out = "Give the run's own mesh in its stress-free shape."
        if len(vertices) != (count := run.positions.shape[1]):
            raise InputError(f"The stress-free shape has {len(vertices)} vertices, not {count}. {way_out}")
        if not _same_triangles(triangles, run.triangles):
            raise InputError(f"The stress-free shape has other triangles than the run. {way_out}")
        size, own = mean_radius(vertices), mean_radius(run.positions[0])
        if not own / OTHER_UNIT <= size <= own * OTHER_UNIT:
            raise InputError(
                f"The stress-free shape has a radius of {size:.3g}, and the run of {own:.3g}. "
                "Give both in the same unit."
            )
        return vertices


def _same_triangles(one: Indices, other: Indices) -> bool:
    """In any order, and wound either way."""
    return np.array_equal(one, other) or set(map(frozenset, one.tolist())) == set(
        map(frozenset, other.tolist())
    )


def _checked_reference(reference: Any) -> Any:
    if isinstance(reference, Study):
        return reference[0]
    if reference is None or isinstance(reference, Run):
        return reference
    if isinstance(reference, Real):
        if not INFLATIONS[0] <= float(reference) <= INFLATIONS[1]:
            raise InputError(
                f"The pre-inflation ratio is {reference}. Give a ratio of lengths from {INFLATIONS[0]:g} to "
                f"{INFLATIONS[1]:g}, such as 1.03 for 3 %."
            )
        return float(reference)
    try:
        return Run([reference], [[0, 0, 0]], [0]).positions[0]
    except InputError as error:
        raise InputError(
            "reference is not a shape. Give finite vertices (I, 3), a Run, or a pre-inflation ratio."
        ) from error
