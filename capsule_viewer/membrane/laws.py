"""Principal stretches of each triangle, and the tensions and energy that the membrane laws give them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.facets import Facets, batches
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.run import Run


class StressFree:
    """A run's triangles at rest, each as a base, a height, and the slant of its second edge."""

    def __init__(self, run: Run, material: Material) -> None:
        facets = Facets(material.stress_free(run)[None], run.triangles)
        self.material, self.areas = material, facets.areas[0]
        self.base_squared, mixed, _ = facets.metric
        self.slant = mixed / self.base_squared
        self.height_squared = 4 * self.areas**2 / self.base_squared


class Strain:
    """Arrays are (n, F), over Gs where they have a unit, and NaN for a triangle with no area."""

    def __init__(self, facets: Facets, rest: StressFree) -> None:
        # The right Cauchy-Green tensor, along each triangle's base and height.
        first, mixed, second = facets.metric
        skew = mixed - rest.slant * first
        along, across = (
            first / rest.base_squared,
            (second - rest.slant * (mixed + skew)) / rest.height_squared,
        )
        spread = np.sqrt((along - across) ** 2 + skew**2 * (4 / (rest.base_squared * rest.height_squared)))
        larger = (along + across + spread) / 2
        self.material = rest.material
        self.area_ratio = facets.areas * (2 / np.sqrt(rest.base_squared * rest.height_squared))
        self.squares = self.area_ratio**2 / larger, larger

    @cached_property
    def tensions(self) -> tuple[Array, Array]:
        """The smaller and the larger."""
        one, other = self._tension(*self.squares), self._tension(*self.squares[::-1])
        return np.minimum(one, other), np.maximum(one, other)

    def _tension(self, own: Array, other: Array) -> Array:
        material, product = self.material, own * other
        if material.law == "neo-hookean":
            return (own - 1 / product) / self.area_ratio
        if material.law == "skalak":
            return (own * (own - 1) + material.C * product * (product - 1)) / self.area_ratio
        return (own - 1 + material.nu * (other - 1)) / (1 - material.nu)

    @property
    def energy(self) -> Array:
        """For each unit of stress-free area."""
        material, (one, other) = self.material, self.squares
        if material.law == "neo-hookean":
            return (one + other + 1 / (one * other) - 3) / 2
        if material.law == "skalak":
            dilation = material.C * (one * other - 1) ** 2
        else:
            dilation = material.nu / (1 - material.nu) * (one + other - 2) ** 2
        return ((one - 1) ** 2 + (other - 1) ** 2 + dilation) / 4


def strained(run: Run, frames: slice, material: Material, quantity: Callable[[Strain], Array]) -> Array:
    """A `quantity` of the strain at each of the frames."""
    rest, positions = StressFree(run, material), run.positions[frames]
    parts = batches(len(positions), run.triangles)
    return np.concatenate([quantity(Strain(Facets(positions[each], run.triangles), rest)) for each in parts])


def tensions(
    run: Run,
    law: str = Material.law,
    reference: Any = None,
    *,
    C: float = Material.C,
    nu: float = Material.nu,
) -> Array:
    """The principal tensions over Gs, (T, F, 2), the smaller first. `Material` describes the arguments."""
    if not isinstance(run, Run):
        raise InputError("tensions takes a Run. Take one from a study with study[0], or from model.predict.")
    material = Material.given(law, reference, C, nu)
    return locked(strained(run, slice(None), material, lambda strain: np.stack(strain.tensions, axis=-1)))
