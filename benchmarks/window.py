"""How the window feels on the sample: xvfb-run -s "-screen 0 1600x1000x24" python benchmarks/window.py"""

# ruff: noqa: E402 (the imports are timed)

import time

START = time.perf_counter()

import argparse
import os
import random
import resource
import statistics
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

import capsule_viewer as cv
from capsule_viewer.gui.application import start_window
from capsule_viewer.views.output import Output


def show(label: str, value: float, unit: str) -> None:
    print(f"{label:<52}{value:8.{2 if unit == 's' else 0}f} {unit}", flush=True)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


class Bench:
    def __init__(self) -> None:
        self.application = QApplication([])
        self.window = start_window()
        self.workspace, self.viewport = self.window.workspace, self.window.viewport
        self.workspace.failed.connect(print)
        self.ticks: list[float] = []
        self.pulse = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self.pulse.timeout.connect(lambda: self.ticks.append(time.perf_counter()))
        self.pulse.start()

    def until(self, condition: Callable[[], object]) -> float:
        loop, check = QEventLoop(), QTimer(interval=2)
        check.timeout.connect(lambda: condition() and loop.quit())
        check.start()
        loop.exec()
        check.stop()
        return time.perf_counter()

    def wait(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def settle(self) -> None:
        self.until(lambda: not self.workspace.busy and self.viewport.at_rest)

    def start_up(self, study: str) -> None:
        self.window.open(study)
        show("Window shown", self.until(self.window.windowHandle().isExposed) - START, "s")
        show(
            "The solver's run drawn",
            self.until(lambda: self.viewport.frames_drawn and self.workspace.subject) - START,
            "s",
        )
        compared = self.until(lambda: self.workspace.subject.comparison and self.viewport.up_to_date)
        show("FOM against ROM drawn", compared - START, "s")
        show("Longest stall: starting", 1000 * max(b - a for a, b in pairwise(self.ticks)), "ms")
        self.settle()

    def browse(self) -> None:
        start, sources = time.perf_counter(), self.workspace.study.sources[:20]
        for source in sources:
            self.workspace.move_to(source.parameters)
            self.until(lambda: not self.workspace.lagging and self.viewport.up_to_date)
        show("Going to another run, with its ε(t)", (time.perf_counter() - start) / len(sources), "s")
        show("Memory at its peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, "MB")

    def play(self, label: str, **display: object) -> None:
        self.workspace.change_display(**display)
        self.workspace.seek(0)
        self.settle()
        self.window.timeline.play_button.click()
        first, cpu = self.viewport.frames_drawn, time.process_time()
        self.wait(3)
        self.window.timeline.pause()
        frames = self.viewport.frames_drawn - first
        show(
            f"Playback: {label}",
            frames / 3,
            f"frames/s ({1000 * (time.process_time() - cpu) / frames:.0f} ms of CPU each)",
        )

    def drag(self) -> None:
        delays, slider = [], self.window.study_panel.controls["Ca"].slider
        for position in range(20, 800, 20):
            start = time.perf_counter()
            slider.setValue(position)
            end = self.until(
                lambda: (
                    self.workspace.in_view.rom.parameters == self.workspace.parameters
                    and self.viewport.up_to_date
                )
            )
            delays.append(1000 * (end - start))
        show("Parameter drag to redraw, median", statistics.median(delays), "ms")
        show("Parameter drag to redraw, 9 in 10", statistics.quantiles(delays, n=10)[-1], "ms")

    def stall(self, label: str, action: Callable[[], object]) -> None:
        self.settle()
        self.ticks[:] = [time.perf_counter()]
        action()
        self.until(lambda: not self.workspace.busy and self.viewport.up_to_date and len(self.ticks) > 1)
        show(f"Longest stall: {label}", 1000 * max(b - a for a, b in pairwise(self.ticks)), "ms")

    def use(self, seconds: float) -> None:
        """Play, while moving, refitting and recolouring at random."""
        chance, workspace, sizes = random.Random(0), self.workspace, []
        actions = [
            lambda: workspace.move_to(chance.choice(workspace.study.sources).parameters),
            lambda: workspace.move_to(
                {"Ca": chance.uniform(0.02, 0.12), "a_over_l": chance.uniform(0.65, 0.9)}
            ),
            lambda: workspace.fit(cv.Settings(ranks=(chance.randint(5, 40), 20, 15))),
            lambda: workspace.change_display(colour=chance.choice(["error", "tension_max", "velocity"])),
            lambda: workspace.change_display(layout=chance.choice(["overlay", "side-by-side"])),
        ]
        self.window.timeline.play_button.click()
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            chance.choice(actions)()
            self.wait(0.4)
            self.ticks.clear()
            sizes.append(resident_megabytes())
        quarter = len(sizes) // 4
        show(
            f"Memory in {seconds:g} s of use: the second quarter",
            statistics.median(sizes[quarter : 2 * quarter]),
            "MB",
        )
        show(f"Memory in {seconds:g} s of use: the last quarter", statistics.median(sizes[-quarter:]), "MB")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--use", type=float, default=40, help="seconds of use, in which memory is watched")
    parser.add_argument("--study", help="only open, play and browse this study")
    options = parser.parse_args()
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(scratch))
    bench = Bench()
    window, workspace = bench.window, bench.workspace
    bench.start_up(options.study or "sample")
    if options.study:
        bench.play("side by side")
        bench.drag()
        bench.browse()
        window.close()
        return
    bench.play("coloured by tension", colour="tension_max")
    bench.play("overlaid", colour="error", layout="overlay")
    bench.play("side by side", layout="side-by-side")
    bench.drag()
    bench.stall("opening and fitting the sample", lambda: window.open("sample"))
    bench.stall("changing the ranks", lambda: workspace.fit(cv.Settings(ranks=(10, 10, 10))))
    bench.stall(
        "exporting a film",
        lambda: window.files.write_view(str(scratch / "f.mp4"), Output((1920, 1080), frames=40)),
    )
    bench.stall(
        "exporting meshes", lambda: window.files.write_meshes(str(scratch / "run" / "fom.pvd"), rom=False)
    )
    bench.stall("opening and fitting those meshes", lambda: window.open(str(scratch / "run")))
    window.open("sample")
    bench.settle()
    bench.use(options.use)
    window.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
