"""Starting the window."""

import signal
import warnings

from PySide6.QtWidgets import QApplication

from capsule_viewer.base.errors import ExtrapolationWarning
from capsule_viewer.gui.theme import apply_theme
from capsule_viewer.gui.window import MainWindow
from capsule_viewer.membrane.channel import Channel


def run_window(name: str, channel: Channel | None, length: float | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's event loop would swallow Ctrl+C
    warnings.simplefilter("ignore", ExtrapolationWarning)  # the view says it
    application = QApplication(["capsule-viewer"])
    apply_theme(application)
    window = MainWindow()
    window.show()
    window.open(name, channel, length)
    application.exec()
