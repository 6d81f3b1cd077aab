"""Errors above the view, and progress below it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from capsule_viewer.gui.controls import plain_label
from capsule_viewer.gui.jobs import Worker

QUIET_MS = 150  # shorter jobs show no progress


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message, dismiss = plain_label(wrap=True), QPushButton("Dismiss")
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(200)
        dismiss.clicked.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.addWidget(self.message, 1)
        layout.addWidget(dismiss)
        self.hide()

    def say(self, message: str) -> None:
        self.message.setText(message)
        self.show()


class Activity(QWidget):
    """The progress of the first of `workers` that is busy."""

    def __init__(self, workers: Sequence[Worker], cancel: Callable[[], None]) -> None:
        super().__init__()
        self._workers = workers
        self.stage, self.bar, self.cancel_button = plain_label(), QProgressBar(), QPushButton("Cancel")
        self.bar.setFixedSize(180, 8)
        self.bar.setTextVisible(False)
        self.cancel_button.clicked.connect(cancel)
        self._delay = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._delay.timeout.connect(self.show)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        for widget in (self.stage, self.bar, self.cancel_button):
            layout.addWidget(widget)
        policy = QSizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        for worker in workers:
            worker.progressed.connect(self._report)
            worker.busy_changed.connect(self._follow)
        self.hide()

    def _report(self, stage: str, done: int, total: int) -> None:
        if self.sender() is next((worker for worker in self._workers if worker.busy), None):
            self.stage.setText(f"{stage}: {done} of {total}" if total > 1 else f"{stage}…")
            self.bar.setRange(0, total if total > 1 else 0)
            self.bar.setValue(done)

    def _follow(self) -> None:
        if not any(worker.busy for worker in self._workers):
            self._delay.stop()
            self.hide()
        elif self.isHidden() and not self._delay.isActive():
            self.stage.setText("Working…")
            self.bar.setRange(0, 0)
            self._delay.start()
