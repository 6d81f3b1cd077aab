"""The choices of a fit, and what came of it."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QPushButton, QSpinBox

from capsule_viewer.gui.controls import Section, plain_label, quietly
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.pipeline.settings import DYNAMICS, Settings

RANK_TIPS = ("K: spatial modes", "L: parameter modes", "M: time modes")


class ModelPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Model")
        self._workspace = workspace
        self.dynamics = QComboBox()
        self.dynamics.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for name, meaning in DYNAMICS.items():
            self.dynamics.addItem(f"{name}: {meaning}", name)
        self.automatic = QCheckBox("Automatic ranks")
        self.automatic.setChecked(True)
        self.ranks = [QSpinBox() for _ in RANK_TIPS]
        self.fit_button = QPushButton("Fit")
        self.summary = plain_label("", "muted", wrap=True)
        ranks, actions = QHBoxLayout(), QHBoxLayout()
        for box, tip in zip(self.ranks, RANK_TIPS, strict=True):
            box.setToolTip(tip)
            box.setPrefix(tip[0] + " ")
            box.setMinimumWidth(60)
            ranks.addWidget(box, 1)
        actions.addWidget(self.automatic, 1)
        actions.addWidget(self.fit_button)
        self.form.addRow("Dynamics", self.dynamics)
        self.form.addRow("Ranks", ranks)
        self.form.addRow(actions)
        self.form.addRow(self.summary)
        self.dynamics.activated.connect(self._fit)
        self.fit_button.clicked.connect(self._fit)
        self.automatic.toggled.connect(self._enable)
        workspace.opened.connect(self._reset)
        workspace.fitted.connect(self._describe)
        workspace.fitter.busy_changed.connect(self._enable)
        self._enable()

    def _fit(self) -> None:
        study, model = self._workspace.study, self._workspace.model
        settings = (model.settings if model else Settings()).changed(dynamics=self.dynamics.currentData())
        if study:
            ranks = None if self.automatic.isChecked() else [box.value() for box in self.ranks]
            settings = settings.changed(ranks=ranks)
        self._workspace.fit(settings)

    def _reset(self) -> None:
        if study := self._workspace.study:
            limits = 3 * study.sources[0].vertices, len(study), max(len(each.times) for each in study.sources)
            for box, limit in zip(self.ranks, limits, strict=True):
                box.setRange(1, limit)
        self.dynamics.setCurrentIndex(self.dynamics.findData(Settings.dynamics))
        self.automatic.setChecked(True)
        self._enable()

    def _describe(self) -> None:
        if model := self._workspace.model:
            with quietly(self.automatic):
                self.automatic.setChecked(model.settings.ranks is None)
            self.dynamics.setCurrentIndex(self.dynamics.findData(model.settings.dynamics))
            for box, rank in zip(self.ranks, model.ranks, strict=True):
                box.setMaximum(max(rank, box.maximum()))
                box.setValue(rank)
            bound = f"ε ≤ {100 * model.errors.max():.2g} % of ℓ on every fitted run"
            self.summary.setText("\n".join([bound, *model.notes]))

    def _enable(self) -> None:
        study, model, busy = self._workspace.study, self._workspace.model, self._workspace.fitter.busy
        self.dynamics.setEnabled(bool(study or model))
        self.automatic.setEnabled(bool(study))
        self.fit_button.setEnabled(bool(study))
        for box in self.ranks:
            box.setEnabled(bool(study) and not self.automatic.isChecked())
        if not model:
            self.summary.setText("" if not study else "Fitting…" if busy else "No model yet: press Fit.")
