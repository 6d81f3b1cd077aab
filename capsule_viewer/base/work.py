"""Long work: spread over threads, reporting progress, and cancelled through that report."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from capsule_viewer.base.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all. It raises to cancel the work."""

THREADS = min(os.cpu_count() or 1, 4)  # each thread holds one run in memory
AHEAD_ELSEWHERE = 128  # items in hand on a given executor, which may be a whole cluster
POLL_SECONDS = 0.05
_worker = threading.local()


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


def checkpoint() -> None:
    """Inside `in_parallel`, stop here if the result is no longer wanted."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise Cancelled


def in_parallel(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress = silent,
    stage: str = "",
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Yield `work(item)` in order. Few results wait at a time, so memory does not grow with `items`."""
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(THREADS, initializer=lambda: setattr(_worker, "abandoned", abandoned))
    pending: deque[Future[Result]] = deque()
    ahead = AHEAD_ELSEWHERE if executor else THREADS + 1
    try:
        for done in range(len(items)):
            pending.extend(
                (executor or pool).submit(work, item) for item in items[done + len(pending) : done + ahead]
            )
            finished = False
            while not finished:
                checkpoint()
                progress(stage, done, len(items))
                finished = bool(wait([pending[0]], POLL_SECONDS).done)
            yield pending.popleft().result()
        progress(stage, len(items), len(items))
    finally:
        abandoned.set()
        for future in pending:
            future.cancel()
        pool.shutdown(cancel_futures=True)
