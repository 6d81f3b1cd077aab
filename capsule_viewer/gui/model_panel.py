"""The choices of a fit, and what came of it. Each change is shown at once."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import (
    NumberField,
    Panel,
    check_box,
    choice,
    plain_label,
    quietly,
    row,
    select,
    whole_number,
)
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.pipeline.settings import DYNAMICS, Settings

RANK_TIPS = ("K: spatial modes", "L: parameter modes", "M: time modes")
KEPT = "kept"
MOST = 9999


class ModelPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._settings = workspace, Settings()
        meanings = {f"{name}: {meaning}": name for name, meaning in DYNAMICS.items()}
        self.dynamics = choice(meanings, "How the model steps through time")
        self.ranks = [whole_number(1, MOST, tip) for tip in RANK_TIPS]
        self.automatic = check_box(
            "Automatic ranks", "The lowest ranks that keep the error within the tolerance"
        )
        self.centres = whole_number(0, MOST, "The number of kernel centres", "automatic")
        self.sigma = NumberField("automatic", "The kernel's width, as a multiple of the largest ‖a‖")
        self.rival = choice({"Nothing": None, "This model, kept as it is": KEPT, **meanings})
        self.rival.setToolTip(
            "A second model. To compare two ranks, keep this model and then change its rank"
        )
        self.fit_button = QPushButton("Fit")
        self.summary = plain_label("", "muted", wrap=True)
        self.form.addRow("Dynamics", self.dynamics)
        self.form.addRow("Ranks", row(*self.ranks))
        self.form.addRow("", self.automatic)
        self.form.addRow("Centres", self.centres)
        self.form.addRow("Width σ", self.sigma)
        self.form.addRow("Compare", self.rival)
        self.form.addRow(self.summary)
        self.form.addRow(self.fit_button)
        for box in self.ranks:
            box.valueChanged.connect(lambda: self._set_ranks(automatic=False))
        self.automatic.clicked.connect(self._set_ranks)
        self.dynamics.activated.connect(lambda: self._change(dynamics=self.dynamics.currentData()))
        self.centres.valueChanged.connect(lambda count: self._change(centres=count or Settings.centres))
        self.sigma.entered.connect(lambda: self._change(sigma=self.sigma.value()))
        self.rival.activated.connect(self._compare)
        self.fit_button.clicked.connect(lambda: self._change())
        workspace.opened.connect(self._describe)
        workspace.fitter.busy_changed.connect(self._describe)
        self._describe()

    def _change(self, **choices: Any) -> None:
        """Changes add up while the one before is still being fitted."""
        try:
            self._settings = self._settings.changed(**choices)
        except InputError as error:
            self._workspace.failed.emit(str(error))
            self._describe()
        else:
            self._workspace.fit(self._settings)

    def _set_ranks(self, automatic: bool) -> None:
        self._change(
            ranks=None if automatic else [box.value() for box in self.ranks], ric=None, tolerance=None
        )

    def _compare(self) -> None:
        chosen, settings = self.rival.currentData(), self._settings
        self._workspace.compare_with(
            chosen and (settings if chosen == KEPT else settings.changed(dynamics=chosen))
        )

    def _describe(self) -> None:
        workspace, model, rival = self._workspace, self._workspace.model, self._workspace.models.rival
        self.setEnabled(bool(workspace.study or model))
        self.form.setRowVisible(self.fit_button, not (model or workspace.fitter.busy))
        for widget in (*self.ranks, self.automatic, self.rival):
            widget.setEnabled(bool(model))
        if model and workspace.fitter.busy:
            return
        if not (workspace.fitter.busy and self.sender() is workspace.fitter):
            self._settings = model.settings if model else workspace.origin.settings or Settings()
        settings = self._settings
        select(self.dynamics, settings.dynamics)
        self.automatic.setChecked(settings.ranks is None)
        self.sigma.set_value(settings.sigma)
        with quietly(self.centres, *self.ranks):
            self.centres.setValue(settings.centres or 0)
            for box, rank in zip(self.ranks, model.ranks if model else (0, 0, 0), strict=True):
                box.setSpecialValueText("" if model else "–")
                box.setValue(rank)
        for widget in (self.centres, self.sigma):
            self.form.setRowVisible(widget, settings.dynamics in ("kernel", "koopman"))
        same = rival and rival.settings.dynamics == settings.dynamics
        select(self.rival, KEPT if same else rival.settings.dynamics if rival else None)
        if model:
            bound = f"ε ≤ {100 * model.errors.max():.2g} % of ℓ on every fitted run"
            self.summary.setText("\n".join([bound, *model.notes]))
        else:
            self.summary.setText("Fitting…" if workspace.fitter.busy else "There is no model yet.")
