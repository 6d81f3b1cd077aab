"""Opening whatever a path holds."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.choices import NONE, Choices, read_choices, save_choices
from capsule_viewer.io.geometry import channel_from, placed
from capsule_viewer.io.hdf5 import SUFFIXES, check_exists, check_hdf5, kind_of
from capsule_viewer.io.model_file import load_model
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.run_names import left_out_among
from capsule_viewer.io.sample import sample_study
from capsule_viewer.io.study_file import read_study_file
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.model import Model

if TYPE_CHECKING:
    from capsule_viewer.io.finding.survey import Survey

SAMPLE = "sample"
FOR_ANY_STUDY = {"channel", "length", "wall", "leave_out", "skip_bad"}


class IncompleteWarning(UserWarning):
    """A study was opened without some snapshots or runs."""


def load(
    path: PathLike,
    channel: Channel | None = None,
    length: float | None = None,
    *,
    progress: Progress = silent,
    **choices: Any,
) -> Study:
    """Open a solver's file or folder, or a study file. `choices` are the fields of `Choices`.

    Snapshots are read when they are asked for. The study's `notes` say what was found odd.
    """
    study, losses = _read(path, Choices(channel=channel, length=length).changed(**choices), progress)
    for loss in losses:
        warnings.warn(loss, IncompleteWarning, stacklevel=2)
    return study


def open_any(
    name: str,
    channel: Channel | None = None,
    length: float | None = None,
    *,
    progress: Progress = silent,
    **choices: Any,
) -> Study | Model:
    """What a user names in a front end, which shows the notes itself: `sample`, a study or a model."""
    chosen = Choices(channel=channel, length=length).changed(**choices)
    if name == SAMPLE:
        return _adjusted(sample_study(), name, chosen)
    if kind_of(Path(name).expanduser()) == "model":
        return load_model(name)
    return _read(name, chosen, progress)[0]


def needs_import(name: str) -> bool:
    """Whether `name` is a solver's own output, rather than the sample or a file of ours."""
    path = Path(name).expanduser()
    return name != SAMPLE and path.exists() and path.suffix.lower() != ".json" and not kind_of(path)


def look_at(path: PathLike, choices: Choices, progress: Progress = silent) -> "Survey":
    """What a solver's files hold, bad runs included."""
    from capsule_viewer.io.finding.survey import survey  # opening a model needs none of the readers

    with _reading(path):
        return survey(*resolved(path, choices), progress)


def save_answers(name: str, choices: Choices, target: PathLike) -> None:
    """Write a small study file that opens `name` with `choices`."""
    if name == SAMPLE:
        raise InputError("The sample has no files for a study file to name. Give a solver's folder.")
    save_choices(*resolved(name, choices), target)


def _read(path: PathLike, choices: Choices, progress: Progress) -> tuple[Study, list[str]]:
    with _reading(path):
        data, choices = resolved(path, choices)
        if kind_of(data):
            return _adjusted(read_study_file(data), str(data), choices), []
    found = look_at(data, choices, progress)
    return found.study(), found.losses


def resolved(path: PathLike, choices: Choices) -> tuple[Path, Choices]:
    """The data and the choices, which override those of a study file."""
    check_exists(data := Path(path).expanduser())
    if data.suffix.lower() == ".json" and data.is_file():
        data, saved = read_choices(data)
        check_exists(data)
        choices = saved.changed(**choices.given | {"leave_out": (*saved.leave_out, *choices.leave_out)})
    if data.suffix.lower() in SUFFIXES and data.is_file():
        check_hdf5(data)
    return data, choices


def _adjusted(study: Study, name: str, choices: Choices) -> Study:
    for choice in choices.given.keys() - FOR_ANY_STUDY:
        raise InputError(
            f"{name} has been read already, so {choice} cannot change it. Open the solver's own files."
        )
    out = left_out_among([source.name for source in study.sources], choices.leave_out)
    kept = [source for source in study.sources if source.name not in out]
    study = Study(kept, study.channel, study.given_length, study.notes, study.length_origin) if out else study
    walls = channel_from(Path(choices.wall).expanduser()) if choices.wall and choices.wall != NONE else None
    return placed(study, walls, choices.channel, choices.length)


@contextmanager
def _reading(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{error.filename or path} cannot be read: {error.strerror}. Check the path."
        ) from error
