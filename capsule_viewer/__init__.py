"""Reduced models of microcapsule simulations. Each name is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from capsule_viewer.base.errors import Cancelled as Cancelled
    from capsule_viewer.base.errors import ExtrapolationWarning as ExtrapolationWarning
    from capsule_viewer.base.errors import InputError as InputError
    from capsule_viewer.io.loading import load as load
    from capsule_viewer.io.model_file import load_model as load_model
    from capsule_viewer.io.outline import load_outline as load_outline
    from capsule_viewer.io.sample import sample_study as sample_study
    from capsule_viewer.io.series import save_series as save_series
    from capsule_viewer.io.study_file import pack as pack
    from capsule_viewer.membrane.channel import Channel as Channel
    from capsule_viewer.membrane.distance import shape_error as shape_error
    from capsule_viewer.membrane.laws import tensions as tensions
    from capsule_viewer.membrane.material import Material as Material
    from capsule_viewer.membrane.measures import measure as measure
    from capsule_viewer.membrane.run import Run as Run
    from capsule_viewer.membrane.study import Study as Study
    from capsule_viewer.modal.analysis import ModeSettings as ModeSettings
    from capsule_viewer.modal.analysis import analyse_run as analyse_run
    from capsule_viewer.modal.analysis import analyse_table as analyse_table
    from capsule_viewer.modal.probabilistic import probabilistic_dmd as probabilistic_dmd
    from capsule_viewer.modal.standard import dmd as dmd
    from capsule_viewer.modal.switching import switching_dmd as switching_dmd
    from capsule_viewer.pipeline.adding import add_runs as add_runs
    from capsule_viewer.pipeline.comparison import Comparison as Comparison
    from capsule_viewer.pipeline.comparison import compare as compare
    from capsule_viewer.pipeline.diagnosis import diagnose as diagnose
    from capsule_viewer.pipeline.fitting import fit as fit
    from capsule_viewer.pipeline.identification import identify as identify
    from capsule_viewer.pipeline.maps import measure_map as measure_map
    from capsule_viewer.pipeline.model import Model as Model
    from capsule_viewer.pipeline.settings import Settings as Settings
    from capsule_viewer.pipeline.validation import validate as validate
    from capsule_viewer.reduction.hosvd import hosvd as hosvd
    from capsule_viewer.views.camera import Camera as Camera
    from capsule_viewer.views.display import Display as Display
    from capsule_viewer.views.display import Mode as Mode
    from capsule_viewer.views.figures import save_figure as save_figure
    from capsule_viewer.views.picture import render as render
    from capsule_viewer.views.report.writing import report as report

__version__ = "0.1.0"
_MODULES = {
    "Camera": "views.camera",
    "Cancelled": "base.errors",
    "Channel": "membrane.channel",
    "Comparison": "pipeline.comparison",
    "Display": "views.display",
    "ExtrapolationWarning": "base.errors",
    "InputError": "base.errors",
    "Material": "membrane.material",
    "Mode": "views.display",
    "ModeSettings": "modal.analysis",
    "Model": "pipeline.model",
    "Run": "membrane.run",
    "Settings": "pipeline.settings",
    "Study": "membrane.study",
    "add_runs": "pipeline.adding",
    "analyse_run": "modal.analysis",
    "analyse_table": "modal.analysis",
    "compare": "pipeline.comparison",
    "diagnose": "pipeline.diagnosis",
    "dmd": "modal.standard",
    "fit": "pipeline.fitting",
    "hosvd": "reduction.hosvd",
    "identify": "pipeline.identification",
    "load": "io.loading",
    "load_model": "io.model_file",
    "load_outline": "io.outline",
    "measure": "membrane.measures",
    "measure_map": "pipeline.maps",
    "pack": "io.study_file",
    "probabilistic_dmd": "modal.probabilistic",
    "render": "views.picture",
    "report": "views.report.writing",
    "sample_study": "io.sample",
    "save_figure": "views.figures",
    "save_series": "io.series",
    "shape_error": "membrane.distance",
    "switching_dmd": "modal.switching",
    "tensions": "membrane.laws",
    "validate": "pipeline.validation",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
