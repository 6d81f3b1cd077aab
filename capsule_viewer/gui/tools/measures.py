"""A measure against time for FOM and ROM, and its map over the parameters."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.gui.controls import choice, plain_label
from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.tools._material import MaterialControls
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.measures import MEASURES, Measures, measure
from capsule_viewer.membrane.run import Run
from capsule_viewer.pipeline.maps import measure_map
from capsule_viewer.pipeline.parameter_map import ParameterMap
from capsule_viewer.pipeline.probing import varied_names
from capsule_viewer.views.measure_plot import draw_map, draw_measure
from capsule_viewer.views.symbols import in_symbols

PAUSE = 0.1  # seconds, so that dragging a parameter is not slowed


class MeasuresTool(Tool):
    wanted_height = 240

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.runs: dict[str, Measures] = {}
        self.map: ParameterMap | None = None
        self._known: dict[tuple[Run, Material], Measures] = {}
        self._mapped_for: object = None
        self._mapper = workspace.add_worker(cancellable=True)
        self.plot, self.map_plot = self.add_plot("measure", 4), self.add_plot("measure-map", 3)
        self.measure = choice({each.label: name for name, each in MEASURES.items()})
        self.measure.setCurrentIndex(self.measure.findData("peak_tension"))
        self.mapped, self.summary = QCheckBox("Map over the parameters"), plain_label(role="muted", wrap=True)
        self.form.addRow("Measure", self.measure)
        self.form.addRow(self.mapped)
        self.material = MaterialControls(workspace, self.form, self)
        self.form.addRow(self.summary)
        self.worker.failed.connect(self.plot.show_hint)
        self.map_plot.clicked.connect(self._move)
        self.follow(
            workspace.shown, workspace.display_changed, self.measure.currentIndexChanged, self.mapped.toggled
        )

    def refresh(self) -> None:
        self._refresh_map()
        if not (subject := self.workspace.subject):
            return
        material, known = self.workspace.display.material, self._known
        fom = (
            "FOM"
            if subject.matched or not (subject.rom and subject.fom)
            else f"FOM at {in_symbols(subject.fom.parameters)}"
        )
        runs = {label: run for label, run in ((fom, subject.fom), ("ROM", subject.rom)) if run}

        def work(_: Progress) -> dict[tuple[Run, Material], Measures]:
            return {
                (run, material): known.get((run, material))
                or measure(run, channel=subject.channel, **vars(material))
                for run in runs.values()
            }

        def take(found: dict[tuple[Run, Material], Measures]) -> None:
            self._known, self.runs = found, {label: found[run, material] for label, run in runs.items()}
            self._show()

        self.worker.start(work, take, PAUSE)

    def _show(self) -> None:
        name, last = self.measure.currentData(), list(self.runs.values())[-1]
        if any(name in measures for measures in self.runs.values()):
            self.plot.show_figure(partial(draw_measure, name, self.runs))
        else:
            lines = (
                f"{label}: {each.absent.get(name) or format(each.overall[name], '.4g')}"
                for label, each in self.runs.items()
            )
            self.plot.show_hint("\n".join([MEASURES[name].label, *lines]))
        self.summary.setText(
            "\n".join(f"{MEASURES[key].label}: {value:.4g}" for key, value in last.overall.items())
        )
        self.plot.setToolTip(last.assumptions)

    def _refresh_map(self) -> None:
        """The map is made again only when it would differ, and not as its own parameters move."""
        model, material, name = (
            self.workspace.model,
            self.workspace.display.material,
            self.measure.currentData(),
        )
        self.map_plot.setVisible(self.mapped.isChecked())
        if not (model and self.mapped.isChecked()):
            self._mapper.cancel()
            self.map = self._mapped_for = None
            self.map_plot.show_hint("The map appears here once a model is fitted.")
            return
        at = {key: self.workspace.parameters[key] for key in varied_names(model)[2:]}

        def work(progress: Progress) -> ParameterMap | str:
            try:
                return measure_map(model, name, at=at, progress=progress, **vars(material))
            except InputError as error:
                return str(error)

        if self._mapped_for != (model, material, name, at) or not (self.map or self._mapper.busy):
            self.map, self._mapped_for = None, (model, material, name, at)
            self.map_plot.show_hint("")
            self._mapper.start(work, self._take_map)
        elif self.map:
            self._take_map(self.map)

    def _take_map(self, found: ParameterMap | str) -> None:
        if isinstance(found, str):
            self.map_plot.show_hint(found)
        else:
            self.map = found
            self.map_plot.show_figure(partial(draw_map, found, marked=self.workspace.parameters))

    def _move(self, axes: int, *point: float) -> None:
        if self.map and axes == 0:
            self.workspace.move_to(self.workspace.parameters | dict(zip(self.map.names, point, strict=False)))
