"""The main window: panels beside the 3D view, the error plot and the timeline."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QScrollArea, QVBoxLayout, QWidget

from capsule_viewer.gui.commands import Commands
from capsule_viewer.gui.display_panel import DisplayPanel
from capsule_viewer.gui.error_canvas import ErrorCanvas
from capsule_viewer.gui.model_panel import ModelPanel
from capsule_viewer.gui.notices import Activity, Banner
from capsule_viewer.gui.study_panel import ParameterPanel, StudyPanel
from capsule_viewer.gui.timeline import Timeline
from capsule_viewer.gui.viewport import Viewport
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.channel import Channel

SIZE = (1320, 720)
PANEL_WIDTH = 310


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        self.viewport, self.error_canvas, self.timeline = Viewport(), ErrorCanvas(), Timeline()
        self.study_panel, self.parameter_panel = StudyPanel(workspace), ParameterPanel(workspace)
        self.model_panel, self.display_panel = ModelPanel(workspace), DisplayPanel(workspace)
        self.banner, self.activity = Banner(), Activity([workspace.fitter, workspace.reader], self._cancel)
        self.commands = Commands(self)
        self._arrange()
        workspace.opened.connect(self._opened)
        workspace.shown.connect(self._subject_changed)
        workspace.failed.connect(self.banner.say)
        workspace.fitter.busy_changed.connect(self._clear_messages)
        self.timeline.changed.connect(self._present)
        self.display_panel.changed.connect(self._present)
        self.error_canvas.sought.connect(self.timeline.seek)

    def open(self, name: str, channel: Channel | None = None, length: float | None = None) -> None:
        self.workspace.open(name, channel, length)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.timeline.pause()
        self.workspace.close()
        self.error_canvas.stop()
        self.viewport.stop()
        super().closeEvent(event)

    def _arrange(self) -> None:
        panels = QVBoxLayout(sidebar := QWidget())
        panels.setContentsMargins(14, 10, 14, 4)
        for panel in (self.study_panel, self.parameter_panel, self.model_panel, self.display_panel):
            panels.addWidget(panel)
        panels.setSpacing(12)
        panels.addStretch()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(sidebar)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFixedWidth(PANEL_WIDTH)
        stage = QVBoxLayout()
        for widget in (self.banner, self.viewport, self.error_canvas, self.timeline):
            stage.addWidget(widget, int(widget is self.viewport))
        whole = QHBoxLayout(centre := QWidget())
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(scroller)
        whole.addLayout(stage)
        self.setCentralWidget(centre)
        self.statusBar().addPermanentWidget(self.activity)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setWindowTitle("Capsule Viewer")
        self.resize(*SIZE)

    def _opened(self) -> None:
        self.setWindowTitle(f"{Path(self.workspace.name).absolute().name} – Capsule Viewer")
        self.viewport.reset_view()

    def _subject_changed(self) -> None:
        if subject := self.workspace.subject:
            self.error_canvas.set_subject(subject)
            self.timeline.set_times(subject.times)

    def _present(self) -> None:
        if subject := self.workspace.subject:
            self.viewport.present(subject, self.display_panel.display(), self.timeline.time)
            self.error_canvas.set_time(self.timeline.time)

    def _cancel(self) -> None:
        self.workspace.cancel()
        self.statusBar().showMessage("Cancelled.")

    def _clear_messages(self, busy: bool) -> None:
        if busy:
            self.banner.hide()
            self.statusBar().clearMessage()
