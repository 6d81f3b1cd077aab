"""The runs as dots over two parameters. Click one for its FOM, or drag between them for the ROM."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import nearest_sample
from capsule_viewer.views.style import THEMES
from capsule_viewer.views.ticks import numeral, rounded, ticks

LEFT, BOTTOM, INSET = 40, 18, 9  # pixels
CLICK_REACH, DRAG_REACH = 7, 3
Align = Qt.AlignmentFlag


class ParameterPlane(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._samples: list[Parameters] = []
        self._names: list[str] = []
        self._points: Array = np.zeros((1, 2))
        self.setMinimumHeight(120)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.setMaximumHeight(260)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setToolTip("Click a dot to see the solver's run. Drag between the dots to see the ROM")
        for signal in (workspace.moved, workspace.fitted, workspace.display_changed):
            signal.connect(self.update)

    def show_samples(self, samples: list[Parameters], across: str, up: str) -> None:
        self._samples, self._names = samples, [across, up]
        self._points = np.array([[sample[across], sample[up]] for sample in samples])
        self.update()

    def position_of(self, across: float, up: float) -> QPointF:
        return QPointF(*self._pixels(np.array([across, up])))

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace, theme = self._workspace, THEMES[self._workspace.display.theme]
        frame = QRectF(LEFT, 0, self.width() - LEFT - 1, self.height() - BOTTOM)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.rule))
            painter.setBrush(QColor(theme.paper))
            painter.drawRect(frame)
            painter.setPen(QColor(theme.muted))
            self._draw_ticks(painter, frame)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.series[0]))
            for x, y in self._pixels(self._points):
                painter.drawEllipse(QPointF(x, y), 2.6, 2.6)
            outside = workspace.model and not workspace.model.space.contains(workspace.parameters)
            colour = QColor(theme.warning if outside else theme.series[1])
            painter.setPen(QPen(colour, 2, Qt.PenStyle.DotLine if outside else Qt.PenStyle.SolidLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            place = np.array([workspace.parameters[name] for name in self._names])
            place = place.clip(self._points.min(axis=0), self._points.max(axis=0))
            painter.drawEllipse(self.position_of(*place), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._go(event.position(), CLICK_REACH)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._go(event.position(), DRAG_REACH)

    def _go(self, position: QPointF, reach: float) -> None:
        """Of the runs under the pointer, the one nearest in the other parameters is taken."""
        spot, low, spans = (
            np.array([position.x(), position.y()]),
            self._points.min(axis=0),
            np.ptp(self._points, axis=0),
        )
        start, end = self._pixels(np.array([low, low + spans]))
        values = low + spans * ((spot - start) / (end - start)).clip(0, 1)
        at = {
            **self._workspace.parameters,
            **dict(zip(self._names, map(rounded, values, spans), strict=True)),
        }
        near = [
            self._samples[n] for n in np.flatnonzero(row_norms(self._pixels(self._points) - spot) <= reach)
        ]
        if near and (reach == CLICK_REACH or len(at) == 2):
            table = np.array([[sample[name] for name in at] for sample in near])
            at = near[nearest_sample(table, np.array(list(at.values())))]
        self._workspace.move_to(at)

    def _pixels(self, values: Array) -> Array:
        shares = (values - self._points.min(axis=0)) / np.ptp(self._points, axis=0)
        sides = np.array([self.width() - LEFT - 2 * INSET, BOTTOM + 2 * INSET - self.height()])
        return np.asarray(shares * sides + (LEFT + INSET, self.height() - BOTTOM - INSET))

    def _draw_ticks(self, painter: QPainter, frame: QRectF) -> None:
        font = painter.font()
        font.setPixelSize(10)
        painter.setFont(font)
        (left, bottom), (right, top) = self._points.min(axis=0), self._points.max(axis=0)
        for value in ticks(left, right, 5):
            x = min(self.position_of(value, bottom).x(), self.width() - 3 * len(numeral(value)))
            painter.drawText(QRectF(x - 30, frame.bottom(), 60, BOTTOM), Align.AlignCenter, numeral(value))
        for value in ticks(bottom, top, 5):
            place = QRectF(0, self.position_of(left, value).y() - 8, LEFT - 4, 16)
            painter.drawText(place, Align.AlignRight | Align.AlignVCenter, numeral(value))
