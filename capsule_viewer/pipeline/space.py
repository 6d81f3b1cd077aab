"""The parameter space of a model: its samples and their hull."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capsule_viewer.base.arrays import Array, lock_fields
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import nearest_sample
from capsule_viewer.reduction.hull import is_inside
from capsule_viewer.reduction.interpolant import same_values, varying

MOST_RUNS = 5000  # the splines between J runs take J² memory and J³ time
FARTHEST = 10_000  # ranges of a parameter; beyond, round-off swamps a spline


@dataclass(frozen=True, eq=False)
class ParameterSpace:
    names: tuple[str, ...]
    samples: Array

    def __post_init__(self) -> None:
        lock_fields(self)

    @classmethod
    def spanned_by(cls, names: tuple[str, ...], samples: Array, runs: Sequence[str]) -> "ParameterSpace":
        """`runs` names the samples, no two of which may be the same."""
        if len(samples) > MOST_RUNS:
            raise InputError(
                f"A model takes at most {MOST_RUNS:,} runs, and here are {len(samples):,}. Fit fewer."
            )
        space = cls(names, samples)
        for index, sample in enumerate(samples):
            if (twins := np.flatnonzero(same_values(samples[:index], sample).all(axis=1))).size:
                shared = f"are both at {space.sample(index).label}" if names else "have no parameters"
                raise InputError(
                    f"{runs[twins[0]]} and {runs[index]} {shared}. Give each run its own parameters, by a "
                    "name such as Ca0.1_a_over_l0.9 or in a table (--parameter-table), or use --leave-out."
                )
        return space

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {
            name: (c.min().item(), c.max().item()) for name, c in zip(self.names, self.samples.T, strict=True)
        }

    def parameters(self, point: Array) -> Parameters:
        return Parameters(dict(zip(self.names, point, strict=True)))

    def point(self, parameters: Mapping[str, float]) -> Array:
        return np.array([parameters[name] for name in self.names])

    def sample(self, index: int) -> Parameters:
        return self.parameters(self.samples[index])

    def central(self) -> Parameters:
        return self.sample(central_sample(self.samples))

    def complete(self, given: Mapping[str, float] | None) -> Parameters:
        """The given parameters, checked and in order. Those that every run shares may be left out."""
        values, ranges = dict(Parameters(given)), self.ranges
        if unknown := [name for name in values if name not in ranges]:
            known = f"Its parameters are {', '.join(ranges)}." if ranges else "It has none: give none."
            raise InputError(f"The model has no parameter {unknown[0]!r}. {known}")
        for (name, (low, high)), varies in zip(ranges.items(), varying(self.samples), strict=True):
            if varies and name not in values:
                raise InputError(f"The value of {name} is missing. Give one from {low:g} to {high:g}.")
            if varies and abs(values[name] - low) > FARTHEST * (high - low):
                raise InputError(
                    f"{name} = {values[name]:g} is too far from the runs, at {low:g} to {high:g}. "
                    "Check its units."
                )
            if not varies and not same_values(values.setdefault(name, low), low):
                raise InputError(
                    f"Every run has {name} = {low:g}, so the model cannot predict {name} = {values[name]:g}. "
                    "Add runs at other values to the study."
                )
        return Parameters({name: values[name] for name in ranges})

    def index(self, parameters: Mapping[str, float]) -> int | None:
        """The sample at these parameters, if there is one."""
        matches = same_values(self.samples, self.point(parameters)).all(axis=1)
        return int(matches.argmax()) if matches.any() else None

    def contains(self, parameters: Mapping[str, float]) -> bool:
        varies = varying(self.samples)
        return is_inside(self.point(parameters)[varies], self.samples[:, varies])

    def gaps(self, point: Array, others: Array | None = None) -> Array:
        """The distance to each sample, or to the `others`, with each parameter scaled by its range."""
        varies, offsets = varying(self.samples), (self.samples if others is None else others) - point
        return np.linalg.norm(offsets[:, varies] / np.ptp(self.samples[:, varies], axis=0), axis=1)

    @cached_property
    def spacing(self) -> float:
        """The typical gap between a sample and the next."""
        return float(np.median([np.sort(self.gaps(sample))[1] for sample in self.samples]))

    def check_names(self, names: Sequence[str], owner: str) -> None:
        if set(names) != set(self.names):
            raise InputError(
                f"{owner} has the parameters {list(names)}, but the model has {list(self.names)}. "
                "Give runs and a model of one study."
            )


def central_sample(samples: Array) -> int:
    """The sample nearest to the mean of all."""
    return nearest_sample(samples, samples.mean(axis=0))
