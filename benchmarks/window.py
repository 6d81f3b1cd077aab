"""How the window feels on the sample. Run it on a display: xvfb-run python benchmarks/window.py"""

import statistics
import time
import warnings
from collections.abc import Callable
from itertools import pairwise

START = time.perf_counter()


def main() -> None:
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from capsule_viewer.gui.theme import apply_theme
    from capsule_viewer.gui.window import MainWindow

    warnings.simplefilter("ignore")
    application = QApplication([])
    apply_theme(application)
    window = MainWindow()
    workspace, viewport = window.workspace, window.viewport
    ticks: list[float] = []
    pulse = QTimer(interval=2)
    pulse.timeout.connect(lambda: ticks.append(time.perf_counter()))
    pulse.start()

    def until(condition: Callable[[], object]) -> float:
        while not condition():
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return time.perf_counter()

    window.show()
    print(f"Window shown              {until(lambda: len(ticks) > 2) - START:6.2f} s")
    window.open("sample")
    print(f"First run drawn           {until(lambda: viewport.frames_drawn) - START:6.2f} s")
    ticks.clear()
    until(lambda: workspace.model)
    print(f"Longest stall in the fit  {1000 * max(b - a for a, b in pairwise(ticks)):6.0f} ms")
    print(f"FOM against ROM drawn     {until(lambda: not workspace.busy) - START:6.2f} s")

    window.timeline.speed.setCurrentText("4×")
    window.timeline.play_button.click()
    drawn, start = viewport.frames_drawn, time.perf_counter()
    until(lambda: time.perf_counter() > start + 4)
    window.timeline.pause()
    print(f"Playback                  {(viewport.frames_drawn - drawn) / 4:6.0f} frames/s")

    delays, slider = [], window.parameter_panel.controls["Ca"].slider
    for position in range(20, 800, 20):
        start = time.perf_counter()
        slider.setValue(position)
        until(lambda: workspace.subject.rom.parameters == workspace.parameters)
        drawn = viewport.frames_drawn
        delays.append(until(lambda drawn=drawn: viewport.frames_drawn > drawn) - start)
    print(f"Parameter drag to redraw  {1000 * statistics.median(delays):6.0f} ms (median)")
    window.close()


if __name__ == "__main__":
    main()
