"""The workspace's background work, as plain functions of values that cannot change."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.io.loading import SAMPLE, open_any
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.pipeline.space import central_sample
from capsule_viewer.views.session import SUFFIX, Session, load_session
from capsule_viewer.views.subject import Subject, predicted


class Models(NamedTuple):
    """The other two are cut from `base`, the latest decomposition, so that a lowered rank can rise again."""

    shown: Model | None = None
    rival: Model | None = None
    base: Model | None = None


class Wanted(NamedTuple):
    shown: Settings
    rival: Settings | None


class Opened(NamedTuple):
    """`name` is what the user asked for, which may be a workspace."""

    name: str
    session: Session
    study: Study | None
    models: Models
    subject: Subject


class Request(NamedTuple):
    study: Study | None
    models: Models
    at: Parameters
    until: float | None

    def subject(self, before: Subject | None, progress: Progress) -> Subject:
        """The solver's run is taken from the subject `before`, if that has the right one."""
        study, model = self.study, self.models.shown
        subject = model and predicted(model, study, self.at, self.until, self.models.rival)
        if study:
            source, fom = study.sources[study.nearest(self.at)], before.fom if before else None
            if not (fom and fom.parameters == source.parameters):
                [fom] = in_parallel(
                    lambda s: s.read(), [source], progress, f"Reading {Path(source.name).name}"
                )
            subject = (subject or Subject(study.length, study.channel)).against(fom, progress)
        assert subject
        return subject


def open_session(session: Session, progress: Progress) -> Opened:
    progress(f"Opening {Path(session.source).name}", 0, 0)
    name = _absolute(session.source)
    if session.source.lower().endswith(SUFFIX):
        session = load_session(session.source)
    found = open_any(session.source, session.channel, session.length, progress=progress, **session.reading)
    if isinstance(found, Model):
        study, models, at = None, Models(found, None, found), found.space.central()
    else:
        study, models, at = found, Models(), found.sources[central_sample(found.samples)].parameters
    at = Parameters(session.at) if session.at.keys() == at.keys() else at
    subject = Request(study, models, at, None).subject(None, progress)
    return Opened(name, replace(session, source=_absolute(session.source), at=at), study, models, subject)


def fitted_models(study: Study | None, models: Models, asked: Wanted, progress: Progress) -> Models:
    """The study is decomposed again only if no model at hand can give the settings."""
    base = models.base

    def model_with(wanted: Settings) -> Model:
        nonlocal base
        for model in models:
            if model and model.settings.truncation == wanted.truncation:
                return model if model.settings == wanted else model.changed(**vars(wanted))
        try:
            if base:
                return base.changed(**vars(wanted))
        except InputError:
            if not study:
                raise
        assert study
        base = fit(study, wanted, progress=progress)
        return base

    shown = model_with(asked.shown)
    _ = shown.errors  # computed here, so that the window's thread need not
    return Models(shown, model_with(asked.rival) if asked.rival else None, base)


def _absolute(name: str) -> str:
    return name if name == SAMPLE else str(Path(name).expanduser().absolute())
