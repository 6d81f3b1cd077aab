"""The main window: panels beside the 3D view, the error plot and the timeline."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QHBoxLayout, QMainWindow, QScrollArea, QVBoxLayout, QWidget

from capsule_viewer.gui.commands import Commands
from capsule_viewer.gui.display_panel import DisplayPanel
from capsule_viewer.gui.model_panel import ModelPanel
from capsule_viewer.gui.notices import Activity, Banner
from capsule_viewer.gui.study_panel import ParameterPanel, StudyPanel
from capsule_viewer.gui.timeline import Timeline
from capsule_viewer.gui.tool_tabs import ToolTabs
from capsule_viewer.gui.viewport import Viewport
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.channel import Channel

SIZE = (1320, 720)
PANEL_WIDTH = 310


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        self.banner, self.activity = Banner(), Activity(workspace)
        self.viewport, self.tools, self.timeline = Viewport(), ToolTabs(workspace), Timeline(workspace)
        self.study_panel, self.parameter_panel = StudyPanel(workspace), ParameterPanel(workspace)
        self.model_panel, self.display_panel = ModelPanel(workspace), DisplayPanel(workspace)
        self.commands = Commands(self)
        self._arrange()
        workspace.opened.connect(self._opened)
        workspace.failed.connect(self.banner.say)
        workspace.fitter.busy_changed.connect(self._clear_messages)
        for signal in (workspace.shown, workspace.time_changed, workspace.display_changed):
            signal.connect(self._present)
        self.activity.cancelled.connect(lambda: self.statusBar().showMessage("Cancelled."))

    def open(self, name: str, channel: Channel | None = None, length: float | None = None) -> None:
        self.workspace.open(name, channel, length)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.timeline.pause()
        self.workspace.close()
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
        for widget in (self.banner, self.viewport, self.timeline):
            stage.addWidget(widget, int(widget is self.viewport))
        whole = QHBoxLayout(centre := QWidget())
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(scroller)
        whole.addLayout(stage)
        self.setCentralWidget(centre)
        plots = QDockWidget("Plots")
        plots.setWidget(self.tools)
        plots.setTitleBarWidget(QWidget())
        self.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, plots)
        self.tools.height_wanted.connect(lambda h: self.resizeDocks([plots], [h], Qt.Orientation.Vertical))
        self.statusBar().addPermanentWidget(self.activity)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setWindowTitle("Capsule Viewer")
        self.resize(*SIZE)

    def _opened(self) -> None:
        self.setWindowTitle(f"{Path(self.workspace.name).absolute().name} – Capsule Viewer")
        self.viewport.reset_view()

    def _present(self) -> None:
        if subject := self.workspace.subject:
            self.viewport.present(subject, self.workspace.display, self.workspace.time)

    def _clear_messages(self, busy: bool) -> None:
        if busy:
            self.banner.hide()
            self.statusBar().clearMessage()
