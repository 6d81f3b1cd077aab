"""Finding the tools, and building each when its tab is first shown."""

from pkgutil import iter_modules

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from capsule_viewer.gui import tools
from capsule_viewer.gui.controls import waiting_label
from capsule_viewer.gui.jobs import imported
from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace

FIRST = "error"


class ToolTabs(QTabWidget):
    height_wanted = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(documentMode=True)
        self.setTabPosition(QTabWidget.TabPosition.South)  # they stay put as each tool takes its height
        self._workspace, self._importer = workspace, workspace.add_worker()
        self._built: dict[str, Tool] = {}
        found = (module.name for module in iter_modules(tools.__path__) if not module.name.startswith("_"))
        self.names = sorted(found, key=lambda name: (name != FIRST, name))
        self._pages = {name: QStackedWidget() for name in self.names}
        for name, page in self._pages.items():
            page.addWidget(waiting_label("Loading…"))
            self.addTab(page, name.replace("_", " ").capitalize())
        self.currentChanged.connect(self._prepare)

    def open(self, name: str) -> Tool:
        index = self.names.index(name)
        if name not in self._built:
            self._built[name] = _tool_class(name)(self._workspace)
            page = self._pages[name]
            page.setCurrentIndex(page.addWidget(self._built[name]))
        self.setCurrentIndex(index)
        self.height_wanted.emit(self._built[name].wanted_height + self.tabBar().height())
        return self._built[name]

    def _prepare(self, index: int) -> None:
        """Imports can be slow, so they are made in the background."""
        name = self.names[index]
        self._importer.start(lambda _: _tool_class(name), lambda _: self.open(name))


def _tool_class(name: str) -> type[Tool]:
    members = vars(imported(f"{tools.__name__}.{name}")).values()
    return next(each for each in members if isinstance(each, type) and Tool in each.__mro__[1:])
