"""The dialog itself. It looks at the files again after each correction, and then checks every snapshot."""

import os
from collections.abc import Callable
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QProgressBar,
    QPushButton,
    QTextBrowser,
    QWidget,
)

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.gui.controls import plain_label, quietly, row, scrolling
from capsule_viewer.gui.dialogs import file_to_save
from capsule_viewer.gui.importing.form import ChoicesForm, in_own_words
from capsule_viewer.gui.importing.run_table import RunTable
from capsule_viewer.gui.jobs import Worker
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.io.choices import Choices, save_choices
from capsule_viewer.io.description import summary_of
from capsule_viewer.io.finding.survey import Survey, Verdict
from capsule_viewer.io.loading import look_at
from capsule_viewer.views.style import THEMES

SIZE = QSize(1040, 700)
FORM_WIDTH = 310


class Preview(NamedTuple):
    """With a `problem`, the study cannot be opened."""

    survey: Survey
    summary: dict[str, str]
    notes: list[str]
    problem: str = ""


def previewed(survey: Survey) -> Preview:
    if not survey.kept:
        return Preview(survey, {}, [], "" if survey.faulty else "Tick one run at least.")
    try:
        study = replace(survey, runs=tuple(survey.kept)).study()
    except InputError as error:
        return Preview(survey, {}, survey.notes, str(error))
    return Preview(survey, summary_of(study), list(study.notes))


class ImportDialog(QDialog):
    chosen = Signal(str, Choices)

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace, self._path = workspace, Path()
        self._asked: Choices | None = None
        self._preview: Preview | None = None
        self._when_ready: Callable[[], None] | None = None
        self._verdicts: dict[str, Verdict] = {}
        self._checked_with = Choices()
        self.worker = Worker(self)
        workspace.workers.append(self.worker)
        self.form, self.runs, self.report = ChoicesForm(), RunTable(), QTextBrowser()
        self.add_parameter = QPushButton("Add a parameter…")
        self.stage, self.bar = plain_label("", "muted"), QProgressBar(textVisible=False)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton("Save the answers…", QDialogButtonBox.ButtonRole.ActionRole)
        self.save_button.setToolTip("As a small study file, which the command line reads too")
        self.open_button = buttons.addButton("Open", QDialogButtonBox.ButtonRole.ActionRole)
        self.open_button.setDefault(True)
        self.open_button.setObjectName("primary")
        self.open_button.setMinimumWidth(150)
        for button in (self.add_parameter, self.save_button, buttons.button(buttons.StandardButton.Cancel)):
            button.setAutoDefault(False)
            button.setIcon(QIcon())
        self._arrange(buttons)
        buttons.rejected.connect(self.reject)
        self.open_button.clicked.connect(lambda: self._once_ready(self._open))
        self.save_button.clicked.connect(lambda: self._once_ready(self._save))
        self.add_parameter.clicked.connect(self.runs.ask_for_parameter)
        for name in ("parameter_table", "files"):
            self.form.fields[name].textChanged.connect(self._forget_typing)
        self.form.changed.connect(self._look)
        self.runs.changed.connect(self._look)
        self.worker.failed.connect(self._refuse)
        self.worker.progressed.connect(self._progress)
        self.worker.busy_changed.connect(self._follow)
        self.finished.connect(self.worker.cancel)

    def ask(self, path: Path, choices: Choices) -> None:
        self._path, self._verdicts = path.absolute(), {}
        self.setWindowTitle(f"Open {self._path.name}")
        with quietly(self.form):
            self.form.set_choices(choices)
        self._forget_typing()
        self.runs.show_runs([])
        self.report.clear()
        self._start(replace(choices, skip_bad=False))
        self.runs.warning = QColor(THEMES[self._workspace.display.theme].warning)
        self.open()
        self.open_button.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field applies that field, and does not yet open."""
        typing = self.form.isAncestorOf(self.focusWidget()) or self.runs.hasFocus()
        if not (typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        self.resize(SIZE.boundedTo(self.screen().availableSize()))
        self.bar.setFixedSize(120, 8)
        self.report.setFrameShape(QFrame.Shape.NoFrame)
        self.report.viewport().setAutoFillBackground(False)
        (side := scrolling(self.form)).setFixedWidth(FORM_WIDTH)
        hint = plain_label("Double-click a parameter's value or name to change it.", "muted")
        (under := row(self.add_parameter, hint)).addStretch()
        under.setSpacing(10)
        (bottom := row(self.bar, self.stage)).addWidget(buttons, 1)
        bottom.setSpacing(10)
        grid = QGridLayout(self)
        grid.addWidget(self.runs, 0, 0)
        grid.addLayout(under, 1, 0)
        grid.addWidget(self.report, 2, 0)
        grid.addWidget(side, 0, 1, 3, 1)
        grid.addLayout(bottom, 3, 0, 1, 2)
        grid.setRowStretch(0, 3)
        grid.setRowStretch(2, 2)

    def _forget_typing(self) -> None:
        self.runs.typed = False

    def _look(self) -> None:
        try:
            choices = replace(self.form.choices(), parameters=self.runs.parameters())
        except InputError as error:
            self.worker.cancel()
            self._refuse(str(error))
            return
        if self._asked and choices.files == self._asked.files:  # else the runs may have other names
            choices = replace(choices, leave_out=sorted(self.runs.unticked))
        if choices != self._asked or not (self._preview or self.worker.busy):
            self._start(choices)

    def _start(self, choices: Choices) -> None:
        self._asked, self._preview = choices, None
        reading = replace(choices, leave_out=(), parameters={}, channel=None, length=None, wall=None)
        if reading != self._checked_with:
            self._checked_with, self._verdicts = reading, {}
        self._enable(True)
        path, verdicts = self._path, self._verdicts

        def look(progress: Progress) -> Preview:
            return previewed(look_at(path, choices, progress).judged(verdicts))

        self.worker.start(look, self._found)

    def _found(self, preview: Preview) -> None:
        survey, verdicts = preview.survey, self._verdicts
        self._show(preview)
        self.runs.typed |= bool(survey.choices.parameters)
        self.worker.start(lambda progress: previewed(survey.checked(progress, verdicts)), self._show)
        action, self._when_ready = self._when_ready, None
        if action and self.open_button.isEnabled():
            action()

    def _show(self, preview: Preview) -> None:
        self._preview, survey = preview, preview.survey
        self.runs.unticked = {run.key for run in survey.runs if run.left_out}
        self.runs.show_runs(survey.runs)
        kept, found = len(survey.kept), len(survey.runs)
        self.open_button.setText(
            f"Open {kept}{f' of {found}' * (kept < found)} runs" if found > 1 else "Open"
        )
        self._enable(bool(preview.summary))
        faults = [str(run.fault) for run in survey.runs if run.fault]
        self._write(preview.summary, [preview.problem, *dict.fromkeys(faults)], preview.notes)

    def _refuse(self, message: str) -> None:
        self._preview = self._when_ready = None
        self._enable(False)
        self._write({}, [message], [])

    def _write(self, summary: dict[str, str], faults: list[str], notes: list[str]) -> None:
        theme = THEMES[self._workspace.display.theme]
        folder = f"{self._path if self._path.is_dir() else self._path.parent}{os.sep}"
        lines = [
            *(("Problem", theme.warning, text) for text in faults if text),
            *((label, theme.muted, text) for label, text in summary.items()),
            *(("Note", theme.muted, text) for text in notes),
        ]
        cells = (
            f'<tr><td width="70" style="color: {colour}">{label}</td>'
            f"<td>{escape(in_own_words(text.replace(folder, '')))}</td></tr>"
            for label, colour, text in lines
        )
        self.report.setHtml(f'<table cellpadding="2">{"".join(cells)}</table>')

    def _enable(self, usable: bool) -> None:
        for button in (self.open_button, self.save_button):
            button.setEnabled(usable)

    def _once_ready(self, action: Callable[[], None]) -> None:
        if self._preview:
            action()
        else:
            self._when_ready = action

    def _answers(self) -> Choices:
        assert self._preview
        survey = self._preview.survey
        return replace(
            survey.choices, leave_out=[run.key for run in survey.runs if run.left_out or run.fault]
        )

    def _open(self) -> None:
        self.accept()
        self.chosen.emit(str(self._path), self._answers())

    def _save(self) -> None:
        suggestion = str(self._path.with_name(f"{self._path.name}.json"))
        if path := file_to_save(self, "Save the answers", "Study files (*.json)", suggestion):
            try:
                save_choices(self._path, self._answers(), path)
            except InputError as error:
                self._write({}, [str(error)], [])
            else:
                self.stage.setText(f"Saved {Path(path).name}")

    def _progress(self, stage: str, done: int, total: int) -> None:
        self.stage.setText(f"{stage}: {done} of {total}" if total > 1 else f"{stage}…")
        self.bar.setRange(0, total if total > 1 else 0)
        self.bar.setValue(done)

    def _follow(self, busy: bool) -> None:
        self.bar.setVisible(busy)
        if not busy:
            self.stage.setText(
                "Every snapshot was checked." if self._preview and self._preview.summary else ""
            )
