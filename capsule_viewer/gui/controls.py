"""Small widgets that the panels share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLocale, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QGridLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSlider,
    QVBoxLayout,
    QWidget,
)

SLIDER_STEPS = 1000
SNAP_STEPS = 8
HANDLE_WIDTH = 14
EM = 13  # height of text in the 3D view and the plot


@contextmanager
def quietly(*widgets: QObject) -> Iterator[None]:
    """Set widgets from the workspace, without their reporting it back as the user's change."""
    before = [widget.blockSignals(True) for widget in widgets]
    try:
        yield
    finally:
        for widget, blocked in zip(widgets, before, strict=True):
            widget.blockSignals(blocked)


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads a user's text as markup."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setObjectName(role)
    label.setIndent(0)
    label.setWordWrap(wrap)
    return label


def choice(options: Mapping[str, object], tip: str = "") -> QComboBox:
    """A list of {text: value} that can be narrower than its longest entry."""
    box = QComboBox()
    box.setToolTip(tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(5)
    for text, value in options.items():
        box.addItem(text, value)
    return box


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def to_image(pixels: NDArray[np.uint8]) -> QImage:
    """A copy of opaque RGBA rows."""
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBX8888).copy()


class Section(QWidget):
    """A heading above a form."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.setVerticalSpacing(5)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 4)
        layout.addWidget(plain_label(heading, "heading"))
        layout.addLayout(self.form)


class NumberField(QLineEdit):
    """A number at any scale. It reports only the user's edits, and may be empty if it has a placeholder."""

    entered = Signal()

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self._value: float | None = None
        self.editingFinished.connect(self._finish)

    def value(self) -> float | None:
        return self._value

    def set_value(self, value: float | None) -> None:
        self._value = value
        self.setText("" if value is None else f"{value:.6g}")

    def _finish(self) -> None:
        if not self.isModified():
            return
        value, valid = QLocale.c().toDouble(self.text().strip().replace(",", "."))
        if valid and np.isfinite(value):
            self._value = value
        elif self.placeholderText() and not self.text().strip():
            self._value = None
        self.set_value(self._value)
        self.entered.emit()


class Slider(QSlider):
    """A horizontal slider with marks at the given positions."""

    def __init__(self, marks: Sequence[int] = ()) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.marks = marks
        self.setMinimumHeight(26 if marks else 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QPen(self.palette().placeholderText().color(), 1))
            for mark in self.marks:
                x = round(HANDLE_WIDTH / 2 + (self.width() - HANDLE_WIDTH) * mark / self.maximum())
                painter.drawLine(QPointF(x, self.height() - 4), QPointF(x, self.height()))
        super().paintEvent(event)


class ParameterControl(QWidget):
    """A slider over the sampled values, which it marks and snaps to, and a field for any other value."""

    changed = Signal(float)

    def __init__(self, name: str, sampled: Sequence[float]) -> None:
        super().__init__()
        self._low, self._high = min(sampled), max(sampled)
        self._sampled = {self._position(value): value for value in sampled}
        self.slider, self.field = Slider(list(self._sampled)), NumberField()
        self.slider.setRange(0, SLIDER_STEPS)
        self.slider.setSingleStep(SNAP_STEPS + 2)
        self.slider.setAccessibleName(name)
        self.slider.setToolTip("The marks are the values that the solver ran")
        self.field.setFixedWidth(90)
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setEnabled(self._high > self._low)
        if self._high == self._low:
            self.slider.hide()
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(0)
        layout.addWidget(plain_label(name, wrap=True), 0, 0)
        layout.addWidget(self.field, 0, 1)
        layout.addWidget(self.slider, 1, 0, 1, 2)
        self.slider.valueChanged.connect(lambda position: self.changed.emit(self._value(position)))
        self.field.entered.connect(lambda: self.changed.emit(self.field.value()))

    def set_value(self, value: float) -> None:
        self.field.set_value(value)
        if not self.slider.isSliderDown():
            with quietly(self.slider):
                self.slider.setValue(self._position(value))

    def _position(self, value: float) -> int:
        return round(SLIDER_STEPS * float(np.interp(value, (self._low, self._high), (0, 1))))

    def _value(self, position: int) -> float:
        mark = min(self._sampled, key=lambda each: abs(each - position))
        if abs(mark - position) <= SNAP_STEPS:
            return self._sampled[mark]
        step = (self._high - self._low) / SLIDER_STEPS
        return round(self._low + position * step, -int(np.floor(np.log10(step))))
