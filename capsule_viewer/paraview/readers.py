"""The readers of model files and of studies."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.io.choices import FORMAT
from capsule_viewer.io.run_names import short_names
from capsule_viewer.membrane.channel import Channel
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import RunSource, Study
from capsule_viewer.paraview.algorithm import Algorithm
from capsule_viewer.paraview.choices import CHOICES
from capsule_viewer.paraview.datasets import add_notes, walls
from capsule_viewer.paraview.predicting import Predicting
from capsule_viewer.paraview.recording import Recording
from capsule_viewer.paraview.run_algorithm import RunAlgorithm
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import central_sample

RUNS_NAMED = 3
JSON_HEAD = 2**16  # bytes, in which a study file names its format


class ModelReader(Predicting):
    def CanReadFile(self, name: str) -> int:
        return int(_kind(self, name) == "model")

    def GetLastTime(self) -> float:
        with self.reporting():
            return float(self.model().times[-1])
        return 0.0

    def model(self) -> Model:
        def load() -> Model:
            from capsule_viewer.io.model_file import load_model

            path = Path(name := _file_name(self)).expanduser()
            if path.is_dir():
                raise InputError(f"{name} is a folder. Open it with Capsule Study Reader.")
            return load_model(name)

        return self.remembered("model", self.values.get("FileName"), load)

    def offered(self) -> tuple[dict[str, tuple[float, float]], Parameters]:
        space = self.model().space
        return space.ranges, space.central()

    def times(self) -> Array:
        return self.until_the_end(self.model().times, self.model().vertices)


class StudyReader(RunAlgorithm):
    def CanReadFile(self, name: str) -> int:
        if name.lower().endswith(".json"):
            with suppress(OSError), Path(name).open("rb") as file:
                return int(FORMAT.encode() in file.read(JSON_HEAD))
        return int(_kind(self, name) != "model")

    def GetRunNames(self) -> list[str] | None:
        with self.reporting():
            return _run_names(self.study())
        return None

    def GetRunName(self) -> str:
        with self.reporting():
            return _run_names(self.study())[self.study().sources.index(self.source())]
        return ""

    def study(self) -> Study:
        def load() -> Study:
            from capsule_viewer.io.loading import open_any

            channel = Channel(half_width) if half_width else None
            found = open_any(_file_name(self), channel, progress=self.progress, **choices)
            if isinstance(found, Model):
                raise InputError(f"{_file_name(self)} is a model file. Open it with Capsule Model Reader.")
            return found

        choices, half_width = self.given(**CHOICES), self.values.get("ChannelHalfWidth")
        return self.remembered("study", (self.values.get("FileName"), half_width, choices), load)

    def source(self) -> RunSource:
        study, name = self.study(), self.values.get("Run")
        return self.remembered("source", (study, name), lambda: _named(study, name))

    def times(self) -> Array:
        return self.source().times

    def recording(self) -> Recording:
        source = self.source()
        return self.remembered("run", source, lambda: Recording(source.read(), self.study()))

    def outputs(self, time: float) -> tuple[Any, Any]:
        recording = self.recording()
        run, study = recording.run, recording.study
        surface = recording.surface(time, self.values.get("SolverArrays", True))
        add_notes(surface, notes := tuple(dict.fromkeys((*study.notes, *run.notes))))
        self.warn(*notes)
        ends = np.vstack([run.mesh_at(0)[0], run.mesh_at(len(run.times) - 1)[0]])
        return surface, self.remembered("walls", recording, lambda: walls(study.channel, ends))


def _run_names(study: Study) -> list[str]:
    """Without the study's folder, so that a saved state finds its run once that has moved."""
    return short_names([source.name for source in study.sources])


def _named(study: Study, name: str | None) -> RunSource:
    """By its name or its number from 0. With neither, the run in the middle of the study."""
    if not name:
        return study.sources[central_sample(study.samples)]
    names = _run_names(study)
    for known in (names, list(map(str, range(len(names))))):
        if name in known:
            return study.sources[known.index(name)]
    raise InputError(
        f"The study has no run {name!r}. Give a number from 0 to {len(names) - 1}, "
        f"or a name such as {' or '.join(map(repr, names[:RUNS_NAMED]))}."
    )


def _file_name(reader: Algorithm) -> str:
    if not (name := reader.values.get("FileName")):
        raise InputError("FileName is empty. Give the path to open.")
    return str(name)


def _kind(reader: Algorithm, name: str) -> str | None:
    with reader.reporting():
        from capsule_viewer.io.hdf5 import kind_of

        return kind_of(Path(name))
    return None
