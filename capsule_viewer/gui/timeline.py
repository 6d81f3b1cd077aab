"""Play, pause and scrub."""

import numpy as np
from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QWidget

from capsule_viewer.base.arrays import Array
from capsule_viewer.gui.controls import EM, HANDLE_WIDTH, Slider, quietly
from capsule_viewer.membrane.timing import nearest_frames
from capsule_viewer.views.error_plot import MARGINS

SECONDS_PER_RUN = 8.0
TICK_MS = 16
GAP = 8
SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4)


class Timeline(QWidget):
    """Playback follows the clock, so a slow machine drops frames rather than slowing down."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._times: Array = np.zeros(1)
        self._played = 0.0
        self._clock, self._timer = QElapsedTimer(), QTimer(self, interval=TICK_MS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.play_button, self.slider, self.speed = QPushButton("Play"), Slider(), QComboBox()
        self.play_button.setObjectName("primary")
        self.play_button.setCheckable(True)
        self.play_button.setToolTip("Play or pause (Space)")
        self.slider.setAccessibleName("Time")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.setToolTip("Playback speed")
        layout = QHBoxLayout(self)
        layout.setSpacing(GAP)
        layout.setContentsMargins(GAP, GAP, GAP, 0)
        for control, margin in ((self.play_button, MARGINS.left), (self.speed, MARGINS.right)):
            control.setFixedWidth(round(margin * EM - 2 * GAP - HANDLE_WIDTH / 2))  # in line with the plot
        for widget in (self.play_button, self.slider, self.speed):
            layout.addWidget(widget)
        self.play_button.toggled.connect(self._play)
        self.slider.valueChanged.connect(self._scrubbed)
        self._timer.timeout.connect(self._advance)
        self.setEnabled(False)

    @property
    def time(self) -> float:
        return float(self._times[self.slider.value()])

    def set_times(self, times: Array) -> None:
        """Stay at the same time, as nearly as the new times allow."""
        time, self._times = self.time, times
        with quietly(self.slider):
            self.slider.setMaximum(len(times) - 1)
        self.setEnabled(True)
        self._show(time)

    def seek(self, time: float) -> None:
        self.slider.setValue(int(nearest_frames(self._times, np.array(time))))

    def step(self, frames: int) -> None:
        self.pause()
        self.slider.setValue(self.slider.value() + frames)

    def pause(self) -> None:
        self.play_button.setChecked(False)

    def _play(self, playing: bool) -> None:
        self.play_button.setText("Pause" if playing else "Play")
        if playing:
            self._played = self.time
            self._clock.start()
            self._timer.start()
        else:
            self._timer.stop()

    def _scrubbed(self) -> None:
        self._played = self.time
        self._show(self.time)

    def _advance(self) -> None:
        runs = self._clock.restart() / 1000 / SECONDS_PER_RUN * SPEEDS[self.speed.currentIndex()]
        start, end = self._times[0], self._times[-1]
        if not self.slider.isSliderDown():
            self._played = max(start, self._played + runs * (end - start)) if self._played < end else start
            if nearest_frames(self._times, np.array(self._played)) != self.slider.value():
                self._show(self._played)

    def _show(self, time: float) -> None:
        with quietly(self.slider):
            self.seek(time)
        self.changed.emit()
