"""Starting the window."""

import ctypes
import platform
import signal
import sys
import warnings

from PySide6.QtWidgets import QApplication

from capsule_viewer.base.errors import ExtrapolationWarning
from capsule_viewer.gui.window import MainWindow
from capsule_viewer.io.choices import Choices

M_ARENA_MAX = -8
TURN_SECONDS = 0.0005  # how long a busy thread keeps the interpreter from the window; by default 0.005


def start_window() -> MainWindow:
    warnings.simplefilter("ignore", ExtrapolationWarning)  # the view says it
    sys.setswitchinterval(TURN_SECONDS)
    if platform.libc_ver()[0] == "glibc":  # else each thread keeps the memory of the runs that it has freed
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)
    window = MainWindow()
    window.show()
    return window


def run_window(name: str, choices: Choices) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    application = QApplication(["capsule-viewer"])
    window = start_window()
    window.files.opener.open_at_once(name, choices)
    application.exec()
