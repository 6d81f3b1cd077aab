"""ε(t) under the 3D view, with a cursor that can be dragged."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from capsule_viewer.gui.controls import EM
from capsule_viewer.gui.jobs import Worker
from capsule_viewer.views.display import INK, MUTED, PAPER
from capsule_viewer.views.error_plot import MARGINS, error_pixels
from capsule_viewer.views.subject import Subject

REDRAW_MS = 50


class ErrorCanvas(QWidget):
    """The plot is drawn on a worker, so that moving the cursor only paints an image and a line."""

    sought = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self)
        self._subject: Subject | None = None
        self._image: QImage | None = None
        self._time, self._hint = 0.0, ""
        self._resized = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._resized.timeout.connect(self._redraw)
        self.setFixedHeight(10 * EM)

    def set_subject(self, subject: Subject) -> None:
        self._subject, self._hint = subject, ""
        if not subject.rom:
            self._hint = "The error appears here once a model is fitted."
        elif not subject.fom:
            self._hint = "The error is measured against a study: open the one that this model was fitted to."
        elif not subject.matched:
            self._hint = "The solver has no run at these parameters. Choose a run to see its error."
        self._image = None
        self._redraw()

    def set_time(self, time: float) -> None:
        self._time = time
        self.update()

    def stop(self) -> None:
        self._resized.stop()
        self.worker.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(PAPER))
            if not (self._image and self._subject):
                painter.setPen(QColor(MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._hint)
                return
            painter.drawImage(self.rect(), self._image)
            (left, right), times = self._span(), self._subject.times
            x = round(left + (right - left) * (self._time - times[0]) / (times[-1] - times[0]))
            painter.setPen(QPen(QColor(INK), 1))
            painter.drawLine(x, round(MARGINS.top * EM), x, round(self.height() - MARGINS.bottom * EM))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._image and self._subject:
            (left, right), times = self._span(), self._subject.times
            self.sought.emit(
                times[0] + (times[-1] - times[0]) * (event.position().x() - left) / (right - left)
            )

    def _span(self) -> tuple[float, float]:
        return MARGINS.left * EM, self.width() - MARGINS.right * EM

    def _redraw(self) -> None:
        self.worker.cancel()
        self.update()
        if self._subject and (comparison := self._subject.comparison):
            ratio, times = self.devicePixelRatioF(), self._subject.times
            width, height = round(ratio * self.width()), round(ratio * self.height())

            def draw(_: object) -> QImage:
                pixels = error_pixels(
                    comparison, (times[0], times[-1]), (width, height), ratio * EM
                ).tobytes()
                return QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888).copy()

            self.worker.start(draw, self._take)

    def _take(self, image: QImage) -> None:
        self._image = image
        self.update()
