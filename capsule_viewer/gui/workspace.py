"""What is open in the window, and the background work that keeps it current."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.gui.jobs import Worker
from capsule_viewer.gui.tasks import Models, Opened, Request, Wanted, fitted_models, open_session
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.remeshed import RemeshedRun
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import nearest_frames
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.views.display import Display, Mode
from capsule_viewer.views.session import Session
from capsule_viewer.views.subject import Subject

DRAG_PAUSE = 0.15  # seconds of rest before the whole run is predicted and measured


class Workspace(QObject):
    """gui/tools/__init__.py lists what a tool may use."""

    opened, fitted, moved, shown = Signal(), Signal(), Signal(), Signal()
    glimpsed, fit_started = Signal(), Signal()
    asked = Signal()  # for other parameters or times, which outdates the last error
    time_changed, display_changed = Signal(), Signal()
    failed, saved = Signal(str), Signal(str)
    cancellable_added = Signal(Worker)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.name, self.origin = "", Session("")  # as it was opened
        self._fitting: Wanted | None = None
        self.study: Study | None = None
        self.models = Models()
        self.subject: Subject | None = None
        self.parameters, self.display = Parameters(), Display()
        self.time = self._wanted_time = 0.0
        self.until: float | None = None
        self.workers: list[Worker] = []
        self.fitter, self.reader, self.exporter = (self.add_worker() for _ in range(3))
        self._answered: Request | None = None
        self._glimpse: Subject | None = None
        self._glimpsed_for: object = None
        self._glimpser = self.add_worker()
        self._glimpser.failed.disconnect(self.failed)  # the whole run's job reports it
        for signal in (self.moved, self.fitted, self.time_changed, self.display_changed):
            signal.connect(self._take_a_glimpse)
        self.reader.failed.connect(self._step_back)

    @property
    def model(self) -> Model | None:
        return self.models.shown

    @property
    def unfit(self) -> str:
        """Why the run shown can be played but not fitted, if so."""
        fom = self.subject.fom if self.subject else None
        if isinstance(fom, RemeshedRun):
            return f"{fom.change} A remeshed run can be played and measured, but not fitted."
        return "A model needs two snapshots or more." if fom and len(fom.times) < 2 else ""

    @property
    def opening(self) -> bool:
        return self.fitter.busy and not self._fitting

    @property
    def settings(self) -> Wanted:
        """Those being fitted, so that changes add up. Else the models', or those first asked for."""
        if self.fitter.busy and self._fitting:
            return self._fitting
        model, rival, _ = self.models
        if model:
            return Wanted(model.settings, rival.settings if rival else None)
        return Wanted(self.origin.settings or Settings(), self.origin.rival)

    @property
    def in_view(self) -> Subject | None:
        """While `subject` lags behind the controls, a glimpse of what it will be."""
        return self._glimpse or self.subject

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.workers)

    def add_worker(self, cancellable: bool = False) -> Worker:
        """A thread that reports its errors, and ends with the window. A cancellable one shows progress."""
        self.workers.append(worker := Worker(self))
        worker.failed.connect(self.failed)
        if cancellable:
            self.cancellable_added.emit(worker)
        return worker

    def open(self, session: Session) -> None:
        """What is open stays until the new study's first run has been read."""
        self._fitting = None
        self.fitter.start(partial(open_session, session), self._take_opened)
        self.fit_started.emit()

    def session(self) -> Session:
        settings, rival = (model.settings if model else None for model in (self.model, self.models.rival))
        now: dict[str, Any] = {"time": self.time, "until": self.until, "display": self.display}
        return replace(self.origin, settings=settings, rival=rival, at=self.parameters, **now)

    def fit(self, settings: Settings, rival: Settings | None = None) -> None:
        self._fitting = Wanted(settings, rival)
        self.fitter.start(partial(fitted_models, self.study, self.models, self._fitting), self._take_models)
        self.fit_started.emit()

    def move_to(self, parameters: Mapping[str, float]) -> None:
        self.parameters = Parameters(parameters)
        self.asked.emit()
        self.moved.emit()
        self._refresh(DRAG_PAUSE)

    def forecast_to(self, until: float | None) -> None:
        self.asked.emit()
        self.until = until
        self._refresh()

    def seek(self, time: float) -> None:
        """Go to the nearest snapshot."""
        before, self._wanted_time = self.time, time
        if self.subject:
            self.time = self.subject.times.item(nearest_frames(self.subject.times, np.array(time)))
        if self.time != before:
            self.time_changed.emit()

    def change_display(self, **changes: Any) -> None:
        try:
            self.display = replace(self.display, **changes)
        except InputError as error:
            self.failed.emit(str(error))
        self.display_changed.emit()

    def animate(self, shape: ArrayLike | None, label: str = "mode") -> None:
        """Oscillate a real or complex mode (I, 3) on the membrane. None ends it."""
        mode = None if shape is None else Mode(np.asarray(shape), label)
        self.change_display(mode=mode, oscillate=bool(mode))

    def export(self, path: str, write: Callable[[Progress], object]) -> None:
        if self.exporter.busy:
            self.failed.emit(f"{path} was not written: another export is running. Wait for it, or cancel it.")
        else:
            self.exporter.start(write, lambda _: self.saved.emit(path))

    def request(self) -> Request:
        return Request(self.study, self.models, self.parameters, self.until)

    def subject_job(self) -> Callable[[Progress], Subject]:
        """A job that gives the subject of the controls as they are now, which `subject` may lag behind."""
        request, subject = self.request(), self.subject
        return (lambda _: subject) if subject and not self.lagging else partial(request.subject, subject)

    @property
    def lagging(self) -> bool:
        return self._answered != self.request()

    def close(self) -> None:
        for worker in self.workers:
            worker.cancel()
        for worker in self.workers:
            worker.close()

    def _take_opened(self, opened: Opened) -> None:
        self.reader.cancel()
        self._glimpse = None
        self.name, self.origin, self.study, self.models, self.subject = opened
        self.parameters, self.until = Parameters(self.origin.at), self.origin.until
        self.display, self._wanted_time = self.origin.display, self.origin.time
        self._answered = self.request()
        self.opened.emit()
        self.display_changed.emit()
        self._show(self.request(), opened.subject)
        if not self.unfit:
            self.fit(self.origin.settings or self.settings.shown, self.origin.rival)

    def _take_models(self, models: Models) -> None:
        self.models = models
        if self.model and isinstance(self.display.mode, int):
            self.change_display(mode=min(self.display.mode, *(each.ranks[0] for each in models if each)))
        self.fitted.emit()
        self._refresh()

    def _step_back(self) -> None:
        """After a forecast or a place that cannot be shown, the controls go back to what is."""
        if self.until is not None:
            self.until = None
            self._refresh()
        elif self._answered and self._answered.at != self.parameters:
            self.parameters = self._answered.at
            self._refresh()
            self.moved.emit()

    def _refresh(self, pause: float = 0) -> None:
        request = self.request()
        self.reader.start(partial(request.subject, self.subject), partial(self._show, request), pause)

    def _take_a_glimpse(self) -> None:
        """One at a time, so that a drag shows each as it comes, and ends on the latest."""
        whole, (model, rival, _), at = self.subject, self.models, self.parameters
        times = self.display.instants or (self.time,)
        if not (whole and whole.rom and model and self.lagging) or self._glimpser.busy:
            return
        self._glimpsed_for = self.models, at, times
        self._glimpser.start(lambda _: whole.glimpse(model, rival, at, times), self._show_glimpse)

    def _show_glimpse(self, glimpse: Subject) -> None:
        self._glimpser.cancel()
        self._glimpse = glimpse
        self.glimpsed.emit()
        if self._glimpsed_for != (self.models, self.parameters, self.display.instants or (self.time,)):
            self._take_a_glimpse()

    def _show(self, request: Request, subject: Subject) -> None:
        self._glimpser.cancel()
        self.subject, self._answered, self._glimpse = subject, request, None
        self.seek(self._wanted_time)
        self.shown.emit()
