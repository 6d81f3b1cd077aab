"""Entries of menus."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu


def add_action(menu: QMenu, text: str, keys: str, command: Callable[[], object], tip: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(keys)
    action.setToolTip(f"{tip} ({keys})" if tip else "")
    action.triggered.connect(lambda: command())
    return action
