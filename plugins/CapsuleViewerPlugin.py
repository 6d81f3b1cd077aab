"""Capsule Viewer's readers and filters for ParaView. Load this file with Tools > Manage Plugins."""

import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIBRARY = HERE / "CapsuleViewerLibrary"
if LIBRARY.is_dir():
    sys.path.insert(0, str(LIBRARY))
elif (HERE.parent / "capsule_viewer").is_dir():  # a checkout
    sys.path.append(str(HERE.parent))
else:
    raise ImportError(f"{LIBRARY} is missing. Move the plugin's whole folder, and not this file alone.")

from paraview.util.vtkAlgorithm import smhint, smproperty, smproxy

from capsule_viewer import __version__
from capsule_viewer.dynamics.kernels import CENTRE_CHOICES, KERNELS
from capsule_viewer.dynamics.named import CENTRES, DYNAMICS, STEPPED
from capsule_viewer.membrane.material import LAWS, Material
from capsule_viewer.paraview import analysing, comparing, fitting, readers
from capsule_viewer.paraview.properties import (
    Property,
    attached,
    choice,
    command,
    parameters,
    path,
    selection,
    surface_input,
    time_steps,
    value,
)
from capsule_viewer.paraview.sliders import link_new_proxies
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, Settings

paraview_plugin_name = "CapsuleViewerPlugin"
paraview_plugin_version = __version__
link_new_proxies()

CHANNEL = '<RepresentationType port="1" view="RenderView" type="Wireframe"/>'
CHART = '<View port="1" type="XYChartView"/><PipelineIcon port="1" name="XYChartView"/>'
MENU = '<ShowInMenu category="Capsule"/>'
MODEL_FILES = '<ReaderFactory file_description="Capsule models" extensions="h5 hdf5"/>'
STUDY_FILES = '<ReaderFactory file_description="Capsule studies" extensions="h5 hdf5 json npz npy mat"/>'
STUDY_FOLDERS = (
    '<ReaderFactory file_description="Capsule study folders" filename_patterns="*" is_directory="1"/>'
)
RELOAD = '<ReloadFiles property="Reload"/>'


def proxy(
    kind: Callable[..., Callable[[type], type]], label: str, second: str, hints: str, *properties: Property
) -> Callable[[type], type]:
    """Register a class under a `label`, with outputs named Membrane and `second`."""

    def register(algorithm: type) -> type:
        content = smproperty.xml(attached(algorithm, properties, ["Membrane", second]))
        return kind(label=label, support_reload=False)(smhint.xml(hints)(content(algorithm)))

    return register


FILE = [time_steps(), command("Reload", "Read the files again.")]
INPUT = surface_input("Input", 0, "A surface that moves in time, from any reader or filter.")
LENGTH = value(
    "Length", 0.0, "ℓ, which errors are divided by. 0: the channel's half-width, else the mean rest radius."
).advanced()
FIELDS = [
    choice("Law", Material.law, LAWS, "The membrane law, for the tensions and the energy."),
    value("SkalakC", Material.C, "The area-dilation constant C of Skalak's law.").shown_if("Law", "skalak"),
    value("PoissonRatio", Material.nu, "Poisson's ratio in Hooke's law.").shown_if("Law", "hooke"),
    value("Inflation", 1.0, "The first snapshot's size over the stress-free size, such as 1.03.").advanced(),
    selection("Fields", "The membrane's fields to compute. Tensions and energy are over Gs.").advanced(),
]
ALL_RUNS = value(
    "AllRuns", False, "Fit every run of the Capsule Study Reader above, and not just the one that it shows."
)
RANKS = [
    value(
        "Ranks", (0, 0, 0), "Spatial, parameter and time ranks; for one run, K 1 M. 0 0 0: by the tolerance."
    ),
    value("Tolerance", 0.0, f"Choose the ranks by vertex error over ℓ. 0: {DEFAULT_TOLERANCE:g}.").advanced(),
    value(
        "InformationContent", 0.0, "Choose the ranks by RIC instead, such as 0.9999. 0: do not."
    ).advanced(),
    value("Clusters", Settings.clusters, "Groups of runs, each with its own HOSVD.").advanced(),
    LENGTH,
]


@proxy(
    smproxy.source,
    "Capsule Model Reader",
    "Channel",
    MODEL_FILES + CHANNEL + RELOAD,
    path("FileName", "A model file, as `capsule-viewer fit` or Capsule ROM writes.").advanced(),
    *FILE,
    *parameters("The parameters' values, in the model's order."),
    value("EndTime", 0.0, "The last time. Past the last snapshot, the model forecasts.").starting_at(
        "GetLastTime"
    ),
    *FIELDS,
)
class CapsuleModelReader(readers.ModelReader):
    """A reduced model's capsule at any parameters, with its fields and its error estimate."""


STUDY = [
    path("FileName", "A folder of runs, a solver's file, a study file, or the word sample.").advanced(),
    *FILE,
    value("Run", "", "The run to show, by its name or its number from 0.")
    .starting_at("GetRunName")
    .within("StringListDomain", "GetRunNames"),
    value("ChannelHalfWidth", 0.0, "The half-width of a square channel along x. 0: as the files say."),
    value("SolverArrays", True, "Read the solver's own point and cell arrays too."),
    LENGTH,
    value("TimeStep", 0.0, "The time between snapshots whose files state none. 0: as found.").advanced(),
    value("EndTime", 0.0, "Leave out later snapshots. 0: keep all.").advanced(),
    value("Cell", 0, "Of several cells in each file, the one to keep, from 1. 0: all.").advanced(),
    value("Files", "", "A pattern for the membrane's files, such as capsule_*.vtk.").advanced(),
    value("Displacement", "", "The array that moves a fixed mesh, or none. Empty: as found.").advanced(),
    value("Box", 0.0, "The length of a periodic box. 0: as estimated from the motion.").advanced(),
    path("Mesh", "The mesh that files of bare coordinates belong to. Empty: as found.").advanced(),
    path("Wall", "A mesh of the channel's walls, or none. Empty: as found.").advanced(),
    path("ParameterTable", "A table of each run's parameters, or none. Empty: as found.").advanced(),
    value("LeaveOut", "", "A run's name, or a pattern with * and ?, to leave out.").advanced(),
    value("SkipBad", False, "Open the study without the runs that cannot be read.").advanced(),
]


@proxy(smproxy.source, "Capsule Study Reader", "Channel", STUDY_FILES + CHANNEL + RELOAD, *STUDY)
class CapsuleStudyReader(readers.StudyReader):
    """Any run of a study that Capsule Viewer opens."""


# A reader's patterns hold for files and folders alike, so one that took both would claim every file.
@proxy(smproxy.source, "Capsule Study Folder Reader", "Channel", STUDY_FOLDERS + CHANNEL + RELOAD, *STUDY)
class CapsuleStudyFolderReader(readers.StudyReader):
    """Capsule Study Reader, as File > Open offers it for a folder."""


@proxy(
    smproxy.filter,
    "Capsule ROM",
    "Channel",
    MENU + CHANNEL,
    INPUT,
    time_steps(),
    ALL_RUNS,
    *(each.shown_if("AllRuns", "1") for each in parameters("With AllRuns, the values in the study's order.")),
    choice("Dynamics", Settings.dynamics, DYNAMICS, "; ".join(map(": ".join, DYNAMICS.items())) + "."),
    choice("Kernel", Settings.kernel, KERNELS, "The kernel of the features.").shown_if("Dynamics", *CENTRES),
    value("Centres", 0, "The number of the kernel's centres. 0: automatic.").shown_if("Dynamics", *CENTRES),
    choice("CentreChoice", Settings.centre_choice, CENTRE_CHOICES, "How the centres are picked.").shown_if(
        "Dynamics", *CENTRES
    ),
    value("Sigma", 0.0, "The kernel's width, over the largest ‖a‖. 0: automatic.").shown_if(
        "Dynamics", *CENTRES
    ),
    value("Tikhonov", -1.0, "The weight, over the largest ‖a‖. Negative: automatic.").shown_if(
        "Dynamics", *STEPPED
    ),
    *RANKS,
    value("EndTime", 0.0, "The last time. Past the input's, the model forecasts. 0: the input's last."),
    *FIELDS,
    path("ModelFile", "Where to save the model after each fit, ending in .h5. Empty: nowhere.").hinted(
        "AcceptAnyFile"
    ),
    value("ReplaceModelFile", False, "Save even over a model that this filter did not write.").shown_if(
        "ModelFile", "", inverse=True
    ),
)
class CapsuleROM(fitting.Rom):
    """Fit a reduced model to a run or to a whole study, and play or forecast it."""


@proxy(
    smproxy.filter,
    "Capsule Modes",
    "Singular Values",
    MENU + CHART,
    INPUT,
    ALL_RUNS,
    value("NumberOfModes", 0, "How many modes become point arrays. 0: all that the fit keeps."),
    *RANKS,
)
class CapsuleModes(fitting.Modes):
    """The HOSVD's spatial modes as point arrays, and its singular values as a table."""


@proxy(
    smproxy.filter,
    "Capsule Shape Error",
    "Error",
    MENU + CHART,
    surface_input("Input", 0, "The surface that carries the distances. It may stand still."),
    surface_input(
        "Reference", 1, "The surface to measure against. It may have another mesh, or stand still."
    ),
    LENGTH,
)
class CapsuleShapeError(comparing.ShapeError):
    """The distance from each vertex to another surface, and the shape error against time as a table."""


@proxy(
    smproxy.filter,
    "Capsule Switching DMD",
    "Activations",
    MENU + CHART,
    INPUT,
    choice("Method", "switching", analysing.METHODS, "Only switching DMD turns modes on and off."),
    value("Rank", 0, "The number of modes, counting a conjugate pair as two. 0: automatic."),
    choice("Kernel", analysing.AUTOMATIC, analysing.KERNELS, "Of the switches' prior.").shown_if(
        "Method", "switching"
    ),
    value("TimeScale", 0.0, "Of the switches' prior. 0: automatic.").shown_if("Method", "switching"),
)
class CapsuleSwitchingDMD(analysing.DynamicModes):
    """The dynamic modes of the membrane's velocity as point arrays, and when each is on as a table."""


@proxy(
    smproxy.filter,
    "Capsule Measures",
    "Measures",
    MENU + CHART,
    INPUT,
    *FIELDS,
    value("Plane", "", "The flow's axis and one across it, such as xz. Empty: as found.").advanced(),
    value("FlowSpeed", 1.0, "V in the run's units, which the centroid's velocity is divided by.").advanced(),
)
class CapsuleMeasures(analysing.Measuring):
    """The membrane's strains and tensions as arrays, and its measures against time as a table."""
