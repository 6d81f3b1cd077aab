"""Work in another process. Off-screen rendering needs one, since VTK draws only on a main thread."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import cloudpickle

from capsule_viewer.base.errors import Cancelled, InputError
from capsule_viewer.base.work import POLL_SECONDS, Progress

Result = TypeVar("Result")
_line: dict[str, Any] = {}  # in the child: its ends of the line to the parent


def in_child(job: Callable[..., Result], progress: Progress) -> Result:
    """Return `job(progress=...)`. A cancelled job tidies up before this returns."""
    context = get_context("spawn")
    reports, stop = context.SimpleQueue(), context.Event()
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, context, _connect, (reports, stop)) as pool:
        with (parcel := Path(folder, "job")).open("wb") as file:
            cloudpickle.dump(job, file)  # through a pipe, the runs would be copied while the window waits
        future, report = pool.submit(_run, parcel), ("Starting", 0, 0)
        try:
            while not wait([future], POLL_SECONDS).done:
                while not reports.empty():
                    report = reports.get()
                progress(*report)
            return future.result()
        except BrokenProcessPool as error:
            raise InputError("The export stopped, perhaps for want of memory. Try a smaller size.") from error
        finally:
            stop.set()


def _connect(reports: Any, stop: Any) -> None:
    _line.update(reports=reports, stop=stop)


def _run(parcel: Path) -> Any:
    def progress(stage: str, done: int, total: int) -> None:
        if _line["stop"].is_set():
            raise Cancelled
        _line["reports"].put((stage, done, total))

    progress("Starting", 0, 0)
    with parcel.open("rb") as file:
        job = cloudpickle.load(file)
    return job(progress=progress)
