"""A run, with what ParaView needs to show it and filters need to work on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from capsule_viewer.io.labels import labels_for
from capsule_viewer.membrane.fields import FIELDS, fields_at
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.surface import to_surface
from capsule_viewer.paraview.algorithm import frame_at
from capsule_viewer.paraview.datasets import add_arrays


@dataclass(frozen=True, eq=False)
class Recording:
    """`study` holds the run, its channel and its length ℓ, and may hold other runs."""

    run: Run
    study: Study

    @property
    def alone(self) -> Study:
        """A study of just this run."""
        study = self.study
        return Study([self.run], study.channel, study.length, length_origin=study.length_origin)

    def surface(self, time: float, solver_arrays: bool = True) -> Any:
        """The nearest snapshot. Its field data are those of a saved series."""
        vertices, triangles = self.run.mesh_at(frame_at(self.run.times, time))
        surface = to_surface(vertices, triangles)
        add_arrays(surface.GetFieldData(), labels_for(self.run, self.study.channel, self.study.given_length))
        if solver_arrays:
            for name, values in self._solver_arrays[frame_at(self.run.times, time)].items():
                holder = surface.GetPointData() if len(values) == len(vertices) else surface.GetCellData()
                add_arrays(holder, {name: values})
        return surface

    def add_fields(self, surface: Any, time: float, names: Iterable[str], material: Material) -> None:
        """Those of the membrane's fields that the run has."""
        for name, values in fields_at(self.run, names, frame_at(self.run.times, time), material).items():
            holder = surface.GetPointData() if FIELDS[name].on == "vertices" else surface.GetCellData()
            add_arrays(holder, {name: values})

    @cached_property
    def _solver_arrays(self) -> list[dict[str, Any]]:
        """For each snapshot."""
        return [
            {name: values[frame] for name, values in arrays.items()}
            for segment in self.run.segments
            for arrays in [dict(segment.fields)]
            for frame in range(len(segment.times))
        ]
