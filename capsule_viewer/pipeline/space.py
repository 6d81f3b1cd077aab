"""The parameter space of a model: its samples, their hull, and the splines between them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, Mask, lock_fields
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.parameters import SAME_VALUE, Parameters
from capsule_viewer.membrane.study import Study, nearest_sample
from capsule_viewer.reduction.hull import hull_facets, is_inside
from capsule_viewer.reduction.interpolation import Spline
from capsule_viewer.reduction.spline_choice import choose_spline


@dataclass(frozen=True, eq=False)
class ParameterSpace:
    """`facets` and `splines` work on the parameters that vary, and are empty for a single run."""

    names: tuple[str, ...]
    samples: Array
    facets: Array
    splines: Mapping[str, Spline]

    def __post_init__(self) -> None:
        lock_fields(self)

    @classmethod
    def fitted(cls, names: tuple[str, ...], samples: Array, values: Mapping[str, Array]) -> "ParameterSpace":
        """With one spline for each quantity in `values`, whose rows follow the samples."""
        if len(samples) == 1:
            return cls(names, samples, np.empty((0, 1)), {})
        varied = samples[:, varying(samples)]
        splines = {quantity: choose_spline(varied, each) for quantity, each in values.items()}
        return cls(names, samples, hull_facets(varied), splines)

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {
            name: (c.min().item(), c.max().item()) for name, c in zip(self.names, self.samples.T, strict=True)
        }

    def sample(self, index: int) -> Parameters:
        return Parameters(dict(zip(self.names, self.samples[index], strict=True)))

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
            if not varies and not _same(values.setdefault(name, low), low):
                raise InputError(
                    f"Every run has {name} = {low:g}, so the model cannot predict {name} = {values[name]:g}. "
                    "Add runs at other values to the study."
                )
        return Parameters({name: values[name] for name in ranges})

    def index(self, parameters: Parameters) -> int | None:
        """The sample at these parameters, if there is one."""
        matches = _same(self.samples, _point(parameters)).all(axis=1)
        return int(matches.argmax()) if matches.any() else None

    def weights(self, quantity: str, parameters: Parameters) -> Array:
        """The share of each run in `quantity` at these parameters."""
        if (index := self.index(parameters)) is not None:
            return np.eye(1, len(self.samples), index)[0]
        return self.splines[quantity].weights(_point(parameters)[varying(self.samples)])

    def contains(self, parameters: Parameters) -> bool:
        varies = varying(self.samples)
        return is_inside(_point(parameters)[varies], self.samples[:, varies], self.facets)


def varying(samples: Array) -> Mask:
    return np.asarray(~_same(samples, samples[0]).all(axis=0))


def central_sample(samples: Array) -> int:
    """The sample nearest to the mean of all."""
    return nearest_sample(samples, samples.mean(axis=0))


def check_distinct(study: Study) -> None:
    samples = study.samples
    for index, source in enumerate(study.sources):
        twins = np.flatnonzero(_same(samples[:index], samples[index]).all(axis=1))
        if twins.size:
            shared = f"are both at {source.parameters.label}" if source.parameters else "have no parameters"
            raise InputError(
                f"{study.sources[twins[0]].name} and {source.name} {shared}. Give each run its own "
                "parameters (in a folder, by a name such as Ca0.1_a_over_l0.9), or leave one out."
            )


def _point(parameters: Parameters) -> Array:
    return np.array(list(parameters.values()))


def _same(one: Array | float, other: Array | float) -> Mask:
    return np.isclose(one, other, rtol=SAME_VALUE, atol=0)
