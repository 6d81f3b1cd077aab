"""The named dynamics, each identified from one record and stepped from its start."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError, finite_number, one_of, positive_number, whole_number
from capsule_viewer.base.svd import left_singular
from capsule_viewer.dynamics.kernels import CENTRE_CHOICES, KERNELS, choose_features
from capsule_viewer.dynamics.operator import Forcing, Operator, constant, fit_operators, unforced

DYNAMICS = {
    "auto": "HOSVD, then forecast",
    "tensor": "truncated HOSVD",
    "linear": "DMD",
    "affine": "ROM-A",
    "koopman": "k-DMD",
    "kernel": "ROM-B",
}
STEPPED = ("linear", "affine", "koopman", "kernel")
CENTRES = {"kernel": 5, "koopman": 40}
SIGMAS = tuple(np.geomspace(0.01, 1, 5).tolist())
MOST_CENTRES = 500
EXTREME = 1e12  # of σ and the Tikhonov weight, whose squares must not overflow


@dataclass(frozen=True)
class Dynamics:
    """None stands for an automatic choice. `sigma` and `tikhonov` are multiples of the largest ‖a‖."""

    dynamics: str = "auto"
    kernel: str = "gaussian"
    centres: int | None = None
    centre_choice: str = "even"
    sigma: float | None = None
    tikhonov: float | None = None

    def __post_init__(self) -> None:
        one_of("dynamics", self.dynamics, DYNAMICS)
        one_of("kernel", self.kernel, KERNELS)
        one_of("centre_choice", self.centre_choice, CENTRE_CHOICES)
        if self.centres is not None:
            vars(self)["centres"] = whole_number("centres", self.centres, 1)
            if self.centres > MOST_CENTRES:
                raise InputError(f"centres is {self.centres}. Give at most {MOST_CENTRES}.")
        if self.sigma is not None:
            vars(self)["sigma"] = positive_number("sigma", self.sigma)
            if not 1 / EXTREME <= self.sigma <= EXTREME:
                raise InputError(f"sigma is {self.sigma:g}. Give from {1 / EXTREME:g} to {EXTREME:g}.")
        if self.tikhonov is not None:
            vars(self)["tikhonov"] = finite_number("tikhonov", self.tikhonov)
            if not 0 <= self.tikhonov <= EXTREME:
                raise InputError(f"tikhonov is {self.tikhonov:g}. Give zero or more, up to {EXTREME:g}.")


@dataclass(frozen=True, eq=False)
class Identified:
    """An operator, the coordinates that it steps through, and their largest distance from the record's."""

    operator: Operator
    sigma: float | None
    coordinates: Array
    miss: float


@one_blas_thread()
def identify_dynamics(record: Array, rest: Array, choices: Dynamics, stabilise: bool) -> Identified:
    """The σ and the Tikhonov weight, unless given, are those whose steps stay closest to the record.

    `record` is a(t) at even times. `rest` is the rest shape in the same modes, then its norm outside them.
    """
    sigmas = (None,) if choices.dynamics not in CENTRES else (choices.sigma,) if choices.sigma else SIGMAS
    record = np.column_stack([record, np.zeros(len(record))])
    origin = rest if choices.dynamics == "linear" else 0 * rest
    directions, values = left_singular((record + origin).T)
    directions = directions[:, values > 1e-10 * values[0]]
    states = (record + origin) @ directions
    trials = []
    for sigma in sigmas:
        lifted, forcing, readback = _lifted(states, choices, sigma)
        for operator in fit_operators(lifted, forcing, choices.tikhonov, stabilise):
            with np.errstate(over="ignore", invalid="ignore"):
                coordinates = (operator.path - lifted[0]) @ (readback @ directions.T) + record[0]
                miss = np.nan_to_num(row_norms(coordinates - record).max(), nan=np.inf)
            trials.append(Identified(operator, sigma, coordinates[:, :-1], float(miss)))
    return min(trials, key=lambda trial: trial.miss)


def _lifted(states: Array, choices: Dynamics, sigma: float | None) -> tuple[Array, Forcing, Array]:
    """The states that the operator steps, its forcing, and the matrix that reads a back from them."""
    if sigma is None:
        return states, constant if choices.dynamics == "affine" else unforced, np.eye(states.shape[1])
    count, width = choices.centres or CENTRES[choices.dynamics], sigma * float(row_norms(states).max())
    features = choose_features(states, count, choices.centre_choice, choices.kernel, width)
    if choices.dynamics == "koopman":
        return features(states), unforced, features.readback()
    return (
        states,
        lambda now: np.concatenate([features(now), constant(now)], axis=-1),
        np.eye(states.shape[1]),
    )
