"""The 3D view."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget
from pyvistaqt import QtInteractor

from capsule_viewer.gui.controls import EM
from capsule_viewer.views.display import Display
from capsule_viewer.views.scene import PLOTTER_OPTIONS, Scene
from capsule_viewer.views.subject import Subject


class Viewport(QWidget):
    """Changes that arrive together are drawn once."""

    def __init__(self) -> None:
        super().__init__()
        self.plotter = QtInteractor(self, auto_update=False, multi_samples=0, **PLOTTER_OPTIONS)
        self.plotter.setAcceptDrops(False)
        self.plotter.setMinimumSize(480, 260)
        self.plotter.installEventFilter(self)
        self.scene = Scene(self.plotter)
        self.frames_drawn = 0
        self._wanted: tuple[Subject, Display, float] | None = None
        self._pending = QTimer(self, singleShot=True, interval=0)
        self._pending.timeout.connect(self._draw)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.plotter)

    def present(self, subject: Subject, display: Display, time: float) -> None:
        self._wanted = subject, display, time
        self._pending.start()

    def reset_view(self) -> None:
        self.scene.reset_view()
        self._pending.start()

    def stop(self) -> None:
        self._pending.stop()
        self._wanted = None
        self.plotter.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._pending.start()
        # VTK's own keys would quit, or switch to wireframe or stereo, with no menu to undo it.
        return event.type() in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease)

    def _draw(self) -> None:
        if self._wanted:
            self.scene.show(*self._wanted, EM * self.devicePixelRatioF())
            self.plotter.render()
            self.frames_drawn += 1
