"""The main window: the 3D view and its timeline, with panels and plots docked around them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from capsule_viewer.gui.display_panel import DisplayPanel
from capsule_viewer.gui.docks import Docks
from capsule_viewer.gui.file_menu import FileMenu
from capsule_viewer.gui.model_panel import ModelPanel
from capsule_viewer.gui.notices import Activity, Banner
from capsule_viewer.gui.study_panel import StudyPanel
from capsule_viewer.gui.theme import apply_theme, preferred_theme
from capsule_viewer.gui.timeline import Timeline
from capsule_viewer.gui.tool_tabs import ToolTabs
from capsule_viewer.gui.view_menu import ViewMenu
from capsule_viewer.gui.viewport import Viewport
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.views.display import Display
from capsule_viewer.views.session import Session

SIZE = QSize(1400, 820)
FRAME = QSize(8, 40)  # room for the desktop's border and title bar


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._theme = ""
        self.workspace = workspace = Workspace(self)
        workspace.display_changed.connect(self._follow_theme)
        workspace.change_display(theme=preferred_theme())
        self.resize(SIZE.boundedTo(QGuiApplication.primaryScreen().availableSize() - FRAME))
        self.banner, self.activity = Banner(), Activity(workspace)
        self.viewport, self.timeline, self.tools = (
            Viewport(workspace),
            Timeline(workspace),
            ToolTabs(workspace),
        )
        self.study_panel, self.display_panel = StudyPanel(workspace), DisplayPanel(workspace)
        self.model_panel = ModelPanel(workspace)
        self.docks = Docks(self, self.study_panel, self.display_panel, self.model_panel, self.tools)
        self.files, self.views = FileMenu(self), ViewMenu(self)
        self._arrange()
        self.tools.open(self.tools.names[0])
        workspace.opened.connect(self._opened)
        workspace.failed.connect(self.banner.say)
        workspace.asked.connect(self.banner.hide)
        workspace.saved.connect(lambda path: self.statusBar().showMessage(f"Saved {path}"))
        workspace.fitter.busy_changed.connect(self._clear_messages)
        workspace.exporter.busy_changed.connect(self._clear_messages)
        self.activity.cancelled.connect(lambda: self.statusBar().showMessage("Cancelled."))
        self.viewport.picked.connect(lambda: self.show_tool(self.tools.names.index("vertex")))

    def open(
        self, name: str, channel: Channel | None = None, length: float | None = None, **reading: Any
    ) -> None:
        """Open `sample`, a study, a run, a model or a workspace."""
        self.timeline.pause()
        self.workspace.open(
            Session(name, channel, length, display=Display(theme=self._theme), reading=reading)
        )

    def session(self) -> Session:
        tool = self.tools.names[self.tools.currentIndex()]
        return replace(self.workspace.session(), tool=tool, docks=self.docks.state())

    def show_tool(self, index: int) -> None:
        self.docks.plots.show()
        self.tools.setCurrentIndex(index)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.files.opener.open(str(paths[0]))
        else:
            self.banner.say(f"{len(paths)} items were dropped. Drop one, such as the folder that holds them.")

    def closeEvent(self, event: QCloseEvent) -> None:
        self.timeline.pause()
        self.workspace.close()
        self.viewport.stop()
        super().closeEvent(event)

    def _arrange(self) -> None:
        stage = QVBoxLayout(centre := QWidget())
        stage.setContentsMargins(0, 0, 0, 0)
        stage.setSpacing(0)
        for widget in (self.banner, self.viewport, self.timeline):
            stage.addWidget(widget, int(widget is self.viewport))
        self.setCentralWidget(centre)
        bar, files, views = self.addToolBar("Tool bar"), self.files, self.views
        bar.setObjectName("Tool bar")
        bar.setMovable(False)
        for group in (
            [files.open_folder, files.open_file],
            [views.follow, views.section, views.instants],
            [*views.views.values(), views.reset],
        ):
            bar.addActions(group)
            bar.addSeparator()
        bar.addActions([files.picture, files.film])
        self.statusBar().addPermanentWidget(self.activity)
        self.setAcceptDrops(True)
        self.setWindowTitle("Capsule Viewer")

    def _opened(self) -> None:
        origin = self.workspace.origin
        self.setWindowTitle(f"{Path(origin.source).name} – Capsule Viewer")
        if origin.docks:
            self.tools.open(origin.tool if origin.tool in self.tools.names else self.tools.names[0])
            self.docks.restore(origin.docks)

    def _follow_theme(self) -> None:
        if self._theme != self.workspace.display.theme:
            self._theme = self.workspace.display.theme
            apply_theme(self, self._theme)

    def _clear_messages(self, busy: bool) -> None:
        if busy:
            self.banner.hide()
            self.statusBar().clearMessage()
