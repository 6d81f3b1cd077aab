"""The choices of a fit, and what came of it. Each change is shown at once."""

from typing import Any

from PySide6.QtWidgets import QPushButton

from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.kernels import CENTRE_CHOICES, KERNELS
from capsule_viewer.dynamics.named import CENTRES, MOST_CENTRES, STEPPED
from capsule_viewer.gui.controls import (
    NumberField,
    Panel,
    choice,
    plain_label,
    quietly,
    row,
    select,
    whole_number,
)
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, DYNAMICS, Settings
from capsule_viewer.views.ticks import numeral

RANK_TIPS = ("K: spatial modes", "L: parameter modes", "M: time modes")
RULES = {"Tolerance": "tolerance", "RIC": "ric", "As given": "ranks"}
RULE_TIP = "Tolerance: the largest vertex error, over ℓ. RIC: the share of information kept, such as 0.9999"
FIRST_RIC = 0.999999  # offered when that rule is chosen
KEPT = "kept"
MOST = 9999


class ModelPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        meanings = {f"{name}: {meaning}": name for name, meaning in DYNAMICS.items()}
        self.summary, self.fit_button = plain_label("", "muted", wrap=True), QPushButton("Fit")
        self.dynamics = choice(meanings, "How the model steps through time")
        self.rival = choice(
            {"Nothing": None, "This model, kept as it is": KEPT, **meanings},
            "A second model. To compare two ranks, keep this model and then change its rank",
        )
        self.ranks = [whole_number(1, MOST, tip) for tip in RANK_TIPS]
        self.rule, self.threshold = choice(RULES, RULE_TIP), NumberField(tip=RULE_TIP)
        self.clusters = whole_number(1, MOST, "Groups of runs, each with its own HOSVD")
        self.kernel = choice({name: name for name in KERNELS}, "For koopman and kernel dynamics")
        self.centres = whole_number(0, MOST_CENTRES, "The number of kernel centres", "automatic")
        self.centre_choice = choice({name: name for name in CENTRE_CHOICES}, "How the centres are placed")
        self.sigma = NumberField("auto", "The kernel's width, over the largest ‖a‖")
        self.tikhonov = NumberField("auto", "The regularising weight, over the largest ‖a‖")
        self.form.addRow(self.summary)
        self.form.addRow(self.fit_button)
        self.form.addRow("Dynamics", self.dynamics)
        self.form.addRow("Compare", self.rival)
        self.form.addRow("Ranks", row(*self.ranks))
        self.form.addRow("Rank rule", row(self.rule, self.threshold))
        self.form.addRow("Clusters", self.clusters)
        self.form.addRow("Kernel", self.kernel)
        self.form.addRow("Centres", row(self.centres, self.centre_choice))
        self.form.addRow("Width σ", row(self.sigma, plain_label(" Tikhonov"), self.tikhonov))
        self._connect()
        workspace.opened.connect(self._describe)
        workspace.fit_started.connect(self._describe)
        workspace.fitter.busy_changed.connect(self._describe)
        self._describe()

    def _connect(self) -> None:
        for name in ("dynamics", "kernel", "centre_choice"):
            box = getattr(self, name)
            box.activated.connect(lambda _, name=name, box=box: self._change(**{name: box.currentData()}))
        for box in self.ranks:
            box.valueChanged.connect(lambda: self._set_rule("ranks"))
        self.rule.activated.connect(lambda: self._set_rule(self.rule.currentData()))
        self.threshold.entered.connect(
            lambda: self._change(**{self.rule.currentData(): self.threshold.value()})
        )
        self.clusters.valueChanged.connect(lambda count: self._change(clusters=count))
        self.centres.valueChanged.connect(lambda count: self._change(centres=count or None))
        self.sigma.entered.connect(lambda: self._change(sigma=self.sigma.value()))
        self.tikhonov.entered.connect(lambda: self._change(tikhonov=self.tikhonov.value()))
        self.rival.activated.connect(self._compare)
        self.fit_button.clicked.connect(lambda: self._change())

    def _change(self, **choices: Any) -> None:
        """A rival that differs only in its dynamics stays so."""
        before, rival = self._workspace.settings
        try:
            settings = before.changed(**choices)
        except InputError as error:
            self._workspace.failed.emit(str(error))
            self._describe()
            return
        if rival and _differs_in_dynamics_alone(before, rival):
            rival = settings.changed(dynamics=rival.dynamics)
        self._workspace.fit(settings, rival)

    def _set_rule(self, rule: str) -> None:
        first = {"ranks": [box.value() for box in self.ranks], "ric": FIRST_RIC, "tolerance": None}
        self._change(**{rule: first[rule]})

    def _compare(self) -> None:
        chosen, settings = self.rival.currentData(), self._workspace.settings.shown
        rival = settings if chosen == KEPT else settings.changed(dynamics=chosen) if chosen else None
        self._workspace.fit(settings, rival)

    def _describe(self) -> None:
        workspace, model, fitting = self._workspace, self._workspace.model, self._workspace.fitter.busy
        settings, rival = workspace.settings
        self.setEnabled(bool(workspace.study or model) and not workspace.opening)
        self.form.setRowVisible(self.fit_button, bool(workspace.study) and not (model or fitting))
        self._show_settings(settings)
        same_but_dynamics = rival and _differs_in_dynamics_alone(settings, rival)
        select(self.rival, rival and (rival.dynamics if same_but_dynamics else KEPT))
        for widget in (*self.ranks, self.rule, self.rival):
            widget.setEnabled(bool(model))
        used = {each.dynamics for each in (settings, rival) if each}
        for widget in (self.kernel, self.centres, self.centre_choice, self.sigma):
            widget.setEnabled(not used.isdisjoint(CENTRES))
        self.tikhonov.setEnabled(not used.isdisjoint(STEPPED))
        if model and not fitting:
            bound = f"ε ≤ {numeral(100 * model.errors.max(), 2)} % of ℓ on every fitted run"
            self.summary.setText("\n".join([bound, *model.notes]))
        else:
            self.summary.setText(
                "Fitting…"
                if fitting and not workspace.opening
                else workspace.unfit or "There is no model yet."
            )

    def _show_settings(self, settings: Settings) -> None:
        model = self._workspace.model
        ranks = settings.ranks if self._workspace.fitter.busy else None
        for name in ("dynamics", "kernel", "centre_choice"):
            select(getattr(self, name), getattr(settings, name))
        select(self.rule, "ranks" if settings.ranks else "ric" if settings.ric else "tolerance")
        self.threshold.set_value(
            None if settings.ranks else settings.ric or settings.tolerance or DEFAULT_TOLERANCE
        )
        self.threshold.setEnabled(not settings.ranks)
        self.sigma.set_value(settings.sigma)
        self.tikhonov.set_value(settings.tikhonov)
        with quietly(self.centres, self.clusters, *self.ranks):
            self.centres.setValue(settings.centres or 0)
            self.clusters.setValue(settings.clusters)
            for box, rank in zip(self.ranks, (ranks or model.ranks) if model else (0, 0, 0), strict=True):
                box.setSpecialValueText("" if model else "–")
                if box.value() != rank:  # else what is being typed would be lost
                    box.setValue(rank)


def _differs_in_dynamics_alone(one: Settings, other: Settings) -> bool:
    return one != other == one.changed(dynamics=other.dynamics)
