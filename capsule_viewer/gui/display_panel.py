"""How the subject is shown."""

import re

from PySide6.QtWidgets import QLineEdit

from capsule_viewer.gui.controls import (
    NumberField,
    Panel,
    Slider,
    check_box,
    choice,
    plain_label,
    quietly,
    row,
    select,
    whole_number,
)
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.colouring import colour_choices
from capsule_viewer.views.display import LAYOUTS, MODE_STYLES, PLAIN, Mode

LAYOUT_NAMES = ("Side by side", "Overlay", "FOM alone", "ROM alone")
LARGEST_AMPLITUDE = 100  # % of ℓ


class DisplayPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, change = workspace, workspace.change_display
        self.arrangement = choice(dict(zip(LAYOUT_NAMES, LAYOUTS, strict=True)))
        self.colour = choice({}, "The field to colour by. The Measures tab sets the law for tensions")
        self.low, self.high = (
            NumberField("automatic", "Give both ends to fix the colour range") for _ in range(2)
        )
        self.walls, self.edges = (
            check_box("Walls", "Draw the channel"),
            check_box("Mesh", "Draw the triangles"),
        )
        self.instants = QLineEdit(placeholderText="such as 0, 2.5, 5")
        self.instants.setToolTip("Times to show at once, along the channel")
        self.mode = whole_number(0, 0, "Lay a spatial mode over the ROM", "none")
        self.mode_style = choice({name.capitalize(): name for name in MODE_STYLES}, "How the mode is shown")
        self.amplitude, self._readout = Slider(), plain_label()
        self.amplitude.setRange(-LARGEST_AMPLITUDE, LARGEST_AMPLITUDE)
        self.amplitude.setToolTip("The mode's largest displacement")
        self._readout.setFixedWidth(self.fontMetrics().horizontalAdvance("-0.00 ℓ "))
        self.oscillate = check_box("Oscillate", "Swing the mode through its cycle")
        self.form.addRow("Layout", self.arrangement)
        self.form.addRow("Colour", self.colour)
        self.form.addRow("Range", row(self.low, self.high))
        self.form.addRow("Instants", self.instants)
        self.form.addRow("Draw", row(self.walls, self.edges))
        self.form.addRow("Mode", row(self.mode, self.mode_style))
        self.form.addRow("Amplitude", row(self.amplitude, self._readout))
        self.form.addRow("", self.oscillate)
        self.arrangement.activated.connect(lambda: change(layout=self.arrangement.currentData()))
        self.colour.activated.connect(lambda: change(colour=self.colour.currentData(), colour_range=None))
        self.low.entered.connect(self._set_range)
        self.high.entered.connect(self._set_range)
        self.instants.editingFinished.connect(self._set_instants)
        self.walls.clicked.connect(lambda on: change(walls=on))
        self.edges.clicked.connect(lambda on: change(edges=on))
        self.mode.valueChanged.connect(lambda number: change(mode=max(number, 0) or None))
        self.mode_style.activated.connect(lambda: change(mode_style=self.mode_style.currentData()))
        self.amplitude.valueChanged.connect(lambda percent: change(amplitude=percent / 100))
        self.oscillate.clicked.connect(lambda on: change(oscillate=on))
        workspace.shown.connect(self._offer)
        workspace.display_changed.connect(self._follow)
        self.setEnabled(False)
        self._follow()

    def _offer(self) -> None:
        if subject := self._workspace.subject:
            choices = colour_choices(subject)
            if list(choices) != [self.colour.itemText(index) for index in range(self.colour.count())]:
                self.colour.clear()
                for label, colour in choices.items():
                    self.colour.addItem(label, colour)
            with quietly(self.mode):
                self.mode.setMaximum(min((m.ranks[0] for m in self._workspace.models if m), default=0))
            self.walls.setEnabled(bool(subject.channel))
            self.setEnabled(True)
            self._follow()

    def _follow(self) -> None:
        display = self._workspace.display
        select(self.arrangement, display.layout)
        select(self.colour, display.colour)
        select(self.mode_style, display.mode_style)
        for field, end in zip((self.low, self.high), display.colour_range or (None, None), strict=True):
            field.set_value(end)
            field.setEnabled(display.colour != PLAIN)
        self.instants.setText(", ".join(f"{time:g}" for time in display.instants))
        self.walls.setChecked(display.walls)
        self.edges.setChecked(display.edges)
        self.oscillate.setChecked(display.oscillate)
        with quietly(self.mode, self.amplitude):
            from_tool = isinstance(display.mode, Mode)  # one step up then gives none
            self.mode.setMinimum(-from_tool)
            self.mode.setSpecialValueText("dynamic" if from_tool else "none")
            self.mode.setValue(display.mode if isinstance(display.mode, int) else -from_tool)
            self.amplitude.setValue(round(100 * display.amplitude))
        self._readout.setText(f"{display.amplitude:.2f} ℓ")
        for widget in (self.mode_style, self.amplitude, self._readout, self.oscillate):
            widget.setEnabled(display.mode is not None)

    def _set_range(self) -> None:
        ends = self.low.value(), self.high.value()
        if None not in ends or self._workspace.display.colour_range:
            self._workspace.change_display(colour_range=None if None in ends else ends)

    def _set_instants(self) -> None:
        if not self.instants.isModified():
            return
        try:
            times = [float(word) for word in re.findall(r"[^\s,;]+", self.instants.text())]
        except ValueError:
            self._workspace.failed.emit(
                f"The instants are {self.instants.text()!r}. Give times, such as 0, 2.5, 5."
            )
        else:
            self._workspace.change_display(instants=times)
