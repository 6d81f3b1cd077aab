"""How the comparison is shown."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QRadioButton, QSpinBox

from capsule_viewer.gui.controls import Section, Slider, plain_label
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.display import LAYOUTS, Display

LARGEST_AMPLITUDE = 100  # % of ℓ


class DisplayPanel(Section):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Display")
        self._workspace = workspace
        self.side_by_side, self.overlay = QRadioButton("Side by side"), QRadioButton("Overlaid")
        self.error_colours = QCheckBox("Colour the ROM by its error")
        self.follow = QCheckBox("Follow the capsule")
        self.mode, self.amplitude, self._readout = QSpinBox(), Slider(), plain_label()
        self.side_by_side.setChecked(Display.layout == LAYOUTS[0])
        self.error_colours.setChecked(Display.error_colours)
        self.follow.setChecked(Display.follow)
        self.mode.setSpecialValueText("none")
        self.mode.setToolTip("Add a spatial mode to the ROM's shape")
        self.amplitude.setRange(-LARGEST_AMPLITUDE, LARGEST_AMPLITUDE)
        self.amplitude.setValue(round(100 * Display.amplitude))
        self.amplitude.setToolTip("The mode's largest displacement, over ℓ")
        self._readout.setFixedWidth(self.fontMetrics().horizontalAdvance("-0.000 ℓ"))
        self._readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layouts, amplitude = QHBoxLayout(), QHBoxLayout()
        layouts.addWidget(self.side_by_side)
        layouts.addWidget(self.overlay)
        amplitude.addWidget(self.amplitude)
        amplitude.addWidget(self._readout)
        self.form.addRow(layouts)
        self.form.addRow(self.error_colours)
        self.form.addRow(self.follow)
        self.form.addRow("Spatial mode", self.mode)
        self.form.addRow("Amplitude", amplitude)
        for signal in (
            self.overlay.toggled,
            self.error_colours.toggled,
            self.follow.toggled,
            self.mode.valueChanged,
            self.amplitude.valueChanged,
        ):
            signal.connect(self._update)
        workspace.shown.connect(self._limit_modes)
        self._limit_modes()
        self._update()

    def display(self) -> Display:
        return Display(
            layout=LAYOUTS[self.overlay.isChecked()],
            error_colours=self.error_colours.isChecked(),
            follow=self.follow.isChecked(),
            mode=self.mode.value() or None,
            amplitude=self.amplitude.value() / 100,
        )

    def _update(self) -> None:
        self._readout.setText(f"{self.amplitude.value() / 100:.2f} ℓ")
        self.amplitude.setEnabled(self.mode.value() > 0)
        self._readout.setEnabled(self.mode.value() > 0)
        self._workspace.change_display(**vars(self.display()))

    def _limit_modes(self) -> None:
        subject = self._workspace.subject
        self.mode.setMaximum(subject.model.ranks[0] if subject and subject.model else 0)
        self.mode.setEnabled(self.mode.maximum() > 0)
