"""The membrane's shear modulus, from Ca = ηV/Gs."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.measures import measured
from capsule_viewer.pipeline.matching import STEP
from capsule_viewer.pipeline.probing import times_around
from capsule_viewer.pipeline.steady_shapes import SteadyShapes

PLAUSIBLE = (0.5, 2.2)  # v/V; the fastest fluid in a square channel has 2.1


@dataclass(frozen=True)
class Experiment:
    """In Pa s and m/s. `model_speed` is V in the model's own units, which a capsule's speed needs."""

    viscosity: float | None = None
    flow_speed: float | None = None
    capsule_speed: float | None = None
    model_speed: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                positive_number(f"The {name.replace('_', ' ')}", value)
        if bool(self.viscosity) != bool(self.flow_speed) + bool(self.capsule_speed):
            raise InputError(
                "For the modulus, give the viscosity and one speed: the flow's or the capsule's."
            )

    def modulus(
        self, shapes: SteadyShapes, capillary: str, point: Array, covariance: Array
    ) -> tuple[float, float]:
        """Gs in N/m, and the standard deviation that the outline leaves it."""

        def at(point: Array) -> float:
            speed = self.flow_speed or (self.capsule_speed or 0) / self._speed_ratio(shapes, point)
            return (
                (self.viscosity or 0)
                * speed
                / positive_number(capillary, shapes.parameters(point)[capillary])
            )

        value = at(point)
        slopes = np.array([at(moved) - value for moved in point + STEP * np.eye(len(point))]) / STEP
        return value, float(np.sqrt(slopes @ covariance @ slopes))

    def _speed_ratio(self, shapes: SteadyShapes, point: Array) -> float:
        times, frame = times_around(shapes.model, shapes.time)
        measures = measured(shapes.run(point, times), Material(), shapes.flow, self.model_speed or 1)
        ratio = measures.at("velocity", frame)
        if not (self.model_speed or shapes.model.length == 1) or not PLAUSIBLE[0] < ratio < PLAUSIBLE[1]:
            raise InputError(
                f"The model's capsule moves at {ratio * (self.model_speed or 1):.3g} in its own units, which "
                "does not tell its speed over the flow's. Give the flow's speed in place of the capsule's, "
                "or give V in the model's units as the model speed."
            )
        return ratio
