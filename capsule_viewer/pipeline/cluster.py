"""The HOSVD of a group of runs, and its coordinates between them. Most models are one such group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, lock_fields, row_norms
from capsule_viewer.dynamics.record import Record, mode_translations
from capsule_viewer.reduction.hosvd import Hosvd
from capsule_viewer.reduction.interpolant import COVERAGE, NEIGHBOURS, Interpolant
from capsule_viewer.reduction.spin import Spin


@dataclass(frozen=True, eq=False)
class Cluster:
    """`members` index the model's runs. docs/files.md describes each array."""

    members: Indices
    times: Array
    length: float
    hosvd: Hosvd
    singular_values: tuple[Array, ...]
    norm: float
    rest_coordinates: Array
    rest_modes: Array
    truncation_errors: Array
    spin: Spin | None
    interpolants: Mapping[str, Interpolant]

    def __post_init__(self) -> None:
        lock_fields(self)

    @property
    def unit(self) -> float:
        """ℓ √I, the norm of moving every vertex by ℓ."""
        return self.length * float(np.sqrt(self.rest_modes.shape[1] / 3))

    @cached_property
    def modes(self) -> Array:
        return np.ascontiguousarray(self.hosvd.factors[0].T)

    @cached_property
    def quantities(self) -> dict[str, Hosvd]:
        """What is interpolated apart, each scaled so that a snapshot's norm is a distance over ℓ.

        The travel is far larger than the deformation, and varies in another way.
        """
        core, translations = self.hosvd.core / self.unit, self._translations
        travel = np.tensordot(translations.T, core, axes=1)
        quantities = {
            "rest": Hosvd.of_slices(self.rest_coordinates[:, None] / self.unit),
            "travel": replace(self.hosvd, core=travel),
            "shape": replace(self.hosvd, core=core - np.tensordot(translations, travel, axes=1)),
        }
        if self.spin:
            quantities["shape"] = replace(self.spin.shapes, core=self.spin.shapes.core / self.unit)
            quantities["turn"] = Hosvd.of_slices(self.spin.angles[..., None] * self.radius)
        return quantities

    @cached_property
    def radius(self) -> float:
        """The root-mean-square radius of the first run at rest, over ℓ."""
        rest = (self.rest_coordinates[0] @ self.rest_modes).reshape(-1, 3)
        return float(np.linalg.norm(rest - rest.mean(axis=0))) / self.unit

    def value(self, quantity: str, point: Array) -> Array:
        return self.quantities[quantity].mixed(self.interpolants[quantity].weights(point)[None])[0]

    def rest(self, point: Array) -> Array:
        return self.unit * self.value("rest", point)[0] @ self.rest_modes

    def record(self, point: Array) -> Record:
        """a(t) at the study's times."""
        weights, translations = self.interpolants["shape"].weights(point), self._translations
        coordinates = self.hosvd.mixed(weights[None])[0]
        if np.count_nonzero(weights) > 1:
            if self.spin:
                coordinates += self._realignment(self.spin, coordinates, point)
            coordinates += (
                self.unit * self.value("travel", point) - coordinates @ translations
            ) @ translations.T
        return Record(self.times, coordinates, translations, self.unit, float(self._lost(weights).max()))

    def doubt(self, point: Array, aligned: bool = False) -> Array:
        """A likely bound on the error of `record` over ℓ, (T,). `aligned` leaves the travel out."""
        squares = sum(
            np.maximum(
                interpolant.doubt(point, partial(_norms, self.quantities[quantity])),
                self._extension_doubt(quantity, point),
            )
            ** 2
            for quantity, interpolant in self.interpolants.items()
            if not (aligned and quantity == "travel")
        )
        return np.sqrt(squares) + self._lost(self.interpolants["shape"].weights(point))

    def without(self, run: int) -> "Cluster":
        """As if the model's run of this index had not been fitted, in the same modes."""
        members = self.members - (self.members > run)
        if (kept := self.members != run).all():
            return replace(self, members=members)
        spin = self.spin and replace(
            self.spin, angles=self.spin.angles[kept], shapes=self.spin.shapes.of(kept)
        )
        return replace(
            self,
            members=members[kept],
            hosvd=self.hosvd.of(kept),
            rest_coordinates=self.rest_coordinates[kept],
            truncation_errors=self.truncation_errors[kept],
            spin=spin,
            interpolants={name: each.without(int(kept.argmin())) for name, each in self.interpolants.items()},
        )

    @cached_property
    def _translations(self) -> Array:
        return mode_translations(self.modes)

    def _extension_doubt(self, quantity: str, point: Array) -> Array | float:
        """Where a short run was extended, it is trusted only as far as the others agree with it."""
        interpolant, extended = self.interpolants[quantity], np.isnan(self.truncation_errors)
        if quantity == "rest" or len(extended) == 1 or not extended.any():
            return 0.0
        shares = np.abs(interpolant.weights(point)) * extended.any(axis=1)
        runs = np.argsort(-shares)[:NEIGHBOURS]
        misses = _norms(self.quantities[quantity], interpolant.left_out_misses(runs)) * extended[runs]
        return COVERAGE * np.sqrt(shares[runs] ** 2 @ misses**2)

    def _lost(self, weights: Array) -> Array:
        """What truncation has cost a mixture of the runs. An extended run counts its worst error there."""
        errors = self.truncation_errors
        errors = np.where(np.isnan(errors), np.nanmax(errors, axis=1)[:, None], errors)
        return np.maximum(np.sqrt(weights**2 @ errors**2), weights @ errors)  # independent, or alike

    def _realignment(self, spin: Spin, coordinates: Array, point: Array) -> Array:
        """What takes the smooth part of a plain mixture of the runs to a mixture in phase."""
        mode_coefficients, mode_overlaps = self._mode_harmonics
        aligned = spin.turned(
            self.unit * self.value("shape", point), self.value("turn", point)[:, 0] / self.radius
        )
        plain = np.tensordot(coordinates, mode_coefficients, axes=1) + spin.harmonics.coefficients(
            self.rest(point)
        )
        return np.tensordot(aligned - plain, mode_overlaps, axes=((1, 2), (1, 2)))

    @cached_property
    def _mode_harmonics(self) -> tuple[Array, Array]:
        assert self.spin
        harmonics, modes = self.spin.harmonics, self.modes
        return harmonics.coefficients(modes), harmonics.functions.T @ modes.reshape(len(modes), -1, 3)


def _norms(quantity: Hosvd, combinations: Array) -> Array:
    return row_norms(quantity.mixed(combinations))
