"""The open study, and the parameters to show."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import NumberField, ParameterControl, Section, plain_label
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters


class StudyPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Study")
        self._workspace = workspace
        self.summary = plain_label("Nothing is open.", "muted", wrap=True)
        self.half_width = NumberField("no channel")
        self.half_width.setToolTip("Draws a square channel along x, and sets ℓ")
        self.half_width.setEnabled(False)
        self.form.addRow(self.summary)
        self.form.addRow("Channel half-width", self.half_width)
        self.half_width.entered.connect(self._set_channel)
        workspace.opened.connect(self._describe)

    def _describe(self) -> None:
        study, model = self._workspace.study, self._workspace.model
        if study:
            counts = [len(source.times) for source in study.sources]
            snapshots = f"{min(counts)} to " * (min(counts) < max(counts)) + f"{max(counts)} snapshots"
            what = f"{_runs(len(study))} of {snapshots}, {study.sources[0].vertices} vertices"
        elif model:
            what = f"A model of {_runs(len(model.end_times))}, {model.vertices} vertices"
        if shown := study or model:
            self.summary.setText(f"{what}\nℓ = {shown.length:g}, {shown.length_origin}")
            self.half_width.set_value(shown.channel.half_width if shown.channel else None)
            self.half_width.setEnabled(bool(study))

    def _set_channel(self) -> None:
        try:
            value = self.half_width.value()
            self._workspace.set_channel(None if value is None else Channel(value))
        except InputError as error:
            self._workspace.failed.emit(str(error))
            self._describe()


class ParameterPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Parameters")
        self._workspace = workspace
        self._samples: list[Parameters] = []
        self.controls: dict[str, ParameterControl] = {}
        self.runs = QComboBox()
        self.runs.setPlaceholderText("None at these parameters")
        self.runs.setToolTip("Go to one of the solver's runs, where the error is known")
        self.runs.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._holder = QVBoxLayout(holder := QWidget())
        self._holder.setContentsMargins(0, 0, 0, 0)
        self.form.addRow(holder)
        self.form.addRow("Run", self.runs)
        self.runs.activated.connect(lambda index: workspace.move_to(self._samples[index]))
        workspace.opened.connect(self._rebuild)
        workspace.moved.connect(self._follow)

    def _rebuild(self) -> None:
        study, model = self._workspace.study, self._workspace.model
        if study:
            self._samples = [source.parameters for source in study.sources]
            labels = [source.parameters.label or Path(source.name).name for source in study.sources]
        elif model:
            self._samples = [model.space.sample(index) for index in range(len(model.end_times))]
            labels = [sample.label for sample in self._samples]
        self.runs.clear()
        self.runs.addItems(labels)
        for control in self.controls.values():
            control.hide()
            control.deleteLater()
        self.controls = {
            name: ParameterControl(name, np.unique([sample[name] for sample in self._samples]).tolist())
            for name in self._samples[0]
        }
        for name, control in self.controls.items():
            control.changed.connect(partial(self._move, name))
            self._holder.addWidget(control)
        self.setVisible(bool(self.controls))
        self._follow()

    def _move(self, name: str, value: float) -> None:
        self._workspace.move_to({**self._workspace.parameters, name: value})

    def _follow(self) -> None:
        at = self._workspace.parameters
        for name, control in self.controls.items():
            control.set_value(at[name])
        self.runs.setCurrentIndex(
            next((n for n, sample in enumerate(self._samples) if sample.includes(at)), -1)
        )


def _runs(count: int) -> str:
    return f"{count} run" + "s" * (count != 1)
