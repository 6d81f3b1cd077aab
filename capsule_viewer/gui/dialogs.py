"""Asking for files. Each dialog starts in the folder where the last one ended."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "capsule-viewer", "window")


def file_to_open(parent: QWidget, title: str, kinds: str) -> str | None:
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _answer(dialog)


def folder_to_open(parent: QWidget, title: str) -> str | None:
    dialog = _dialog(parent, title, "")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    if field := dialog.findChild(QLineEdit, "fileNameEdit"):
        field.setCompleter(None)  # type: ignore[arg-type]  # with its list showing, Enter chooses the parent
    return _answer(dialog)


def file_to_save(parent: QWidget, title: str, kinds: str, suggestion: str) -> str | None:
    """`kinds` is like "PDF (*.pdf);;SVG (*.svg)". Choosing one changes the name's ending."""
    dialog = _dialog(parent, title, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggestion).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(re.findall(r"\*\.(\w*)|$", kind)[0]))
    dialog.selectFile(suggestion)
    return _answer(dialog)


def _dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    return QFileDialog(parent, title, str(preferences().value("folder", str(Path.cwd()))), kinds)


def _answer(dialog: QFileDialog) -> str | None:
    path = dialog.selectedFiles()[0] if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences().setValue("folder", str(Path(path).parent))
    return path
