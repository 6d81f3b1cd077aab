"""Work on a background thread, where only the latest request counts."""

import gc
import logging
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from threading import Event, Lock
from types import ModuleType
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal, Slot

from capsule_viewer.base.errors import Cancelled, InputError
from capsule_viewer.base.work import Progress

Result = TypeVar("Result")
_importing = Lock()


def imported(name: str) -> ModuleType:
    """For slow imports in jobs. Two threads that import one package at once can find it half made."""
    with _importing:
        if name not in sys.modules:
            gc.disable()  # a collection among all those new objects would hold up the window, now and later
            try:
                import_module(name)
                gc.freeze()
            finally:
                gc.enable()
        return import_module(name)


class Worker(QObject):
    """Runs one job at a time. A new job cancels the one before, whose late results are ignored."""

    progressed = Signal(str, int, int)
    failed = Signal(str)
    busy_changed = Signal(bool)
    _reported = Signal(int, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = self._closed = False
        self._latest, self._replaced = 0, Event()
        self._thread = ThreadPoolExecutor(1, "capsule-viewer")
        self._reported.connect(self._deliver)

    def start(
        self, job: Callable[[Progress], Result], on_result: Callable[[Result], object], pause: float = 0
    ) -> None:
        """Run `job` in the background after `pause` seconds, then `on_result` on the window's thread."""
        if self._closed:
            return
        self._supersede()
        self._set_busy(True)
        self._thread.submit(self._run, self._latest, self._replaced, job, on_result, pause)

    def cancel(self) -> None:
        self._supersede()
        self._set_busy(False)

    def close(self, last: Callable[[], object] = lambda: None) -> None:
        """Cancel, wait for the job to reach its next report of progress, and call `last` on the thread."""
        self.cancel()
        if not self._closed:
            self._closed = True
            self._thread.submit(last)
            self._thread.shutdown()

    def _supersede(self) -> None:
        self._replaced.set()
        self._latest, self._replaced = self._latest + 1, Event()

    def _run(
        self, number: int, replaced: Event, job: Callable[[Progress], Any], on_result: Any, pause: float
    ) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if replaced.is_set():
                raise Cancelled
            self._reported.emit(number, None, (stage, done, total))

        try:
            if not replaced.wait(pause):
                progress("Working", 0, 0)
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
