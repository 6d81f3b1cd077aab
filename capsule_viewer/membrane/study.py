"""Runs of one mesh at several parameters, each read only when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import overload

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, locked, row_norms
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run, mean_radius


@dataclass(frozen=True, eq=False)
class RunSource:
    """What is known of a run without reading its snapshots, and how to read them."""

    name: str
    parameters: Parameters
    times: Array
    triangles: Indices
    vertices: int
    rest_radius: float
    read: Callable[[], Run]

    @classmethod
    def holding(cls, run: Run, name: str) -> "RunSource":
        rest = run.positions[0]
        return cls(name, run.parameters, run.times, run.triangles, len(rest), mean_radius(rest), lambda: run)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Study:
    """A sequence of runs on one mesh. `sources` describes them without reading them."""

    sources: tuple[RunSource, ...]
    channel: Channel | None
    given_length: float | None

    def __init__(
        self, runs: Iterable[Run | RunSource], channel: Channel | None = None, length: float | None = None
    ) -> None:
        if not isinstance(runs, Iterable):
            raise InputError(f"runs is a {type(runs).__name__}. Give a list: Study([run, ...]).")
        if not isinstance(channel, Channel | None):
            raise InputError(f"channel is {channel!r}. Give Channel(half_width=...).")
        sources = tuple(_source(run, number) for number, run in enumerate(runs))
        if not sources:
            raise InputError("A study needs at least one run, and none was given.")
        for source in sources[1:]:
            _check_alike(sources[0], source)
        length = None if length is None else positive_number("length", length)
        vars(self).update(sources=sources, channel=channel, given_length=length)

    def __len__(self) -> int:
        return len(self.sources)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> "Study": ...
    def __getitem__(self, index: int | slice) -> "Run | Study":
        if isinstance(index, slice):
            return Study(self.sources[index], self.channel, self.given_length)
        return self.sources[index].read()

    def __iter__(self) -> Iterator[Run]:
        return (source.read() for source in self.sources)

    def __repr__(self) -> str:
        return f"Study({len(self)} runs, {self.sources[0].vertices} vertices, {self.parameter_names})"

    @property
    def length(self) -> float:
        """ℓ, which errors are divided by."""
        return self._length_and_origin()[0]

    @property
    def length_origin(self) -> str:
        return self._length_and_origin()[1]

    def _length_and_origin(self) -> tuple[float, str]:
        if self.given_length:
            return self.given_length, "as given"
        if self.channel:
            return self.channel.half_width, "the channel's half-width"
        radius = np.mean([source.rest_radius for source in self.sources])
        return positive_number("The mean rest radius", radius), "the mean rest radius"

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return tuple(self.sources[0].parameters)

    @property
    def samples(self) -> Array:
        """The parameters of every run, (J, P)."""
        names = self.parameter_names
        return locked(np.array([[source.parameters[name] for name in names] for source in self.sources]))

    def nearest(self, parameters: Mapping[str, float]) -> int:
        """The index of the run closest to `parameters`."""
        return nearest_sample(self.samples, np.array([parameters[name] for name in self.parameter_names]))

    def with_geometry(self, channel: Channel | None, length: float | None) -> "Study":
        """The same runs, with the channel and the length replaced where they are given."""
        return Study(self.sources, channel or self.channel, self.given_length if length is None else length)


def nearest_sample(samples: Array, point: Array) -> int:
    """Each parameter is scaled by its range."""
    ranges = np.ptp(samples, axis=0)
    return int(row_norms((samples - point) / np.where(ranges > 0, ranges, 1)).argmin())


def _source(run: Run | RunSource, number: int) -> RunSource:
    if isinstance(run, RunSource):
        return run
    if not isinstance(run, Run):
        raise InputError(f"Item {number} of the study is a {type(run).__name__}. Give Run objects.")
    return RunSource.holding(run, f"run {number}")


def _check_alike(first: RunSource, other: RunSource) -> None:
    way_out = "The runs of a study must share one mesh: leave this run out."
    if other.vertices != first.vertices:
        raise InputError(
            f"{other.name} has {other.vertices} vertices, but {first.name} has {first.vertices}. {way_out}"
        )
    if not np.array_equal(other.triangles, first.triangles):
        raise InputError(f"{other.name} has other triangles than {first.name}. {way_out}")
    if other.parameters.keys() != first.parameters.keys():
        raise InputError(
            f"{other.name} has the parameters {list(other.parameters)}, but {first.name} has "
            f"{list(first.parameters)}. Name the same parameters in every run, or leave this run out."
        )
