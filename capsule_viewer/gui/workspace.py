"""What is open in the window, and the background work that keeps it current."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.gui.jobs import Worker
from capsule_viewer.io.loading import open_any
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import RunSource, Study
from capsule_viewer.membrane.timing import nearest_frames
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.pipeline.space import central_sample
from capsule_viewer.views.display import Display, Mode
from capsule_viewer.views.subject import Subject, predicted


class Workspace(QObject):
    """Three workers, so that the ROM follows a control while a run is read or a model is fitted."""

    opened = Signal()
    fitted = Signal()
    moved = Signal()
    shown = Signal()
    time_changed = Signal()
    display_changed = Signal()
    failed = Signal(str)
    saved = Signal(str)
    cancellable_added = Signal(Worker)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.name = ""
        self.study: Study | None = None
        self.model: Model | None = None
        self.subject: Subject | None = None
        self.parameters = Parameters()
        self.time, self.display = 0.0, Display()
        self.workers: list[Worker] = []
        self.fitter, self.reader, self.exporter, self._predictor = (self.add_worker() for _ in range(4))
        self._fom: tuple[RunSource, Run] | None = None
        self._outdated = False

    def add_worker(self, cancellable: bool = False) -> Worker:
        """A thread that reports its errors, and ends with the window. A cancellable one shows progress."""
        self.workers.append(worker := Worker(self))
        worker.failed.connect(self.failed)
        if cancellable:
            self.cancellable_added.emit(worker)
        return worker

    def seek(self, time: float) -> None:
        """Go to the nearest snapshot."""
        if self.subject:
            before, times = self.time, self.subject.times
            self.time = float(times[nearest_frames(times, np.array(time))])
            if self.time != before:
                self.time_changed.emit()

    def change_display(self, **changes: Any) -> None:
        try:
            self.display = replace(self.display, **changes)
        except InputError as error:
            self.failed.emit(str(error))
        self.display_changed.emit()

    def animate(self, shape: ArrayLike | None, label: str = "Mode") -> None:
        """Oscillate a real or complex mode (I, 3) on the membrane. None ends it."""
        self.change_display(mode=None if shape is None else Mode(np.asarray(shape), label), oscillate=True)

    def export(self, path: str, write: Callable[[Progress], object]) -> None:
        if self.exporter.busy:
            self.failed.emit(f"{path} was not written: another export is running. Wait for it, or cancel it.")
        else:
            self.exporter.start(write, lambda _: self.saved.emit(path))

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.workers)

    def open(self, name: str, channel: Channel | None = None, length: float | None = None) -> None:
        """What is open stays until the new study's first run has been read."""

        def read(progress: Progress) -> tuple[Study | Model, Run | None]:
            progress(f"Opening {Path(name).name}", 0, 0)
            found = open_any(name, channel, length, progress=progress)
            if isinstance(found, Model):
                return found, None
            return found, _read(found.sources[central_sample(found.samples)], progress)

        self.fitter.start(read, lambda result: self._take(name, *result))

    def fit(self, settings: Settings) -> None:
        """Fit the study. Other dynamics need no new decomposition, and so work on a model alone too."""
        study, model = self.study, self.model
        if model and model.settings.truncation == settings.truncation:
            self.fitter.start(lambda _: _with_errors(replace(model, settings=settings)), self._take_model)
        elif study:
            self.fitter.start(
                lambda report: _with_errors(fit(study, settings, progress=report)), self._take_model
            )

    def set_channel(self, channel: Channel | None) -> None:
        """The channel sets ℓ, so the model is fitted again."""
        if self.study and channel != self.study.channel:
            settings = self.model.settings if self.model else Settings()
            self.study, self.model = Study(self.study.sources, channel, self.study.given_length), None
            self.opened.emit()
            self._refresh()
            self.fit(settings)

    def move_to(self, parameters: Mapping[str, float]) -> None:
        self.parameters = Parameters(parameters)
        self.moved.emit()
        if self._predictor.busy:
            self._outdated = True  # cancelling would show nothing for as long as a drag lasts
        else:
            self._refresh()

    def close(self) -> None:
        for worker in self.workers:
            worker.cancel()
        for worker in self.workers:
            worker.close()

    def _take(self, name: str, found: Study | Model, fom: Run | None) -> None:
        self.name, self.study, self.model, self._fom = name, None, None, None
        if isinstance(found, Model):
            self.model, self.parameters = found, found.space.central()
        elif fom:
            source = found.sources[central_sample(found.samples)]
            self.study, self.parameters, self._fom = found, source.parameters, (source, fom)
        self.opened.emit()
        self._refresh()
        self.fit(self.model.settings if self.model else Settings())

    def _take_model(self, model: Model) -> None:
        self.model = model
        self.fitted.emit()
        self._refresh()

    def _refresh(self) -> None:
        self._outdated = False
        model, study, at = self.model, self.study, self.parameters
        self.reader.cancel()
        if model:
            self._predictor.start(lambda _: predicted(model, study, at), self._take_prediction)
        elif study:
            self._predictor.cancel()
            self._take_prediction(Subject(study.length, study.channel))

    def _take_prediction(self, subject: Subject) -> None:
        """Show it beside the run that is at hand, until the right one has been read and measured."""
        self._show(replace(subject, fom=self._fom[1] if self._fom else None))
        if self._outdated:
            self._refresh()
        elif self.study:
            source, cached = self.study.sources[self.study.nearest(self.parameters)], self._fom

            def measure(progress: Progress) -> Subject:
                fom = cached[1] if cached and cached[0] is source else _read(source, progress)
                return subject.against(fom, progress)

            self.reader.start(measure, lambda measured: self._take_measured(source, measured))

    def _take_measured(self, source: RunSource, subject: Subject) -> None:
        self._fom = (source, subject.fom) if subject.fom else None
        self._show(subject)

    def _show(self, subject: Subject) -> None:
        self.subject = subject
        self.seek(self.time)
        self.shown.emit()


def _read(source: RunSource, progress: Progress) -> Run:
    [run] = in_parallel(lambda each: each.read(), [source], progress, f"Reading {Path(source.name).name}")
    return run


def _with_errors(model: Model) -> Model:
    """The model, with its errors computed here so that the window's thread need not."""
    _ = model.errors
    return model
