"""Small widgets that the panels share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLocale, QObject, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSlider,
    QSpinBox,
    QStyle,
    QWidget,
)

HANDLE_WIDTH = 14
LIST_MARGIN = 24  # for a scroll bar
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


def waiting_label(text: str) -> QLabel:
    """It holds the place of something that is being imported."""
    label = plain_label(text, "muted")
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


class Choice(QComboBox):
    def showPopup(self) -> None:
        """The list is as wide as its entries."""
        view = self.view()
        view.setMinimumWidth(min(view.sizeHintForColumn(0) + LIST_MARGIN, self.screen().size().width()))
        super().showPopup()


def choice(options: Mapping[str, object], tip: str = "") -> QComboBox:
    """A list of {text: value} that can be narrower than its longest entry."""
    box = Choice()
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


def check_box(text: str, tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(tip)
    return box


def whole_number(low: int, high: int, tip: str, lowest_means: str = "") -> QSpinBox:
    """It reports a typed number only when it is complete."""
    box = QSpinBox(minimum=low, maximum=high)
    box.setToolTip(tip)
    box.setKeyboardTracking(False)
    box.setSpecialValueText(lowest_means)
    box.setMinimumWidth(54)
    return box


def row(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setSpacing(4)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def select(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(box.findData(value))


class Panel(QWidget):
    """A form, at the top of a dock."""

    def __init__(self) -> None:
        super().__init__()
        self.form = QFormLayout(self)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.setContentsMargins(12, 6, 12, 6)
        self.form.setVerticalSpacing(5)


class NumberField(QLineEdit):
    """A number at any scale. It reports only the user's edits, and may be empty if it has a placeholder."""

    entered = Signal()

    def __init__(self, placeholder: str = "", tip: str = "") -> None:
        super().__init__()
        self.setToolTip(tip)
        self.setPlaceholderText(placeholder)
        self._value: float | None = None
        self.editingFinished.connect(self._finish)

    def value(self) -> float | None:
        return self._value

    def set_value(self, value: float | None) -> None:
        """What is being typed is kept."""
        self._value = value
        if not (self.isModified() and self.hasFocus()):
            self.setText("" if value is None else f"{value:.6g}")
            self.setCursorPosition(0)  # a long number shows its start

    def _finish(self) -> None:
        if not self.isModified():
            return
        value, valid = QLocale.c().toDouble(self.text().strip().replace(",", ".").replace("−", "-"))
        if valid and np.isfinite(value):
            self._value = value
        elif self.placeholderText() and not self.text().strip():
            self._value = None
        self.setModified(False)
        self.set_value(self._value)
        self.entered.emit()


class Slider(QSlider):
    """A horizontal slider with `marks`, and a tint from the position `tinted_from` on."""

    def __init__(self, marks: Sequence[int] = ()) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.marks, self.tinted_from = marks, np.inf
        self.setMinimumHeight(24)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the track brings the handle there, ready to be dragged."""
        if abs(event.position().x() - self._x(self.value())) > HANDLE_WIDTH / 2:
            x, span = round(event.position().x() - HANDLE_WIDTH / 2), self.width() - HANDLE_WIDTH
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, span))
        super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            for mark in self.marks:
                painter.drawLine(self._x(mark), self.height() - 3, self._x(mark), self.height())
            if self.tinted_from < self.maximum():
                left = self._x(self.tinted_from)
                painter.setOpacity(0.25)
                painter.fillRect(
                    left, 3, self._x(self.maximum()) - left, self.height() - 6, self.palette().link()
                )
        super().paintEvent(event)

    def _x(self, position: float) -> int:
        share = (position - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return round(HANDLE_WIDTH / 2 + (self.width() - HANDLE_WIDTH) * share)
