"""The View, Tools and Help menus."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from capsule_viewer import __version__
from capsule_viewer.gui.actions import add_action
from capsule_viewer.gui.dialogs import preferences
from capsule_viewer.gui.viewport import TIP
from capsule_viewer.views.camera import VIEWS

if TYPE_CHECKING:
    from capsule_viewer.gui.window import MainWindow

INSTANTS = 5
HELP = f"""Capsule Viewer {__version__}

1. Drop a solver's folder on the window. A reduced model (ROM) is fitted to its runs (FOM).
2. Click a dot in the parameter plane to compare the two, or drag between the dots to predict.
3. Choose Export film.

{TIP}"""


class ViewMenu(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._workspace, change = window.workspace, window.workspace.change_display
        menu = window.menuBar().addMenu("&View")
        add = partial(add_action, menu)
        add("&Play or pause", "Space", window.timeline.play_button.click)
        add("&Next snapshot", "]", lambda: window.timeline.step(1))
        add("Pre&vious snapshot", "[", lambda: window.timeline.step(-1))
        menu.addSeparator()
        self.views = {
            name: add(
                name.capitalize(),
                f"Ctrl+{key}",
                partial(change, camera=name, section=False),
                f"The {name} view",
            )
            for key, name in enumerate(VIEWS, 1)
        }
        self.reset = add("&Reset view", "Ctrl+R", lambda: change(camera=None), "Undo any turn, move or zoom")
        menu.addSeparator()
        self.follow = add("&Follow", "F", self._toggle_follow, "Follow the capsule, or show its whole path")
        self.section = add("&Section", "S", self._toggle_section, "Cut the capsule in its mid-plane")
        self.instants = add("&Instants", "I", self._toggle_instants, "Show several times at once")
        menu.addSeparator()
        self.dark = add("&Dark theme", "Ctrl+D", self._toggle_theme)
        menu.addMenu("Pane&ls").addActions([dock.toggleViewAction() for dock in window.docks.all])
        add("Reset panels", "", window.docks.reset)
        for action in (self.follow, self.section, self.instants, self.dark):
            action.setCheckable(True)
        self.tools = window.menuBar().addMenu("&Tools")
        for index in range(window.tools.count()):
            add_action(
                self.tools, window.tools.tabText(index), f"Alt+{index + 1}", partial(window.show_tool, index)
            )
        help_menu = window.menuBar().addMenu("&Help")
        add_action(
            help_menu, "&Getting started", "F1", lambda: QMessageBox.about(window, "Capsule Viewer", HELP)
        )
        window.workspace.display_changed.connect(self._follow_display)
        self._follow_display()

    def _follow_display(self) -> None:
        display = self._workspace.display
        self.follow.setChecked(display.close_up)
        self.section.setChecked(display.section)
        self.instants.setChecked(bool(display.instants))
        self.dark.setChecked(display.theme == "dark")

    def _toggle_follow(self) -> None:
        self._workspace.change_display(follow=self.follow.isChecked(), instants=(), camera=None)

    def _toggle_section(self) -> None:
        self._workspace.change_display(section=self.section.isChecked(), camera=None)

    def _toggle_instants(self) -> None:
        subject, times = self._workspace.subject, []
        if subject and self.instants.isChecked():
            times = subject.times[np.linspace(0, len(subject.times) - 1, INSTANTS).astype(int)].tolist()
        self._workspace.change_display(instants=times, camera=None)

    def _toggle_theme(self) -> None:
        preferences().setValue("theme", theme := "dark" if self.dark.isChecked() else "light")
        self._workspace.change_display(theme=theme)
