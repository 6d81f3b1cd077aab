"""A matplotlib plot in the window."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from capsule_viewer.base.work import Progress
from capsule_viewer.gui.controls import EM, to_image
from capsule_viewer.gui.dialogs import file_to_save
from capsule_viewer.gui.jobs import imported
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.figures import Draw, Drawing, Frame, drawn, save_figure
from capsule_viewer.views.style import POINTS, THEMES

KINDS = "PDF (*.pdf);;SVG (*.svg);;PNG (*.png);;The numbers (*.csv)"
PAUSE = 0.06  # seconds without a change before drawing starts
TEXT = 0.92 * EM
FADED = 0.25  # opacity
WIDEST = 7.0  # inches: a journal's page


class Plot(QWidget):
    """It is drawn on a worker, so that moving the time cursor only paints an image and a line."""

    clicked = Signal(int, float, float)

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self._workspace, self._name, self._worker = workspace, name, workspace.add_worker()
        self._draw: Draw | None = None
        self._drawn_for: object = None
        self._image = QImage()
        self.frames: tuple[Frame, ...] = ()
        self.hint = ""
        self.faded = False
        self.save_button = QToolButton(self, autoRaise=True)
        self.save_button.setText("Save…")
        self.save_button.hide()
        self.save_button.setToolTip("Save this plot as PDF, SVG or PNG, or its numbers as CSV")
        self.save_button.clicked.connect(self._save)
        self.setMinimumSize(160, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        workspace.time_changed.connect(self.update)
        workspace.display_changed.connect(self._redraw)

    def show_figure(self, draw: Draw) -> None:
        self._draw, self._drawn_for, self.hint = draw, None, ""
        self.update()
        self._redraw()

    def _fade(self) -> None:
        faded = self._workspace.lagging or (self.faded and self._worker.busy)
        if faded != self.faded:
            self.faded = faded
            self.update()

    def fade_while_outdated(self) -> None:
        """While it is of other parameters, or of another model, than the view."""
        workspace = self._workspace
        for signal in (workspace.moved, workspace.fitted, workspace.shown, self._worker.busy_changed):
            signal.connect(
                self._fade, Qt.ConnectionType.QueuedConnection
            )  # after the tool has asked for a new plot

    def show_hint(self, text: str) -> None:
        """Say why there is no plot, and how to get one."""
        self._worker.cancel()
        self._draw, self._image, self.frames, self.hint = None, QImage(), (), text
        self.save_button.hide()
        self.update()

    def position_of(self, axes: int, x: float, y: float) -> QPointF:
        """Where a point of the data is in this widget."""
        return self._from_pixels(*self.frames[axes].from_data.transform((x, y)))

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.save_button.adjustSize()
        self.save_button.move(self.width() - self.save_button.width() - 2, 1)
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = THEMES[self._workspace.display.theme]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setOpacity(FADED if self.faded else 1)
            painter.drawImage(self.rect(), self._image)
            painter.setOpacity(1)
            painter.setPen(QColor(theme.muted))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(
                self.rect().adjusted(EM, 0, -EM, 0),
                flags,
                "Drawing…" if self._draw and self._image.isNull() else self.hint,
            )
            painter.setPen(QColor(theme.ink))
            for frame in self.frames:
                if (x := frame.cursor(self._workspace.time)) is not None:
                    painter.drawLine(self._from_pixels(x, frame.box.y0), self._from_pixels(x, frame.box.y1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x() * self._image.width() / self.width()
        y = (1 - event.position().y() / self.height()) * self._image.height()
        for index, frame in enumerate(self.frames):
            if frame.box.contains(x, y) and event.buttons() & Qt.MouseButton.LeftButton:
                point = frame.from_data.inverted().transform((x, y)).tolist()
                if frame.is_time:
                    self._workspace.seek(point[0])
                if event.type() != QMouseEvent.Type.MouseMove:
                    self.clicked.emit(index, *point)
                return

    mouseMoveEvent = mousePressEvent

    def _from_pixels(self, x: float, y: float) -> QPointF:
        return QPointF(x * self.width() / self._image.width(), (1 - y / self._image.height()) * self.height())

    def _redraw(self) -> None:
        draw, ratio, theme = self._draw, self.devicePixelRatioF(), THEMES[self._workspace.display.theme]
        size = round(ratio * self.width()), round(ratio * self.height())
        if draw and self.isVisible() and self._drawn_for != (size, theme):
            self._drawn_for = size, theme

            def job(_: Progress) -> Drawing:
                imported("matplotlib.figure")
                return drawn(draw, size, ratio * TEXT, theme)

            self._worker.start(job, self._take, PAUSE)

    def _take(self, drawing: Drawing) -> None:
        self._image, self.frames = to_image(drawing.pixels), drawing.frames
        self.save_button.show()
        self.update()

    def _save(self) -> None:
        draw, inch = self._draw, 72 * TEXT / POINTS
        size = min(self.width() / inch, WIDEST), max(self.height() / inch, 2.2)
        if draw and (path := file_to_save(self, "Save plot", KINDS, f"{self._name}.pdf")):
            self._workspace.export(path, lambda _: save_figure(draw, path, size))
