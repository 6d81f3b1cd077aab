"""The menus and the tool bar, with the dialogs behind them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.loading import SAMPLE
from capsule_viewer.views.picture import save_picture

if TYPE_CHECKING:
    from capsule_viewer.gui.window import MainWindow


class Commands(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._folder = window, Path.cwd()
        files, view = window.menuBar().addMenu("&File"), window.menuBar().addMenu("&View")
        self.open_folder = _add(files, "Open &folder…", "Ctrl+O", self._open_folder, "Open a folder of runs")
        self.open_file = _add(
            files, "&Open file…", "Ctrl+Shift+O", self._open_file, "Open a study, a run or a model"
        )
        _add(files, "Open s&ample", "", lambda: window.open(SAMPLE))
        files.addSeparator()
        self.save_picture = _add(
            files, "Save &picture…", "Ctrl+P", self._save_picture, "Save the view as a picture"
        )
        self.save_model = _add(files, "&Save model…", "Ctrl+S", self._save_model, "Save the fitted model")
        files.addSeparator()
        _add(files, "&Quit", "Ctrl+Q", window.close)
        _add(view, "&Play or pause", "Space", window.timeline.play_button.click)
        _add(view, "&Next snapshot", "]", lambda: window.timeline.step(1))
        _add(view, "Pre&vious snapshot", "[", lambda: window.timeline.step(-1))
        view.addSeparator()
        reset = _add(view, "&Reset view", "Ctrl+R", window.viewport.reset_view, "Undo any turn or zoom")
        menu = window.menuBar().addMenu("&Tools")
        for index in range(window.tools.count()):
            _add(menu, window.tools.tabText(index), "", partial(window.tools.setCurrentIndex, index))
        tools = window.addToolBar("Tools")
        tools.setMovable(False)
        for group in ([self.open_folder, self.open_file], [self.save_picture, self.save_model]):
            tools.addActions(group)
            tools.addSeparator()
        tools.addAction(reset)
        window.workspace.shown.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.save_picture.setEnabled(bool(self._window.workspace.subject))
        self.save_model.setEnabled(bool(self._window.workspace.model))

    def _open_folder(self) -> None:
        if path := self._chosen("Open a folder of runs", QFileDialog.FileMode.Directory):
            self._window.open(path)

    def _open_file(self) -> None:
        kinds = "Studies, runs and models (*.h5 *.hdf5 *.pvd);;All files (*)"
        if path := self._chosen("Open a study, a run or a model", QFileDialog.FileMode.ExistingFile, kinds):
            self._window.open(path)

    def _save_picture(self) -> None:
        window = self._window
        window.timeline.pause()
        path = self._chosen("Save picture", kinds="Pictures (*.png *.jpg *.tif)", suggestion="comparison.png")
        if path and (subject := window.workspace.subject):
            display, view = window.workspace.display, window.viewport.scene.view()
            self._save(path, lambda: save_picture(path, subject, display, window.workspace.time, view=view))

    def _save_model(self) -> None:
        path = self._chosen("Save model", kinds="Models (*.h5)", suggestion="model.h5")
        if path and (model := self._window.workspace.model):
            self._save(path, lambda: model.save(path))

    def _save(self, path: str, write: Callable[[], None]) -> None:
        try:
            write()
        except InputError as error:
            self._window.banner.say(str(error))
        else:
            self._window.statusBar().showMessage(f"Saved {path}")

    def _chosen(
        self,
        title: str,
        mode: QFileDialog.FileMode = QFileDialog.FileMode.AnyFile,
        kinds: str = "",
        suggestion: str = "",
    ) -> str | None:
        dialog = QFileDialog(self._window, title, str(self._folder), kinds)
        dialog.setFileMode(mode)
        if suggestion:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(Path(suggestion).suffix)
            dialog.selectFile(suggestion)
        path = dialog.selectedFiles()[0] if dialog.exec() else None
        dialog.deleteLater()
        self._folder = Path(path).parent if path else self._folder
        return path


def _add(menu: QMenu, text: str, keys: str, command: Callable[[], object], tip: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(keys)
    action.setToolTip(f"{tip} ({keys})" if tip else "")
    action.triggered.connect(lambda: command())
    return action
