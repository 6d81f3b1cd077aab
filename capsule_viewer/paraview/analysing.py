"""The filters that measure a run, and that find its dynamic modes."""

from typing import TYPE_CHECKING, Any

from capsule_viewer.membrane.measures import Measures, measure
from capsule_viewer.paraview.algorithm import frame_at
from capsule_viewer.paraview.datasets import TIME, add_arrays, add_notes, to_table
from capsule_viewer.paraview.filter import Filter
from capsule_viewer.paraview.run_algorithm import FieldAlgorithm

if TYPE_CHECKING:
    from capsule_viewer.modal.analysis import Analysis

AUTOMATIC = "automatic"
# Named here because capsule_viewer.modal needs scipy, and the plugin must load without it.
METHODS = ("switching", "probabilistic", "exact", "tls")
KERNELS = (AUTOMATIC, "exponential", "matern32")


class Measuring(Filter, FieldAlgorithm):
    def outputs(self, time: float) -> tuple[Any, Any]:
        def measured() -> Measures:
            self.progress("Measuring", 0, 0)
            return measure(recording.run, **vars(material), channel=recording.study.channel, **flow)

        recording, material = self.recording(), self.material()
        flow = self.given(plane="Plane")
        if "FlowSpeed" in self.values:
            flow["flow_speed"] = self.values["FlowSpeed"]
        measures = self.remembered("measures", (recording, material, flow), measured)
        surface, frame = self.surface_with_fields(recording, time), frame_at(measures.times, time)
        add_arrays(
            surface.GetFieldData(),
            {name: measures.at(name, frame) for name in (*measures, *measures.overall)},
        )
        table = to_table({TIME: measures.times, **measures})
        add_arrays(table.GetFieldData(), measures.overall)
        for output in (surface, table):
            add_notes(output, measures.notes)
        return surface, table


class DynamicModes(Filter):
    """Modes are numbered as the command line does, with a conjugate pair as one."""

    def outputs(self, time: float) -> tuple[Any, Any]:
        def analysed() -> "Analysis":
            from capsule_viewer.modal.analysis import ModeSettings, analyse_run

            return analyse_run(recording.run, ModeSettings(**chosen), progress=self.progress)

        recording = self.moving_recording()
        chosen = self.given(method="Method", rank="Rank", kernel="Kernel", time_scale="TimeScale")
        chosen = {name: value for name, value in chosen.items() if value != AUTOMATIC}
        if chosen.get("method", "switching") != "switching":  # the panel then hides the switches' prior
            chosen = {name: chosen[name] for name in chosen.keys() & {"method", "rank"}}
        analysis = self.remembered("analysis", (recording, chosen), analysed)
        result, surface, columns = analysis.result, recording.surface(time), {TIME: analysis.times}
        for number, mode in enumerate(result.distinct, 1):
            shape, name = analysis.shape(mode), f"mode_{number:02d}"
            add_arrays(surface.GetPointData(), {f"{name}_real": shape.real, f"{name}_imaginary": shape.imag})
            columns[f"activation_{number:02d}"] = analysis.activation[:, mode]
        table = to_table(columns)
        spectrum = {
            "frequency": result.frequencies,
            "growth_rate": result.growth_rates,
            "strength": result.strengths,
        }
        for output in (surface, table):
            add_arrays(
                output.GetFieldData(), {name: each[result.distinct] for name, each in spectrum.items()}
            )
            add_notes(output, (analysis.description, *analysis.notes))
        self.warn(*analysis.notes)
        return surface, table
