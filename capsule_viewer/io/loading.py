"""Opening whatever a path holds."""

from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.hdf5 import SUFFIXES, check_exists, kind_of
from capsule_viewer.io.model_file import load_model
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.sample import sample_study
from capsule_viewer.io.study_file import read_study_file
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.model import Model

SAMPLE = "sample"


def load(
    path: PathLike,
    channel: Channel | None = None,
    length: float | None = None,
    *,
    progress: Progress = silent,
) -> Study:
    """Open a folder of runs, a .pvd series or a packed study. Snapshots are read when they are asked for."""
    try:
        return _read(Path(path).expanduser(), progress).with_geometry(channel, length)
    except OSError as error:
        raise InputError(
            f"{error.filename or path} cannot be read: {error.strerror}. Check the path."
        ) from error


def open_any(
    name: str, channel: Channel | None = None, length: float | None = None, *, progress: Progress = silent
) -> Study | Model:
    """What a user names in a front end: `sample`, a study or a model."""
    if name == SAMPLE:
        return sample_study().with_geometry(channel, length)
    if kind_of(Path(name).expanduser()) == "model":
        return load_model(name)
    return load(name, channel, length, progress=progress)


def _read(path: Path, progress: Progress) -> Study:
    check_exists(path)
    if path.is_dir() or path.suffix.lower() == ".pvd":
        from capsule_viewer.io.folder import read_runs  # VTK is slow to import

        return read_runs(path, progress)
    if path.suffix.lower() in SUFFIXES or kind_of(path):
        return read_study_file(path)
    raise InputError(
        f"{path} is not a study. Give a folder of runs, a run's .pvd file, or a packed .h5 study."
    )
