"""Calling a library's reader in another process, since a spoilt file can crash or hang it."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import THREADS

Result = TypeVar("Result")
START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
PATIENCE_SECONDS, SLOWEST_BYTES_A_SECOND = 30, 1e6
IN_PARAVIEW = "paraview" in sys.modules  # which has no interpreter to start
_turns = threading.Semaphore(1 if IN_PARAVIEW else THREADS)
_idle: dict[int, list["subprocess.Popen[bytes]"]] = {}  # by process, as a fork must start its own


def in_child(read: Callable[..., Result], path: Path, *arguments: Any) -> Result:
    """`read(path, *arguments)`. The process is kept for the next call, unless this one fails."""
    patience = PATIENCE_SECONDS + path.stat().st_size / SLOWEST_BYTES_A_SECOND
    with _turns:
        if IN_PARAVIEW:
            return read(path, *arguments)
        idle = _idle.setdefault(os.getpid(), [])
        try:
            child = idle.pop()
        except IndexError:
            child = _start()
        (alarm := threading.Timer(patience, child.kill)).start()
        try:
            result = _ask(child, (read, path.absolute(), *arguments))
        except BaseException:
            _stop(child)
            raise
        finally:
            alarm.cancel()
        idle.append(child)
    if isinstance(result, Exception):
        raise result
    return result


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what libraries print must not mix with the answers
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        read, *arguments = pickle.load(sys.stdin.buffer)
        try:
            result = read(*arguments)
        except (InputError, OSError) as error:
            result = error
        except Exception as error:
            result = ValueError(str(error) or type(error).__name__)
        pickle.dump(result, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


def _start() -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-I", "-c", START, *(str(Path(entry).absolute()) for entry in sys.path)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def _ask(child: Any, request: tuple[Any, ...]) -> Any:
    try:
        pickle.dump(request, child.stdin)
        child.stdin.flush()
        return pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        raise ValueError("it stopped the library that reads it") from error


def _stop(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _stop_idle() -> None:
    for child in _idle.pop(os.getpid(), []):
        _stop(child)
