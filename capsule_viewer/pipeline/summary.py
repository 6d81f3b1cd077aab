"""What a model remembers of its study, apart from the snapshots."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, lock_fields
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.common_grid import common_times
from capsule_viewer.pipeline.space import ParameterSpace


@dataclass(frozen=True, eq=False, repr=False)
class StudySummary:
    """`times` is the grid that the runs share, whatever their own `start_times` and `end_times`."""

    space: ParameterSpace
    triangles: Indices
    times: Array
    start_times: Array
    end_times: Array
    length: float
    length_origin: str
    channel: Channel | None
    notes: tuple[str, ...]

    def __post_init__(self) -> None:
        lock_fields(self)


def summarised(study: Study) -> StudySummary:
    sources = study.sources
    space = ParameterSpace.spanned_by(study.parameter_names, study.samples, [each.name for each in sources])
    times, notes = common_times(study)
    starts, ends = np.array([source.times[[0, -1]] for source in sources]).T
    return StudySummary(
        space,
        sources[0].triangles,
        times,
        starts,
        ends,
        study.length,
        study.length_origin,
        study.channel,
        notes,
    )
