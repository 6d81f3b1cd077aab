"""One parameter: a slider over the sampled values, which it marks and snaps to, and a field for any other."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from capsule_viewer.gui.controls import NumberField, Slider, quietly, row
from capsule_viewer.views.ticks import rounded

STEPS, SNAP_STEPS = 1000, 8


class ParameterControl(QWidget):
    changed = Signal(float)

    def __init__(self, name: str, sampled: Sequence[float]) -> None:
        super().__init__()
        self._low, self._high = min(sampled), max(sampled)
        self._sampled = {self._position(value): value for value in sampled}
        self.slider, self.field = Slider(list(self._sampled)), NumberField()
        self.slider.setRange(0, STEPS)
        self.slider.setSingleStep(SNAP_STEPS + 2)
        self.slider.setAccessibleName(name)
        self.slider.setToolTip("The marks are the values that the solver ran")
        self.field.setFixedWidth(76)
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setEnabled(self._high > self._low)
        self.setLayout(layout := row(self.slider, self.field))
        layout.setContentsMargins(0, 0, 0, 0)
        self.slider.valueChanged.connect(lambda position: self.changed.emit(self._value(position)))
        self.field.entered.connect(lambda: self.changed.emit(self.field.value()))

    def set_value(self, value: float) -> None:
        self.field.set_value(value)
        if not self.slider.isSliderDown():
            with quietly(self.slider):
                self.slider.setValue(self._position(value))

    def _position(self, value: float) -> int:
        return round(STEPS * float(np.interp(value, (self._low, self._high), (0, 1))))

    def _value(self, position: int) -> float:
        mark, span = min(self._sampled, key=lambda each: abs(each - position)), self._high - self._low
        if abs(mark - position) <= SNAP_STEPS:
            return self._sampled[mark]
        return rounded(self._low + span * position / STEPS, span)
