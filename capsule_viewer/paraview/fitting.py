"""The filters that fit a model: the ROM, and its modes."""

from pathlib import Path
from typing import Any

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, whole_number
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import Study
from capsule_viewer.paraview.datasets import add_arrays, to_table
from capsule_viewer.paraview.filter import Filter
from capsule_viewer.paraview.predicting import Predicting
from capsule_viewer.paraview.readers import StudyReader
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import Settings
from capsule_viewer.reduction.ranks import information_content

SETTINGS = {
    "dynamics": "Dynamics",
    "ric": "InformationContent",
    "tolerance": "Tolerance",
    "clusters": "Clusters",
    "kernel": "Kernel",
    "centres": "Centres",
    "centre_choice": "CentreChoice",
    "sigma": "Sigma",
}


class Fitting(Filter):
    def model(self) -> Model:
        def fitted() -> Model:
            from capsule_viewer.pipeline.fitting import fit

            study = source if isinstance(source, Study) else source.alone
            return fit(self.placed(study), settings, progress=self.progress)

        settings = self._settings()
        source = self.study_reader().study() if self.values.get("AllRuns") else self.moving_recording()
        model = self.remembered("fit", (source, self.values.get("Length"), settings.truncation), fitted)
        return self.remembered("model", (model, settings), lambda: model.changed(**vars(settings)))

    def study_reader(self) -> StudyReader:
        def checked() -> StudyReader:
            if not isinstance(reader, StudyReader):
                raise InputError(
                    "All Runs needs a study, and the input is one run. "
                    "Apply the filter straight to a Capsule Study Reader, or untick All Runs."
                )
            return reader

        reader = self.own_producer()
        return self.remembered("reader", reader, checked)

    def _settings(self) -> Settings:
        chosen = self.given(**SETTINGS)
        if any(ranks := self.values.get("Ranks", ())):
            chosen["ranks"] = tuple(ranks)
        if (weight := self.values.get("Tikhonov", -1)) >= 0:
            chosen["tikhonov"] = weight
        return self.remembered("settings", chosen, lambda: Settings(**chosen))


class Rom(Fitting, Predicting):
    recording = Predicting.recording
    second_output = "vtkPolyData"

    def __init__(self) -> None:
        super().__init__()
        self._written: set[str] = set()

    def outputs(self, time: float) -> tuple[Any, Any]:
        model, path, replace = self.model(), self.values.get("ModelFile"), self.values.get("ReplaceModelFile")
        if path:
            with self.reporting():
                self.remembered(
                    "file", (model, path, replace), lambda: self._save(model, path, bool(replace))
                )
        return super().outputs(time)

    def _save(self, model: Model, path: str, replace: bool) -> None:
        """Opening a saved state comes here too, and must not undo a later fit to the same name."""
        from capsule_viewer.io.hdf5 import kind_of
        from capsule_viewer.io.model_file import load_model

        if replace or path in self._written or kind_of(Path(path).expanduser()) != "model":
            model.save(path)
        elif not _alike(load_model(path), model):
            raise InputError(
                f"{path} holds another model, so it is kept. Choose another name, or tick Replace Model File."
            )
        self._written.add(path)

    def offered(self) -> tuple[dict[str, tuple[float, float]], Parameters]:
        if not isinstance(reader := self.own_producer(), StudyReader):
            return {}, Parameters()
        study = reader.study()
        columns = zip(study.parameter_names, study.samples.T, strict=True)
        ranges = {name: (float(values.min()), float(values.max())) for name, values in columns}
        return ranges, Parameters({name: reader.source().parameters[name] for name in ranges})

    def parameters(self) -> Parameters:
        """A model of one run is at that run's."""
        return super().parameters() if self.values.get("AllRuns") else self.model().space.central()

    def times(self) -> Array:
        known = self.input_times()
        return self.until_the_end(known, 1) if known.size else known


class Modes(Fitting):
    def outputs(self, time: float) -> tuple[Any, Any]:
        model, surface = self.model(), self.recording().surface(time)
        count = self.values.get("NumberOfModes", 0)
        count = self.remembered("count", count, lambda: whole_number("Number Of Modes", count))
        modes = model.spatial_modes[: count or None]
        add_arrays(surface.GetPointData(), {f"mode_{n + 1:02d}": mode for n, mode in enumerate(modes)})
        self.warn(*model.notes)
        return surface, self.remembered("table", model, lambda: _spectra(model))


def _alike(one: Model, other: Model) -> bool:
    spectra = [np.concatenate(each.singular_values) for each in (one, other)]
    if (one.settings, one.ranks, one.length, len(spectra[0])) != (
        other.settings,
        other.ranks,
        other.length,
        len(spectra[1]),
    ):
        return False
    return bool(np.abs(spectra[0] - spectra[1]).max() <= 1e-9 * spectra[0].max())


def _spectra(model: Model) -> Any:
    """A row for each mode. The shorter spectra end in NaN."""
    spatial, parameter, time = model.singular_values
    columns = {
        "singular_value": spatial,
        "information_content": information_content(spatial),
        "parameter_singular_value": parameter,
        "time_singular_value": time,
    }
    rows = max(map(len, columns.values()))
    padded = {name: np.append(each, np.full(rows - len(each), np.nan)) for name, each in columns.items()}
    return to_table(padded)
