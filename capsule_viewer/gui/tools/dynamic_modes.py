"""The DMD of the run on show: when each mode is on, the spectrum, and the chosen mode on the membrane."""

from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox

from capsule_viewer.base.work import Progress
from capsule_viewer.gui.controls import NumberField, choice, plain_label, quietly
from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.run import Run
from capsule_viewer.modal.analysis import METHODS, Analysis, ModeSettings, analyse_run
from capsule_viewer.modal.prior import KERNELS
from capsule_viewer.modal.switching import MAX_RANK
from capsule_viewer.views.mode_plots import draw_spectrum, draw_timeline, mode_label, spectrum_points
from capsule_viewer.views.symbols import in_symbols

AUTOMATIC = "Automatic"
PAUSE = 0.15  # seconds without a change before the work starts


class DynamicModes(Tool):
    wanted_height = 280

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.analysis: Analysis | None = None
        self._analysed: tuple[Run, ModeSettings] | None = None
        self._animated: object = None
        self.timeline, self.spectrum = self.add_plot("mode-timeline", 2), self.add_plot("mode-spectrum")
        self._add_controls()
        for box in (self.source, self.method, self.kernel):
            self.follow(box.currentIndexChanged)
        self.follow(workspace.shown, self.rank.valueChanged, self.time_scale.entered)
        self.mode.currentIndexChanged.connect(self._show_choice)
        self.animate.toggled.connect(self._show_choice)
        self.timeline.clicked.connect(self._choose_row)
        self.spectrum.clicked.connect(self._choose_point)
        self.worker.busy_changed.connect(self._explain_stop)

    def _add_controls(self) -> None:
        self.source = choice({"Solver (FOM)": "fom", "Model (ROM)": "rom"}, "Its velocities are analysed")
        self.method = choice({title: name for name, title in METHODS.items()})
        self.rank = QSpinBox(maximum=MAX_RANK)
        self.rank.setSpecialValueText(AUTOMATIC)
        self.rank.setKeyboardTracking(False)
        self.rank.setToolTip("The number of modes. A conjugate pair counts as two")
        self.kernel = choice({AUTOMATIC: None} | {name: name for name in KERNELS}, "Of the switches' prior")
        self.time_scale = NumberField(AUTOMATIC)
        self.time_scale.setToolTip("About how long a switch stays as it is")
        self.mode = choice({}, "Or click a mode in either plot")
        self.animate = QCheckBox("Animate on the membrane")
        self.animate.setChecked(True)
        self.summary = plain_label(role="muted", wrap=True)
        rows = {"Run": self.source, "Method": self.method, "Rank": self.rank, "Kernel": self.kernel}
        for name, control in (rows | {"Time scale": self.time_scale, "Mode": self.mode}).items():
            self.form.addRow(name, control)
        self.form.addRow(self.animate)
        self.form.addRow(self.summary)

    def refresh(self) -> None:
        if not (subject := self.workspace.subject):
            return
        self.source.setEnabled(bool(subject.fom and subject.rom))
        run, method = getattr(subject, self.source.currentData()) or subject.run, self.method.currentData()
        for control in (self.kernel, self.time_scale):
            control.setEnabled(method == "switching")
        prior = (
            (self.kernel.currentData(), self.time_scale.value()) if method == "switching" else (None, None)
        )
        wanted = run, ModeSettings(method, self.rank.value() or None, *prior)
        if wanted == self._analysed:
            return
        self._analysed = wanted
        self._clear("Finding the modes…")

        def analyse(progress: Progress) -> Analysis:
            return analyse_run(*wanted, progress=progress)

        self.worker.start(analyse, partial(self._take, "FOM" if run is subject.fom else "ROM", run), PAUSE)

    def _take(self, kind: str, run: Run, analysis: Analysis) -> None:
        self.analysis = analysis
        place = f"{kind} at {in_symbols(run.parameters)}." if run.parameters else f"{kind}."
        self.summary.setText(
            " ".join([place, analysis.description, *analysis.notes]).replace(" %", "\N{NBSP}%")
        )
        with quietly(self.mode):
            self.mode.addItem("None")
            for row in range(len(analysis.result.distinct)):
                self.mode.addItem(mode_label(analysis, row), row)
        self._show_choice()

    def _clear(self, hint: str) -> None:
        self.analysis = None
        self.summary.clear()
        self.mode.clear()
        self.timeline.show_hint(hint)
        self.spectrum.show_hint("")

    def _explain_stop(self, busy: bool) -> None:
        if not busy and not self.analysis:
            self._analysed = None
            self._clear("No modes were found. Change a setting to try again.")

    def _show_choice(self) -> None:
        analysis, row = self.analysis, self.mode.currentData()
        if analysis:
            self.timeline.show_figure(partial(draw_timeline, analysis, row))
            self.spectrum.show_figure(partial(draw_spectrum, analysis, row))
        self._animate()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._animate()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.window().isVisible():  # another tab was chosen, whose colours the mode would hide
            self._animate()

    def _animate(self) -> None:
        analysis, row = self.analysis, self.mode.currentData()
        if analysis and row is not None and self.animate.isChecked() and self.isVisible():
            self.workspace.animate(analysis.shape(analysis.result.distinct[row]), mode_label(analysis, row))
            self._animated = self.workspace.display.mode
        elif self._animated and self.workspace.display.mode is self._animated:
            self.workspace.animate(None)

    def _choose_row(self, axes: int, time: float, row: float) -> None:
        self.mode.setCurrentIndex(int(np.clip(round(row) + 1, 1, self.mode.count() - 1)))

    def _choose_point(self, axes: int, frequency: float, growth: float) -> None:
        if self.analysis:
            to_pixels = self.spectrum.frames[axes].from_data.transform
            offsets = to_pixels(spectrum_points(self.analysis)) - to_pixels((frequency, growth))
            self.mode.setCurrentIndex(int(np.hypot(*offsets.T).argmin()) + 1)
