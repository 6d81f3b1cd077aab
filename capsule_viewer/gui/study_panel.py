"""The open study, and the parameters to show."""

from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import NumberField, Panel, choice, plain_label, row
from capsule_viewer.gui.importing.form import in_own_words
from capsule_viewer.gui.parameter_control import ParameterControl
from capsule_viewer.gui.parameter_plane import ParameterPlane
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.views.symbols import in_symbols, symbol

NAME_WIDTH = 80
MOST_NOTES = 6


class StudyPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._samples: list[Parameters] = []
        self.controls: dict[str, ParameterControl] = {}
        self.summary, self.notes = (
            plain_label("Nothing is open.", "muted", True),
            plain_label("", "notes", True),
        )
        self.notes.setToolTip("File > Import settings changes how the files are read")
        self.half_width = NumberField(
            "no channel", "The channel's half-width, which draws its walls and sets ℓ"
        )
        self.plane = ParameterPlane(workspace)
        self.up, self.across = choice({}, "Up the plane"), choice({}, "Across the plane")
        self.runs = choice({}, "Go to one of the solver's runs, where the error is known")
        self.runs.setPlaceholderText("None at these parameters")
        self._axes, self._caption = (
            row(self.up, plain_label("against"), self.across),
            plain_label("", "muted", True),
        )
        self._caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._sliders = QFormLayout(holder := QWidget())
        self._sliders.setContentsMargins(0, 0, 0, 0)
        self._sliders.setVerticalSpacing(3)
        for whole_row in (self.summary, self._caption, self._axes, self.plane, holder):
            self.form.addRow(whole_row)
        self.form.addRow("Run", self.runs)
        self.form.addRow("Half-width", self.half_width)
        self.form.addRow(self.notes)
        self._show_plane(0)
        self.setEnabled(False)
        self.half_width.entered.connect(self._set_channel)
        self.runs.activated.connect(lambda index: workspace.move_to(self._samples[index]))
        self.up.activated.connect(self._choose_plane)
        self.across.activated.connect(self._choose_plane)
        workspace.opened.connect(self._rebuild)
        workspace.moved.connect(self._follow)
        workspace.shown.connect(self._describe)
        workspace.failed.connect(self._describe)

    def _rebuild(self) -> None:
        study, model = self._workspace.study, self._workspace.model
        self.runs.clear()
        if study:
            self._samples = [source.parameters for source in study.sources]
            self.runs.addItems(
                [in_symbols(source.parameters) or Path(source.name).name for source in study.sources]
            )
        elif model:
            self._samples = [model.space.sample(index) for index in range(len(model.end_times))]
            self.runs.addItems([in_symbols(sample) for sample in self._samples])
        while self._sliders.rowCount():
            self._sliders.removeRow(0)
        values = {name: sorted({sample[name] for sample in self._samples}) for name in self._samples[0]}
        self.controls = {name: ParameterControl(name, sampled) for name, sampled in values.items()}
        for name, control in self.controls.items():
            control.changed.connect(partial(self._move, name))
            short = self.fontMetrics().elidedText(symbol(name), Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
            self._sliders.addRow(label := plain_label(short), control)
            label.setToolTip(f"<p>{escape(name)}</p>")
        varied = [name for name, sampled in values.items() if len(sampled) > 1]
        for index, box in enumerate((self.across, self.up)):
            box.clear()
            for name in varied:
                box.addItem(symbol(name), name)
            box.setCurrentIndex(index)
        self._show_plane(len(varied))
        self.setEnabled(True)
        self._follow()

    def _show_plane(self, varied: int) -> None:
        self.form.setRowVisible(self.plane, varied >= 2)
        self.form.setRowVisible(self._caption, varied == 2)
        self.form.setRowVisible(self._axes, varied > 2)
        if varied >= 2:
            self._choose_plane()

    def _choose_plane(self) -> None:
        self.plane.show_samples(self._samples, self.across.currentData(), self.up.currentData())
        self._caption.setText(f"{self.up.currentText()} against {self.across.currentText()}")

    def _describe(self) -> None:
        study, model, subject = self._workspace.study, self._workspace.model, self._workspace.subject
        if not (subject and (shown := study or model)):
            return
        runs = f"{len(self._samples)} run" + "s" * (len(self._samples) != 1)
        if study:
            counts = [len(source.times) for source in study.sources]
            snapshots = (
                f"{min(counts)} to " * (min(counts) < max(counts))
                + f"{max(counts)} snapshot"
                + "s" * (max(counts) > 1)
            )
            what = f"{runs}, {snapshots}, {study.sources[0].vertices} vertices"
        elif model:
            what = f"A model of {runs}, {model.vertices} vertices"
        self.summary.setText(f"{what}\nℓ = {shown.length:g}, {shown.length_origin}")
        self.half_width.set_value(shown.channel.half_width if shown.channel else None)
        self.half_width.setEnabled(bool(study) and not (shown.channel and shown.channel.wall))
        notes = [*(subject.fom.notes if subject.fom else ()), *getattr(study, "notes", ())]
        more = [f"And {len(notes) - MOST_NOTES} more: see `capsule-viewer info`."] * (len(notes) > MOST_NOTES)
        self.notes.setText("\n\n".join([*map(in_own_words, notes[:MOST_NOTES]), *more]))
        self.form.setRowVisible(self.notes, bool(notes))

    def _move(self, name: str, value: float) -> None:
        self._workspace.move_to({**self._workspace.parameters, name: value})

    def _follow(self) -> None:
        at = self._workspace.parameters
        for name, control in self.controls.items():
            control.set_value(at[name])
        self.runs.setCurrentIndex(next((n for n, each in enumerate(self._samples) if each.includes(at)), -1))

    def _set_channel(self) -> None:
        """The channel sets ℓ, so the study is opened and fitted again."""
        session, study, value = self._workspace.session(), self._workspace.study, self.half_width.value()
        known = study.channel if study else None
        try:
            channel = None if value is None else replace(known, half_width=value) if known else Channel(value)
        except InputError as error:
            self._workspace.failed.emit(str(error))
        else:
            self._workspace.open(replace(session, channel=channel, docks=""))
