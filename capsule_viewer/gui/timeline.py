"""Play, pause and scrub, and how far to forecast."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from capsule_viewer.base.arrays import Array
from capsule_viewer.gui.controls import Slider, choice, quietly
from capsule_viewer.gui.workspace import Workspace

SECONDS_PER_RUN = 6.0
TICK_MS = 8
SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4)


class Timeline(QWidget):
    """Playback follows the clock, so a slow machine drops frames rather than slowing down."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(enabled=False)
        self._workspace = workspace
        self._times: Array = np.zeros(1)
        self._played = 0.0
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self.play_button = QPushButton("Play")
        self.play_button.setObjectName("primary")
        self.play_button.setToolTip("Play or pause (Space)")
        self.play_button.setCheckable(True)
        self.play_button.setFixedWidth(70)
        self.slider = Slider()
        self.slider.setAccessibleName("Time")
        self.speed = choice({f"{speed:g}×": speed for speed in SPEEDS}, "Playback speed")
        self.speed.setCurrentIndex(SPEEDS.index(1))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 5, 8, 3)
        for widget in (self.play_button, self.speed, self.slider):
            layout.addWidget(widget, int(widget is self.slider))
        self.play_button.toggled.connect(self._play)
        self.slider.valueChanged.connect(lambda frame: workspace.seek(self._times.item(frame)))
        self._timer.timeout.connect(self._advance)
        workspace.shown.connect(self._follow)
        workspace.time_changed.connect(self._follow)

    def step(self, frames: int) -> None:
        self.pause()
        self.slider.setValue(self.slider.value() + frames)

    def pause(self) -> None:
        self.play_button.setChecked(False)

    def _follow(self) -> None:
        if subject := self._workspace.subject:
            self._times, self._played = subject.times, self._workspace.time
            with quietly(self.slider):
                self.slider.setMaximum(len(self._times) - 1)
                self.slider.setValue(int(np.searchsorted(self._times, self._played)))
            self.setEnabled(True)

    def _play(self, playing: bool) -> None:
        self.play_button.setText("Pause" if playing else "Play")
        self._clock.start()
        if playing:
            self._timer.start()
        else:
            self._timer.stop()

    def _advance(self) -> None:
        runs = self._clock.restart() / 1000 / SECONDS_PER_RUN * self.speed.currentData()
        start, end = self._times[0], self._times[-1]
        if not self.slider.isSliderDown():
            played = self._played + runs * (end - start) if self._played < end else start
            self._workspace.seek(played)
            self._played = played
