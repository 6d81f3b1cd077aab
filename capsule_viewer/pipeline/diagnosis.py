"""How well a named dynamics describes one run of a model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.named import CENTRES, STEPPED, Identified
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.fitting import as_model
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.motion import Motion

SWEPT_SIGMAS = np.geomspace(0.01, 10, 19)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Errors are root-mean-square distances of the stepped vertices from the HOSVD's, over ℓ."""

    motion: Motion
    identified: Identified

    @property
    def dynamics(self) -> str:
        return self.motion.choices.dynamics

    @property
    def times(self) -> Array:
        return self.motion.record.even_times

    @property
    def errors(self) -> Array:
        record = self.motion.record
        return row_norms(self.identified.coordinates - record.at(self.times)) / record.unit

    @property
    def residuals(self) -> Array:
        """log10(‖a⁺ − A η(a)‖² / ‖a⁺‖²) of the step to each of `times[1:]`."""
        return self.identified.operator.residuals()

    @property
    def eigenvalues(self) -> NDArray[Any]:
        """Of the step's Jacobian at the last time, largest first."""
        return self.identified.operator.eigenvalues(self.identified.operator.matrix)

    @property
    def unstabilised_eigenvalues(self) -> NDArray[Any]:
        return self.identified.operator.eigenvalues(self.identified.operator.unstabilised)

    @property
    def sigma(self) -> float | None:
        return self.identified.sigma

    @property
    def tikhonov(self) -> float:
        return self.identified.operator.tikhonov

    @property
    def operator_shape(self) -> tuple[int, ...]:
        return self.identified.operator.matrix.shape

    @cached_property
    def sigma_sweep(self) -> tuple[Array, Array]:
        """Values of σ, and the worst error at each. Both are empty for dynamics without a kernel."""
        motion, sigmas = self.motion, SWEPT_SIGMAS if self.dynamics in CENTRES else np.empty(0)
        misses = [motion.identified(replace(motion.choices, sigma=sigma)).miss for sigma in sigmas]
        return sigmas, np.array(misses) / motion.record.unit


def diagnose(
    source: Study | Model, parameters: Mapping[str, float] | None = None, **choices: Any
) -> Diagnosis:
    """Of the model's dynamics, or of ROM-B if it steps none; by default at the central run."""
    model = as_model(source, **choices)
    if model.settings.dynamics not in STEPPED:
        model = model.changed(dynamics="kernel")
    motions = model.motions(model.space.point(model.space.complete(parameters or model.space.central())))
    motion = max(motions, key=motions.__getitem__)
    if not motion.record.coordinates.any():
        raise InputError("The membrane does not move, so it has no dynamics. Choose another run.")
    return Diagnosis(motion, motion.identified(model.settings))
