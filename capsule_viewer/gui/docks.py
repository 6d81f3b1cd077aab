"""The panels' places around the 3D view."""

from PySide6.QtCore import QByteArray, QPoint, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QToolButton, QWidget

from capsule_viewer.gui.controls import plain_label, scrolling
from capsule_viewer.gui.tool_tabs import ToolTabs

SIDE_WIDTH, LOWER_HEIGHT = 300, 308
LIFT = 70  # pixels
LARGEST_SHARE = 0.5  # of the window's height, that a tool takes unasked
LEFT, BOTTOM = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.BottomDockWidgetArea
VERTICAL = Qt.Orientation.Vertical


class Docks:
    def __init__(
        self, window: QMainWindow, study: QWidget, display: QWidget, model: QWidget, tools: ToolTabs
    ) -> None:
        self._window = window
        self._given_height: int | None = None
        self.study, self.display, self.model, self.plots = self.all = [
            _dock("Study", scrolling(study)),
            _dock("Display", scrolling(display)),
            _dock("Model", scrolling(model)),
            _dock("Plots", tools),
        ]
        self._titles = {dock: (plain_label(dock.windowTitle(), "title"), QWidget()) for dock in self.all}
        window.setCorner(Qt.Corner.BottomLeftCorner, LEFT)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._detach = QToolButton()
        self._detach.setText("Detach")
        self._detach.setToolTip("Give the plots a window of their own, or put them back")
        self._detach.clicked.connect(self._toggle_floating)
        tools.setCornerWidget(self._detach)
        tools.height_wanted.connect(self._make_room)
        self.reset()
        for dock in self.all:
            dock.topLevelChanged.connect(self._show_titles)
            dock.dockLocationChanged.connect(self._show_titles)

    def reset(self) -> None:
        for dock in self.all:
            dock.setFloating(False)
            self._window.addDockWidget(BOTTOM if dock is self.plots else LEFT, dock)
            dock.show()
        self._window.tabifyDockWidget(self.display, self.model)
        self.display.raise_()
        self._show_titles()
        heights = [self._window.height() - LOWER_HEIGHT - 90, LOWER_HEIGHT]
        self._window.resizeDocks([self.study, self.display], heights, VERTICAL)
        self._window.resizeDocks([self.study], [SIDE_WIDTH], Qt.Orientation.Horizontal)

    def state(self) -> str:
        return bytes(self._window.saveState().toBase64().data()).decode()

    def restore(self, state: str) -> None:
        self._window.restoreState(QByteArray.fromBase64(state.encode()))
        self._show_titles()

    def _toggle_floating(self) -> None:
        """Left where they were, floating plots would cover the timeline."""
        self.plots.setFloating(not self.plots.isFloating())
        if self.plots.isFloating():
            self.plots.move(self.plots.pos() - QPoint(0, LIFT))

    def _make_room(self, height: int) -> None:
        """A height that the user chose is never lowered."""
        height = min(height, int(LARGEST_SHARE * self._window.height()))
        if self._given_height in (None, self.plots.height()) or height > self.plots.height():
            self._window.resizeDocks([self.plots], [height], VERTICAL)
            self._given_height = height

    def _show_titles(self) -> None:
        """A title bar would repeat a tab's name, and take room from the view."""
        for dock in self.all:
            bare = dock is self.plots or self._window.tabifiedDockWidgets(dock)
            title = None if dock.isFloating() else self._titles[dock][bool(bare)]
            if title is not dock.titleBarWidget():
                dock.setTitleBarWidget(title)  # type: ignore[arg-type]
        self._detach.setText("Attach" if self.plots.isFloating() else "Detach")


def _dock(title: str, content: QWidget) -> QDockWidget:
    dock = QDockWidget(title)
    dock.setObjectName(title)
    dock.setWidget(content)
    return dock
