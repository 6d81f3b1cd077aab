"""Runs of one mesh at several parameters, each read only when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import overload

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, locked, row_norms
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run, mean_radius

GIVEN = "as given"


@dataclass(frozen=True, eq=False)
class RunSource:
    """What is known of a run without reading its snapshots, and how to read them.

    The mesh is that of the first snapshot. `read` can be pickled, so another process can call it.
    """

    name: str
    parameters: Parameters
    times: Array
    triangles: Indices
    vertices: int
    rest_radius: float
    read: Callable[[], Run]
    read_few: Callable[[], list[Array]] | None = None  # for `glance`, where reading every snapshot is slow

    def glance(self) -> list[Array]:
        """The vertices of the first, the middle and the last snapshot."""
        if self.read_few:
            return self.read_few()
        run = self.read()
        return [run.mesh_at(frame)[0] for frame in (0, len(run.times) // 2, -1)]

    @classmethod
    def holding(cls, run: Run, name: str) -> "RunSource":
        rest, triangles = run.mesh_at(0)
        return cls(
            name, run.parameters, run.times, triangles, len(rest), mean_radius(rest), partial(_same, run)
        )

    @property
    def span(self) -> str:
        return f"{self.times[0]:g} to {self.times[-1]:g}" if len(self.times) > 1 else f"{self.times[0]:g}"


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Study:
    """A sequence of runs on one mesh. `sources` describes them without reading them.

    `notes` says what was found odd in the files, or was changed on reading them.
    """

    sources: tuple[RunSource, ...]
    channel: Channel | None
    given_length: float | None
    notes: tuple[str, ...]
    _given_origin: str

    def __init__(
        self,
        runs: Iterable[Run | RunSource],
        channel: Channel | None = None,
        length: float | None = None,
        notes: Iterable[str] = (),
        length_origin: str = GIVEN,
    ) -> None:
        if not isinstance(runs, Iterable):
            raise InputError(f"runs is a {type(runs).__name__}. Give a list: Study([run, ...]).")
        if not isinstance(channel, Channel | None):
            raise InputError(f"channel is {channel!r}. Give Channel(half_width=...).")
        sources = tuple(_source(run, number) for number, run in enumerate(runs))
        if not sources:
            raise InputError("A study needs at least one run, and none was given.")
        for source in sources[1:]:
            if fault := mismatch(sources[0], source):
                raise InputError(f"{fault} Leave this run out.")
        length = None if length is None else positive_number("length", length)
        vars(self).update(sources=sources, channel=channel, given_length=length)
        vars(self).update(notes=tuple(notes), _given_origin=length_origin)

    def __len__(self) -> int:
        return len(self.sources)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> "Study": ...
    def __getitem__(self, index: int | slice) -> "Run | Study":
        if isinstance(index, slice):
            return Study(self.sources[index], self.channel, self.given_length, self.notes, self._given_origin)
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
            return self.given_length, self._given_origin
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
        kept = self.given_length if self._given_origin == GIVEN or not channel else None
        given = (kept, self._given_origin) if length is None else (length, GIVEN)
        return Study(self.sources, channel or self.channel, given[0], self.notes, given[1])

    def with_notes(self, *notes: str) -> "Study":
        return Study(self.sources, self.channel, self.given_length, self.notes + notes, self._given_origin)


def nearest_sample(samples: Array, point: Array) -> int:
    """Each parameter is scaled by its range."""
    ranges = np.ptp(samples, axis=0)
    return int(row_norms((samples - point) / np.where(ranges > 0, ranges, 1)).argmin())


def _same(run: Run) -> Run:
    return run


def _source(run: Run | RunSource, number: int) -> RunSource:
    if isinstance(run, RunSource):
        return run
    if not isinstance(run, Run):
        raise InputError(f"Item {number} of the study is a {type(run).__name__}. Give Run objects.")
    return RunSource.holding(run, f"run {number}")


def mismatch(first: RunSource, other: RunSource) -> str:
    """Why `other` cannot be in one study with `first`; empty if it can."""
    rule = "The runs of a study must share one mesh."
    if other.vertices != first.vertices:
        return f"{other.name} has {other.vertices} vertices, but {first.name} has {first.vertices}. {rule}"
    if not np.array_equal(other.triangles, first.triangles):
        return f"{other.name} has other triangles than {first.name}. {rule}"
    if other.parameters.keys() != first.parameters.keys():
        return (
            f"{other.name} has the parameters {list(other.parameters)}, but {first.name} has "
            f"{list(first.parameters)}. Every run must name the same parameters."
        )
    return ""
