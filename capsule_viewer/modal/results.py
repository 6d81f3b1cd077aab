"""What a decomposition returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, Mask, lock_fields, locked
from capsule_viewer.modal.snapshots import Numbers, Snapshots


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Modes:
    """data ≈ `amplitudes` (T, rank) @ `modes` (rank, D). Modes have norm 1, and the strongest comes first.

    For `real` data each oscillating mode is followed by its conjugate. `noise` is σ, in the data's units.
    """

    eigenvalues: Numbers
    modes: Numbers
    amplitudes: Numbers
    dt: float
    real: bool
    notes: tuple[str, ...] = ()
    noise: float | None = None
    converged: bool = True
    iterations: int = 0
    delays: int = 0

    def __post_init__(self) -> None:
        lock_fields(self)

    def __repr__(self) -> str:
        state = "" if self.converged else ", not converged"
        return f"{type(self).__name__}(rank {self.rank}, {len(self.amplitudes)} snapshots{state})"

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @property
    def frequencies(self) -> Array:
        """Cycles per unit of time."""
        return np.angle(self.eigenvalues) / (2 * np.pi * self.dt)

    @property
    def growth_rates(self) -> Array:
        return np.log(np.abs(self.eigenvalues).clip(np.finfo(float).tiny)) / self.dt

    @property
    def distinct(self) -> Indices:
        """The modes that are not the conjugate of the one before."""
        return np.flatnonzero((self.eigenvalues.imag >= 0) | (not self.real))

    @property
    def strengths(self) -> Array:
        """The root-mean-square norm of each mode's part of the record, together with its conjugate's."""
        return _strengths(self.amplitudes, self.modes, self.real & (self.eigenvalues.imag != 0))

    @cached_property
    def reconstruction(self) -> Numbers:
        if not self.real:
            return locked(self.amplitudes @ self.modes)
        parts = np.hstack([self.amplitudes.real, -self.amplitudes.imag])
        return locked(parts @ np.vstack([self.modes.real, self.modes.imag]))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SwitchingModes(Modes):
    """Adds the probability that each mode is on, `activation` (T, rank), and the switches' prior."""

    activation: Array
    amplitude_variance: Array
    kernel: str
    time_scale: float
    switch_means: Array


def per_snapshot(sides: Numbers) -> Numbers:
    """From (2, T − 1, ...) to (T, ...): the mean of a snapshot's value as x of one pair and y of the last."""
    return np.concatenate([sides[0, :1], (sides[0, 1:] + sides[1, :-1]) / 2, sides[1, -1:]])


def presented(
    record: Snapshots, eigenvalues: Numbers, shapes: Numbers, amplitudes: Numbers
) -> tuple[dict[str, Any], Indices, Array]:
    """The fields of `Modes` for fitted `shapes` (K, rank), with the order and sizes that they were given."""
    basis = record.basis[: len(shapes)]
    modes = shapes.T.real @ basis + 1j * (shapes.T.imag @ basis)
    sizes = np.linalg.norm(modes, axis=1).clip(np.finfo(float).tiny)
    phases = np.exp(1j * np.angle(modes[np.arange(len(modes)), np.abs(modes).argmax(axis=1)]))
    amplitudes = amplitudes * (record.unit * sizes * phases)
    modes *= (phases.conj() / sizes)[:, None]
    own, partner = np.arange(len(modes)), partners(eigenvalues, record.real)
    leaders = np.minimum(own, partner)
    order = np.lexsort((own, leaders, -_strengths(amplitudes, modes, partner != own)[leaders]))
    fields = {
        "eigenvalues": eigenvalues[order],
        "modes": modes[order],
        "amplitudes": amplitudes[:, order],
        "dt": record.dt,
        "real": record.real,
        "notes": record.notes,
    }
    return fields, order, record.unit * sizes[order]


def partners(eigenvalues: Numbers, real: bool) -> Indices:
    """Where each mode's conjugate is, in LAPACK's order. A mode that has none is its own partner."""
    return np.arange(len(eigenvalues)) + real * np.sign(eigenvalues.imag).astype(int)


def _strengths(amplitudes: Numbers, modes: Numbers, paired: Mask) -> Array:
    peak = np.abs(amplitudes).max() or 1.0
    scaled = amplitudes / peak
    alone = np.mean(np.abs(scaled) ** 2, axis=0)
    across = (np.mean(scaled**2, axis=0) * np.sum(modes**2, axis=1)).real
    return peak * np.sqrt(np.where(paired, 2 * (alone + across), alone).clip(0))
