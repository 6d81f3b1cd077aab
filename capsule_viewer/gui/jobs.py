"""Work on a background thread, where only the latest request counts."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal, Slot

from capsule_viewer.base.errors import Cancelled, InputError
from capsule_viewer.base.work import Progress

Result = TypeVar("Result")


class Worker(QObject):
    """Runs one job at a time. A new job cancels the one before, whose late results are ignored."""

    progressed = Signal(str, int, int)
    failed = Signal(str)
    busy_changed = Signal(bool)
    _reported = Signal(int, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = self._closed = False
        self._latest = 0
        self._thread = ThreadPoolExecutor(1, "capsule-viewer")
        self._reported.connect(self._deliver)

    def start(
        self, job: Callable[[Progress], Result], on_result: Callable[[Result], object], pause: float = 0
    ) -> None:
        """Run `job` in the background after `pause` seconds, then `on_result` on the window's thread."""
        if self._closed:
            return
        self._latest += 1
        self._set_busy(True)
        self._thread.submit(self._run, self._latest, job, on_result, pause)

    def cancel(self) -> None:
        self._latest += 1
        self._set_busy(False)

    def close(self) -> None:
        """Cancel, and wait for the job to reach its next report of progress."""
        self.cancel()
        self._closed = True
        self._thread.shutdown(cancel_futures=True)

    def _run(self, number: int, job: Callable[[Progress], Any], on_result: Any, pause: float) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if number != self._latest:
                raise Cancelled
            self._reported.emit(number, None, (stage, done, total))

        try:
            if number == self._latest and pause:
                time.sleep(pause)
            if number == self._latest:
                self._reported.emit(number, on_result, job(progress))
        except Cancelled:
            pass
        except InputError as error:
            self._reported.emit(number, self.failed.emit, str(error))
        except Exception as error:
            logging.exception("A background job failed")
            self._reported.emit(
                number, self.failed.emit, f"Capsule Viewer met an unexpected error: {error!r}"
            )

    @Slot(int, object, object)
    def _deliver(self, number: int, receiver: Callable[[Any], None] | None, value: Any) -> None:
        if number != self._latest:
            return
        if receiver is None:
            self.progressed.emit(*value)
            return
        try:
            receiver(value)
        finally:
            if number == self._latest:  # else the receiver started the next job
                self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        if busy != self.busy:
            self.busy = busy
            self.busy_changed.emit(busy)
