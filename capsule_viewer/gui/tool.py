"""What every tab under the 3D view has. gui/tools/__init__.py says how to write one."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QWidget

from capsule_viewer.gui.controls import scrolling
from capsule_viewer.gui.plot import Plot
from capsule_viewer.gui.workspace import Workspace

FORM_WIDTH = 260


class Tool(QWidget):
    wanted_height = 170

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.worker = workspace, workspace.add_worker(cancellable=True)
        self._stale = True
        self.form = QFormLayout(controls := QWidget())
        self.form.setVerticalSpacing(4)
        self._controls = scrolling(controls)
        self._controls.setFixedWidth(FORM_WIDTH)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.setSpacing(0)
        self.row.addWidget(self._controls)
        workspace.opened.connect(self.worker.cancel)

    def refresh(self) -> None:
        """Bring the tab up to date."""
        raise NotImplementedError

    def add_plot(self, name: str, stretch: int = 1) -> Plot:
        self.row.addWidget(plot := Plot(self.workspace, name), stretch)
        return plot

    def follow(self, *signals: SignalInstance) -> None:
        for plot in self.findChildren(Plot) if self.workspace.shown in signals else ():
            plot.fade_while_outdated()
        for signal in signals:
            signal.connect(self._outdate)

    def showEvent(self, event: QShowEvent) -> None:
        self._controls.setVisible(self.form.rowCount() > 0)
        if self._stale:
            self._outdate()

    def _outdate(self) -> None:
        self._stale = not (self.isVisible() and self.workspace.subject)
        if not self._stale:
            self.refresh()
