"""The filter that measures the shape error between two inputs."""

from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.distance import same_mesh
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.surface import distance_to_surface
from capsule_viewer.membrane.timing import slack
from capsule_viewer.paraview.algorithm import frame_at
from capsule_viewer.paraview.datasets import TIME, add_arrays, add_notes, to_table
from capsule_viewer.paraview.filter import Filter
from capsule_viewer.paraview.predicting import Predicting
from capsule_viewer.paraview.recording import Recording
from capsule_viewer.pipeline.comparison import Comparison, compare

ERRORS = ("error", "aligned_error", "centroid_error")


class ShapeError(Filter):
    """The surface is the first input's, at the nearest time that both inputs have. Either may stand still."""

    inputs = 2

    def times(self) -> Array:
        return next(
            (times for times in (self.input_times(0), self.input_times(1)) if times.size), np.empty(0)
        )

    def outputs(self, time: float) -> tuple[Any, Any]:
        def compared() -> Comparison:
            studies = [self.placed(each.study) for each in pair]
            scale = next((each for each in studies[::-1] if each.channel or each.given_length), studies[1])
            return compare(lasting(0), lasting(1), scale.length, progress=self.progress)

        def lasting(port: int) -> Run:
            run, times = pair[port].run, pair[1 - port].run.times
            if self.input_times(port).size:
                return run
            return Run(run.positions.repeat(len(times), axis=0), run.triangles, times)

        pair = self._recording(0), self._recording(1)
        comparison = self.remembered("comparison", (pair, self.values.get("Length")), compared)
        frame = frame_at(comparison.times, time)
        surface = pair[0].surface(comparison.times[frame])
        add_arrays(surface.GetPointData(), _pointwise(comparison, frame))
        errors = {name: getattr(comparison, name) for name in ERRORS}
        table = to_table({TIME: comparison.times, **errors})
        add_arrays(surface.GetFieldData(), {name: values[frame] for name, values in errors.items()})
        for output in (surface, table):
            add_arrays(output.GetFieldData(), {"length": comparison.length})
            add_notes(output, comparison.notes)
        self.warn(*comparison.notes)
        return surface, table

    def _recording(self, port: int) -> Recording:
        """A model is asked for the solver's own times, as far as its own reach."""
        model, other = self.own_producer(port), self.own_producer(1 - port)
        if isinstance(model, Predicting) and not (port == 0 and isinstance(other, Predicting)):
            own, wanted = model.times(), self.input_times(1 - port)
            if own.size:
                wanted = wanted[(wanted >= own[0] - slack(own)) & (wanted <= own[-1] + slack(own))]
            if own.size and wanted.size and not np.array_equal(own, wanted):
                key = model.model(), model.parameters(), wanted.tobytes()
                return self.remembered(f"model {port}", key, lambda: model.predicted("compared", wanted))
        return self.input_recording(port)


def _pointwise(comparison: Comparison, frame: int) -> dict[str, Array]:
    """`distance` is what ε averages, in the mesh's units."""
    from scipy.spatial import KDTree

    one, other = comparison.fom.positions[frame], comparison.rom.positions[frame]
    if same_mesh(comparison.fom, comparison.rom):
        return {"distance": KDTree(other).query(one)[0], "vertex_error": comparison.vertex_errors[frame]}
    length = comparison.length  # VTK's tolerances are absolute
    return {"distance": length * distance_to_surface(one / length, other / length, comparison.rom.triangles)}
