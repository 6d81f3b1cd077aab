"""What the benchmarks share: the reference runs, closed-form capsules, and a stopwatch. Linux only."""

import ctypes
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import capsule_viewer as cv
from capsule_viewer.pipeline.summary import summarised

ROOT = Path(__file__).resolve().parent.parent
sys.path += [str(ROOT / "tests"), str(ROOT.parent / "shared" / "study")]
sys.dont_write_bytecode = True
synthetic = import_module("synthetic")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    result: Any

    @property
    def duration(self) -> str:
        return f"{self.seconds:.3g} s" if self.seconds > 0.1 else f"{1e3 * self.seconds:.2g} ms"

    def __str__(self) -> str:
        return f"{self.duration}, {max(self.megabytes, 0):,.0f} MB"


def cost(job: Callable[[], Any], repeats: int = 3) -> Cost:
    """The best time, and the most memory that the job took beyond what was held before."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before, seconds = _megabytes("VmRSS"), []
    for _ in range(repeats):
        result, start = None, time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return Cost(min(seconds), _megabytes("VmHWM") - before, result)


def command(*words: object, cap: int | None = None) -> Cost:
    """Of a whole process, with what it printed. `cap` limits its address space, in bytes."""
    script = (
        "import atexit, sys; from capsule_viewer.cli.main import main;"
        "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); sys.exit(main())"
    )
    start, limit = time.perf_counter(), ["prlimit", f"--as={cap}"] if cap else []
    done = subprocess.run(
        [*limit, sys.executable, "-c", script, *map(str, words)], capture_output=True, text=True
    )
    assert not done.returncode, done.stderr
    return Cost(time.perf_counter() - start, _megabytes("VmHWM", done.stderr), done.stdout)


def _megabytes(name: str, status: str = "") -> float:
    return int(re.search(rf"{name}:\s*(\d+)", status or Path("/proc/self/status").read_text())[1]) / 1e3


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def reference_runs(folder: str) -> list[cv.Run]:
    return [cv.Run(*run) for run in import_module("study").runs(folder)]


def reference_folder(name: str, folder: Path) -> Path:
    """The reference runs, as their solver writes them."""
    study = import_module("study")
    for run in study.runs(name):
        study.write(run, folder)
    return folder


def solved_run(folder: Path, at: dict[str, float]) -> cv.Run:
    """A run of the reference solver, kept in `folder`. Making it takes numba, and a minute or more."""
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    if not (path := folder / "Ca{Ca}_a{a_over_l}.npy".format(**at)).exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.save(path, import_module("capsule_solver").channel_run(*at.values()))
    like = cv.sample_study().sources[0]
    return cv.Run(np.load(path), like.triangles, like.times, at)


def solved_runs(folder: Path, count: int = 12) -> list[cv.Run]:
    """At seeded points inside the sample's hull."""
    space = summarised(cv.sample_study()).space
    points = np.random.default_rng(2027).uniform(space.samples.min(0), space.samples.max(0), (99, 2))
    places = (space.parameters(np.array(point)) for point in dict.fromkeys(map(tuple, points.round(3))))
    return [solved_run(folder, at) for at in islice(filter(space.contains, places), count)]
