"""The File menu: opening, saving and exporting."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from capsule_viewer.base.work import Progress
from capsule_viewer.gui.actions import add_action
from capsule_viewer.gui.child import in_child
from capsule_viewer.gui.dialogs import file_to_open, file_to_save, folder_to_open, preferences
from capsule_viewer.gui.export_dialog import ExportDialog
from capsule_viewer.gui.importing.opener import Opener
from capsule_viewer.gui.jobs import imported
from capsule_viewer.gui.report import write_report
from capsule_viewer.io.loading import SAMPLE
from capsule_viewer.paraview.folder import HOW_TO_LOAD, PLUGIN, write_plugin
from capsule_viewer.views.meshes import save_meshes
from capsule_viewer.views.output import Output
from capsule_viewer.views.script import as_python
from capsule_viewer.views.session import SUFFIX, save_session
from capsule_viewer.views.subject import Moment

if TYPE_CHECKING:
    from capsule_viewer.gui.window import MainWindow

MOST_RECENT = 8
PICTURES, FILMS = "PNG (*.png);;TIFF (*.tif *.tiff);;JPEG (*.jpg *.jpeg)", "MP4 (*.mp4);;GIF (*.gif)"
MESHES = "ParaView series (*.pvd);;VTKHDF (*.vtkhdf)"


class FileMenu(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self.picture_dialog, self.film_dialog = (
            ExportDialog(window, window.workspace, film) for film in (False, True)
        )
        self.menu = menu = window.menuBar().addMenu("&File")
        add = partial(add_action, menu)
        self.open_folder = add("Open &folder…", "Ctrl+O", self._open_folder, "Open a solver's folder")
        self.open_file = add(
            "&Open file…", "Ctrl+Shift+O", self._open_file, "Open a study, run, model or workspace"
        )
        self.opener = Opener(window)
        self.review = add("&Import settings…", "Ctrl+I", self.opener.review, "Change how the files are read")
        self.recent = menu.addMenu("Open &recent")
        add("Open s&ample", "", lambda: window.open(SAMPLE))
        menu.addSeparator()
        self.save_workspace = add("Save &workspace…", "Ctrl+S", self._save_workspace)
        self.save_model = add("&Save model…", "Ctrl+Shift+S", self._save_model)
        menu.addSeparator()
        self.picture = add("Export &picture…", "Ctrl+P", self._export_picture, "The view, at any size")
        self.film = add("Export fi&lm…", "Ctrl+M", self._export_film, "The view, as MP4 or GIF")
        meshes = menu.addMenu("Export &meshes")
        self.rom_meshes = add_action(meshes, "&ROM…", "", partial(self._export_meshes, "rom"))
        self.fom_meshes = add_action(meshes, "&FOM…", "", partial(self._export_meshes, "fom"))
        self.report = add("Write a repor&t…", "", partial(write_report, window, window.workspace))
        self.paraview_plugin = add("Export Para&View plugin…", "", self._export_plugin, HOW_TO_LOAD)
        self.copy_python = add("&Copy as Python", "Ctrl+Shift+C", self._copy_python)
        menu.addSeparator()
        add("&Quit", "Ctrl+Q", window.close)
        self.recent.aboutToShow.connect(self._list_recent)
        window.workspace.opened.connect(lambda: self._remember(window.workspace.name))
        window.workspace.saved.connect(lambda path: self._remember(path) if path.endswith(SUFFIX) else None)
        window.workspace.shown.connect(self._enable)
        self._enable()

    def write_view(self, path: str, output: Output) -> None:
        subject, display, time = self._workspace.subject_job(), self._workspace.display, self._workspace.time

        def write(progress: Progress) -> None:
            save_view = imported("capsule_viewer.views.picture").save_view
            in_child(partial(save_view, path, Moment(subject(progress), display, time), output), progress)

        self._workspace.export(path, write)

    def write_meshes(self, path: str, rom: bool) -> None:
        subject, material = self._workspace.subject_job(), self._workspace.display.material
        self._workspace.export(
            path, lambda progress: save_meshes(path, subject(progress), rom, material, progress)
        )

    def _enable(self) -> None:
        for action in (self.save_workspace, self.picture, self.film, self.copy_python):
            action.setEnabled(bool(self._workspace.subject))
        for action in (self.save_model, self.rom_meshes):
            action.setEnabled(bool(self._workspace.model))
        self.review.setEnabled(self.opener.can_review)
        self.fom_meshes.setEnabled(bool(self._workspace.study))
        self.report.setEnabled(bool(self._workspace.study and self._workspace.model))
        self.recent.setEnabled(bool(_recent()))

    def _remember(self, path: str) -> None:
        if path != SAMPLE:
            preferences().setValue(
                "recent", json.dumps(list(dict.fromkeys([path, *_recent()]))[:MOST_RECENT])
            )
            self.recent.setEnabled(True)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in _recent():
            add_action(self.recent, path.replace("&", "&&"), "", partial(self.opener.open, path))

    def _open_folder(self) -> None:
        if path := folder_to_open(self._window, "Open a solver's folder"):
            self.opener.open(path)

    def _open_file(self) -> None:
        if path := file_to_open(self._window, "Open a study, a run, a model or a workspace", "All files (*)"):
            self.opener.open(path)

    def _save_workspace(self) -> None:
        if path := file_to_save(self._window, "Save workspace", f"Workspaces (*{SUFFIX})", f"view{SUFFIX}"):
            session = self._window.session()
            self._workspace.export(path, lambda _: save_session(session, path))

    def _save_model(self) -> None:
        path = file_to_save(self._window, "Save model", "Models (*.h5)", "model.h5")
        if path and (model := self._workspace.model):
            self._workspace.export(path, lambda _: model.save(path))

    def _export_picture(self) -> None:
        self._export_view(self.picture_dialog, PICTURES, "picture.png")

    def _export_film(self) -> None:
        self._export_view(self.film_dialog, FILMS, "film.mp4")

    def _export_view(self, dialog: ExportDialog, kinds: str, suggestion: str) -> None:
        self._window.timeline.pause()
        output = dialog.ask()
        if output and (path := file_to_save(self._window, dialog.windowTitle(), kinds, suggestion)):
            self.write_view(path, output)

    def _export_meshes(self, which: str) -> None:
        if path := file_to_save(self._window, "Export meshes", MESHES, f"{which}.pvd"):
            self.write_meshes(path, which == "rom")

    def _export_plugin(self) -> None:
        if folder := folder_to_open(self._window, "Choose a folder for the ParaView plugin"):
            self._workspace.export(str(Path(folder, PLUGIN.name)), lambda _: write_plugin(folder))

    def _copy_python(self) -> None:
        session, picture = self._workspace.session(), self.picture_dialog.sides
        if not self._workspace.model:
            session = replace(session, display=replace(session.display, layout="fom"))
        script = as_python(session, not self._workspace.study, (picture[0].value(), picture[1].value()))
        QApplication.clipboard().setText(script)
        self._window.statusBar().showMessage("Copied a script that draws this view.")


def _recent() -> list[str]:
    return list(json.loads(str(preferences().value("recent", "[]"))))
