"""Pictures and films of FOM against ROM, with or without a display."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from PIL import Image

from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import slack
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import central_sample
from capsule_viewer.views.display import Display
from capsule_viewer.views.film import save_film
from capsule_viewer.views.output import FILMS, PICTURES, Output
from capsule_viewer.views.sheet import open_sheet
from capsule_viewer.views.style import POINTS
from capsule_viewer.views.subject import Moment, Subject, predicted


def render(
    source: Study | Model,
    path: PathLike,
    at: Mapping[str, float] | None = None,
    *,
    time: float | None = None,
    until: float | None = None,
    model: Model | None = None,
    rival: Model | None = None,
    display: Display | None = None,
    progress: Progress = silent,
    **output: Any,
) -> Path:
    """Picture or film a study against its `model` (by default, fitted now), or a model alone.

    It shows the parameters `at` (the central run) at `time` (the last), forecast as far as `until`.
    `rival` is a second model. `output` holds size, dpi, transparent, plot, and a film's over, frames and fps.
    """
    if unknown := output.keys() - (known := [field.name for field in fields(Output)]):
        raise InputError(f"render has no option {min(unknown)!r}. Choose from {', '.join(known)}.")
    target, chosen, display = checked_target(path, *PICTURES, *FILMS), Output(**output), display or Display()
    times = [finite_number("A time", each) for each in (time, until, *display.instants) if each is not None]
    if isinstance(source, Study) and display.layout == "fom" and not model:
        subject = _solver_s_run(source, at)
    else:
        study = source if isinstance(source, Study) else None
        model = source if isinstance(source, Model) else model or fit(source, progress=progress)
        subject = predicted(model, study, at or model.space.central(), max(times, default=None), rival)
        if study:
            subject = subject.against(study[study.nearest(subject.run.parameters)], progress)
    (first, last), margin = subject.times[[0, -1]], slack(subject.times)
    for each in (each for each in times if not first - margin <= each <= last + margin):
        raise InputError(f"t = {each:g} is outside the run. Ask for {first:g} ≤ t ≤ {last:g}.")
    return save_view(target, Moment(subject, display, last if time is None else time), chosen, progress)


def save_view(path: PathLike, moment: Moment, output: Output, progress: Progress = silent) -> Path:
    """A film or a picture, by the ending of `path`."""
    target = checked_target(path, *PICTURES, *FILMS)
    if (suffix := target.suffix.lower()) in FILMS:
        save_film(target, moment, output, progress)
        return target
    if output.over != Output.over or output.frames:
        raise InputError(
            f"{target.name} is one picture, but over and frames are a film's. Write a .mp4 or .gif."
        )
    if output.transparent and suffix.startswith(".jp"):
        raise InputError(f"{target.name} cannot be transparent. Write a .png or .tif.")
    progress("Drawing", 0, 0)
    with open_sheet(moment.subject, moment.display, output) as sheet:
        image = Image.fromarray(sheet(moment)).convert("RGBA" if output.transparent else "RGB")
    options: dict[str, Any] = {"compression": "tiff_lzw"} if suffix.startswith(".tif") else {"quality": 95}
    with replacing(target) as draft:
        image.save(draft, dpi=(output.dpi or round(72 * output.em / POINTS),) * 2, **options)
        progress("Drawing", 1, 1)
    return target


def _solver_s_run(study: Study, at: Mapping[str, float] | None) -> Subject:
    """The FOM alone needs no model, so it works for runs that cannot be fitted."""
    found = [n for n, source in enumerate(study.sources) if at and source.parameters.includes(at)]
    if at and not found:
        raise InputError(f"The study has no run at {dict(at)}. Choose one of its runs, or show the ROM.")
    return Subject(
        study.length, study.channel, fom=study[found[0] if found else central_sample(study.samples)]
    )
