"""Play, pause and scrub, and how far to forecast."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from capsule_viewer.base.arrays import Array
from capsule_viewer.gui.controls import NumberField, Slider, choice, plain_label, quietly
from capsule_viewer.gui.workspace import Workspace

SECONDS_PER_RUN = 5.0
TICK_MS = 8
END_TIP = "A time past the solver's record, to which the model forecasts. That part of the slider is tinted"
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
        self.clock, self.end = NumberField(tip="Go to a time"), NumberField("end", END_TIP)
        for field in (self.clock, self.end):
            field.setFixedWidth(64)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 5, 8, 3)
        for widget in (self.play_button, self.speed, plain_label("t"), self.clock):
            layout.addWidget(widget)
        layout.addWidget(self.slider, 1)
        layout.addWidget(plain_label("Forecast to"))
        layout.addWidget(self.end)
        self.clock.entered.connect(self._go_to_clock)
        self.end.entered.connect(lambda: workspace.forecast_to(self.end.value()))
        self.play_button.toggled.connect(self._play)
        self.slider.valueChanged.connect(lambda frame: workspace.seek(self._times.item(frame)))
        self._timer.timeout.connect(self._advance)
        workspace.shown.connect(self._take_times)
        workspace.time_changed.connect(self._follow)

    def step(self, frames: int) -> None:
        self.pause()
        self.slider.setValue(self.slider.value() + frames)

    def pause(self) -> None:
        self.play_button.setChecked(False)

    def _take_times(self) -> None:
        if subject := self._workspace.subject:
            self._times = subject.times
            with quietly(self.slider):
                self.slider.setMaximum(len(self._times) - 1)
            self.slider.tinted_from = int(np.searchsorted(self._times, subject.run.forecast_after)) - 1
            self.slider.update()
            self.end.set_value(self._workspace.until)
            self.end.setPlaceholderText(f"{self._times[-1]:.6g}")
            self.end.setEnabled(bool(subject.model))
            self.setEnabled(True)
            self._follow()

    def _follow(self) -> None:
        self._played = self._workspace.time
        self.clock.set_value(self._played)
        with quietly(self.slider):
            self.slider.setValue(int(np.searchsorted(self._times, self._played)))

    def _go_to_clock(self) -> None:
        self._workspace.seek(self.clock.value() or 0)
        self._follow()

    def _play(self, playing: bool) -> None:
        self.play_button.setText("Pause" if playing else "Play")
        self._clock.start()
        if playing:
            self._workspace.change_display(instants=())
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
