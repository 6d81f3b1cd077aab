"""Errors above the view, and progress below it."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from capsule_viewer.gui.controls import plain_label
from capsule_viewer.gui.jobs import Worker
from capsule_viewer.gui.workspace import Workspace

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
    """The progress of the first cancellable job that is running, which is the one that Cancel stops."""

    cancelled = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workers: list[Worker] = []
        self.stage, self.bar, self.cancel_button = plain_label(), QProgressBar(), QPushButton("Cancel")
        self.bar.setFixedSize(180, 8)
        self.bar.setTextVisible(False)
        self.cancel_button.clicked.connect(self._cancel)
        self._delay = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._delay.timeout.connect(self.show)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 4, 0)
        for widget in (self.stage, self.bar, self.cancel_button):
            layout.addWidget(widget)
        policy = QSizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        for worker in (workspace.exporter, workspace.fitter, workspace.reader):
            self._watch(worker)
        workspace.cancellable_added.connect(self._watch)
        self.hide()

    def _watch(self, worker: Worker) -> None:
        self._workers.append(worker)
        worker.progressed.connect(self._report)
        worker.busy_changed.connect(self._follow)

    def _shown_worker(self) -> Worker | None:
        return next((worker for worker in self._workers if worker.busy), None)

    def _cancel(self) -> None:
        if worker := self._shown_worker():
            worker.cancel()
            self.cancelled.emit()

    def _report(self, stage: str, done: int, total: int) -> None:
        if self.sender() is self._shown_worker():
            self.stage.setText(f"{stage}: {done} of {total}" if total > 1 else f"{stage}…")
            self.bar.setRange(0, total if total > 1 else 0)
            self.bar.setValue(done)
            if self.isHidden() and not self._delay.isActive():
                self._delay.start()

    def _follow(self) -> None:
        if not self._shown_worker():
            self._delay.stop()
            self.hide()
