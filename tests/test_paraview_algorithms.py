"""The plugin's algorithms in plain VTK pipelines, and the folder that holds them."""

import numpy as np
import pytest
import pyvista as pv
import synthetic
from driving import choose_file
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkCommonTransforms import vtkTransform
from vtkmodules.vtkFiltersGeneral import vtkTransformFilter
from vtkmodules.vtkFiltersSources import vtkSphereSource

import capsule_viewer as cv
from capsule_viewer.membrane.channel import Wall
from capsule_viewer.membrane.fields import FIELDS, field
from capsule_viewer.modal import analysis, prior
from capsule_viewer.paraview import analysing, predicting
from capsule_viewer.paraview.analysing import DynamicModes, Measuring
from capsule_viewer.paraview.comparing import ShapeError
from capsule_viewer.paraview.datasets import walls
from capsule_viewer.paraview.fitting import Modes, Rom
from capsule_viewer.paraview.readers import ModelReader, StudyReader

AT = {"Ca": 0.07, "a_over_l": 0.65}


class Series(VTKPythonAlgorithmBase):
    """Someone else's reader."""

    def __init__(self, meshes, times):
        super().__init__(nInputPorts=0, outputType=meshes[0].GetClassName())
        self.meshes, self.times, self.reads = meshes, list(times), 0

    def RequestInformation(self, request, inputs, outputs):
        outputs.GetInformationObject(0).Set(Pipeline.TIME_STEPS(), self.times, len(self.times))
        outputs.GetInformationObject(0).Set(Pipeline.TIME_RANGE(), [self.times[0], self.times[-1]], 2)
        return 1

    def RequestData(self, request, inputs, outputs):
        time = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_TIME_STEP())
        vtkDataObject.GetData(outputs).ShallowCopy(self.meshes[np.abs(np.array(self.times) - time).argmin()])
        self.reads += 1
        return 1


def meshes_of(run):
    return [pv.PolyData.from_regular_faces(each.copy(), run.triangles.copy()) for each in run.positions]


def series(run):
    return Series(meshes_of(run), run.times)


def made(kind, *inputs, parameters=(), **values):
    algorithm = kind()
    for port, source in enumerate(inputs):
        algorithm.SetInputConnection(port, source.GetOutputPort())
    for name, value in values.items():
        algorithm.set(name, str(value) if name.endswith(("File", "FileName")) else value)
    for value in parameters:
        algorithm.AddParameter(value)
    return algorithm


def at(algorithm, time):
    algorithm.UpdateTimeStep(time)
    return [pv.wrap(algorithm.GetOutputDataObject(port)).copy() for port in range(2)]


@pytest.fixture
def said():
    usual, window = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    yield lambda: window.GetOutput().split("\n\n")[:-1]
    vtkOutputWindow.SetInstance(usual)


@pytest.fixture
def reader(model_file):
    return made(ModelReader, FileName=model_file, parameters=AT.values())


def test_a_long_run_is_predicted_in_blocks_with_the_same_fields(reader, model, monkeypatch):
    monkeypatch.setattr(predicting, "VERTICES_AT_ONCE", 1)
    reader.set("EndTime", 12.0)
    rom = model.predict(AT, model.times_until(12))
    for frame in (7, 0, 1, 8, 9, 15, 16, 40, 41, 59, 60):
        surface = at(reader, rom.times[frame] + 0.05)[0]
        np.testing.assert_allclose(surface.points, rom.positions[frame], atol=1e-12)
        np.testing.assert_allclose(surface.point_data["error_estimate"], rom.error_estimate[frame])
        for name in FIELDS:
            np.testing.assert_allclose(surface[name], field(rom, name, frame), atol=1e-7)


def test_fields_follow_the_law_and_the_tick_boxes(reader, model):
    reader.set("Law", "skalak")
    reader.set("SkalakC", 0.0)
    at(reader, 8)
    reader.GetFields().DisableArray("velocity")
    surface = at(reader, 8)[0]
    assert "velocity" not in surface.point_data
    np.testing.assert_allclose(
        surface["tension_max"], cv.tensions(model.predict(AT), "skalak", C=0)[-1, :, 1]
    )


def test_a_forecast_is_marked_and_extrapolation_is_said_once(reader, said):
    reader.set("EndTime", 12.0)
    assert [at(reader, time)[0].field_data["forecast"][0] for time in (8, 8.2)] == [0, 1]
    for value in (0.2, 0.21, 0.22):
        reader.slide(0, value)
        assert at(reader, 1)[0].n_points
    assert said() == [f"ModelReader: {predicting.EXTRAPOLATES}"]


def test_a_forecast_shares_the_time_bar_with_a_solver_that_writes_decimals(reader):
    reader.set("EndTime", 20.0)
    assert reader.GetTimestepValues()[41:] == [frame / 5 for frame in range(41, 101)]


@pytest.mark.parametrize("axis", "xyz")
def test_the_duct_surrounds_the_capsule_on_any_axis(axis):
    channel = cv.Channel(2.0, section="round", axis=axis, centre=(1, 2, 3))
    along = np.eye(3)["xyz".index(axis)]
    duct = pv.wrap(walls(channel, np.outer([0, 9], along) + channel.centre))
    offsets = duct.points - channel.centre
    np.testing.assert_allclose(np.linalg.norm(np.cross(offsets, along), axis=1), 2)
    assert (offsets @ along).min() < 0 < 9 < (offsets @ along).max()
    assert duct.area == pytest.approx(4 * np.pi * np.ptp(offsets @ along), rel=1e-3)


def test_a_wall_mesh_is_shown_as_it_is():
    vertices, triangles = synthetic.sphere()
    assert np.array_equal(
        pv.wrap(walls(cv.Channel(1.0, wall=Wall(vertices, triangles)), vertices)).points, vertices
    )


def test_the_study_reader_gives_any_run_with_the_solvers_arrays(tmp_path, study):
    run = study[4]
    arrays = {"force": run.positions * 2, "load": np.tile(run.times[:, None], len(run.triangles))}
    synthetic.write_study(
        [study[0], cv.Run(run.positions, run.triangles, run.times, run.parameters, arrays)], tmp_path
    )
    for name in ("1", "Ca0.1_a_over_l0.7"):
        surface = at(made(Measuring, made(StudyReader, FileName=tmp_path, Run=name)), 4)[0]
        assert np.array_equal(surface.point_data["force"], 2 * run.positions[20])
        assert (surface.cell_data["load"] == 4).all()
        assert surface.field_data["parameter:Ca"] == 0.1


def test_a_filter_reads_and_fits_once_and_again_only_after_a_change(study):
    source = series(study[0])
    rom = made(Rom, source)
    at(rom, 0)
    reads, model = source.reads, rom.model()
    for time in source.times:
        at(rom, time)
    rom.set("Dynamics", "affine")
    at(rom, 1)
    assert source.reads == reads
    assert rom.model().hosvd is model.hosvd
    source.meshes = meshes_of(study[8])
    source.Modified()
    np.testing.assert_allclose(at(rom, 8)[0].points, study[8].positions[-1], atol=1e-3)


def test_a_filter_leaves_its_input_at_the_time_shown(study):
    source = series(study[0])
    at(made(Measuring, source), 4)
    assert np.array_equal(pv.wrap(source.GetOutputDataObject(0)).points, study[0].positions[20])


def test_a_soup_of_triangles_in_a_periodic_box_is_cleaned_as_files_are(study):
    run = study[0]
    soups = [mesh.separate_cells() for mesh in meshes_of(run)]
    for soup in soups:
        soup.points[:, 0] -= 5 * (soup.points[:, 0].mean() // 5)
    table = at(made(Measuring, Series(soups, run.times)), 0)[1]
    np.testing.assert_allclose(table["volume"], cv.measure(run)["volume"], rtol=1e-6)
    np.testing.assert_allclose(table["velocity"], cv.measure(run)["velocity"], atol=0.01)


def test_a_remeshed_input_is_measured_but_not_fitted(said):
    coarse, fine = (meshes_of(synthetic.capsule(level=level)) for level in (1, 2))
    source = Series(coarse[:20] + fine[20:], synthetic.TIMES)
    surface, table = at(made(Measuring, source), 8)
    assert (surface.n_points, table.n_rows) == (fine[0].n_points, 41)
    assert not at(made(Rom, source), 8)[0].n_points
    assert "needs one mesh throughout" in said()[-1]


def test_the_error_between_concentric_spheres_and_their_static_reference():
    points, triangles = synthetic.sphere(3)
    growing = cv.Run([1.1 * points, 1.2 * points], triangles, [0, 1])
    reference = vtkSphereSource(radius=1, theta_resolution=60, phi_resolution=60)
    surface, table = at(made(ShapeError, series(growing), reference, Length=2.0), 1)
    np.testing.assert_allclose(surface["distance"], 0.2, atol=2e-3)
    np.testing.assert_allclose(table["error"], [0.05, 0.1], atol=2e-3)


@pytest.mark.parametrize("order", [1, -1])
def test_a_model_is_compared_at_the_solvers_own_times(reader, model, order):
    fom = synthetic.capsule(0.07, 0.65, times=[0.1, 0.33, 2.5, 7.77])
    table = at(made(ShapeError, *[series(fom), reader][::order]), 0)[1]
    assert np.array_equal(table["Time"], fom.times)
    np.testing.assert_allclose(table["error"], cv.shape_error(fom, model.predict(AT, fom.times)), atol=1e-12)


def test_a_scaled_input_does_not_keep_its_old_length(reader):
    scaling = vtkTransformFilter(transform=vtkTransform())
    scaling.GetTransform().Scale(10, 10, 10)
    scaling.SetInputConnection(reader.GetOutputPort())
    rom = made(Rom, scaling)
    at(rom, 0)
    assert rom.model().length == pytest.approx(6.5, rel=0.01)


def test_modes_of_a_study(study_folder):
    model = cv.fit(cv.load(study_folder))
    surface, table = at(made(Modes, made(StudyReader, FileName=study_folder), AllRuns=1, NumberOfModes=2), 0)
    assert surface.point_data.keys() == ["mode_01", "mode_02"]
    np.testing.assert_allclose(surface["mode_02"], model.spatial_modes[1], atol=1e-9)
    np.testing.assert_allclose(table["parameter_singular_value"][:2], model.singular_values[1][:2])


def test_a_tank_treading_membrane_has_its_frequency():
    surface, table = at(made(DynamicModes, series(synthetic.tank_treading(period=5.0)), Rank=2), 0)
    assert surface.field_data["frequency"] == pytest.approx([0.2], rel=1e-3)
    assert surface["mode_01_imaginary"].shape == surface.points.shape
    assert table["activation_01"].min() > 0.5


def test_the_panels_choices_are_the_packages():
    assert tuple(analysis.METHODS) == analysing.METHODS
    assert analysing.METHODS[0] == analysis.ModeSettings.method
    assert tuple(prior.KERNELS) == analysing.KERNELS[1:]


def test_a_model_file_that_the_filter_did_not_write_is_kept(study, tmp_path, said):
    path = tmp_path / "model.h5"
    first = made(Rom, series(study[0]), ModelFile=path)
    at(first, 0)
    first.set("Ranks", (2, 1, 2))
    at(first, 0)
    at(made(Rom, series(study[0]), ModelFile=path, Ranks=(2, 1, 2)), 0)
    assert said() == []
    other = made(Rom, series(study[1]), ModelFile=path, Ranks=(1, 1, 1))
    assert at(other, 0)[0].n_points
    assert "holds another model" in said()[0]
    assert cv.load_model(path).ranks == (2, 1, 2)
    other.set("ReplaceModelFile", 1)
    at(other, 0)
    assert cv.load_model(path).ranks == (1, 1, 1)


@pytest.mark.parametrize(
    ("kind", "values", "cause"),
    [
        (ModelReader, {"parameters": [0.1]}, "Give Ca, a_over_l, in that order"),
        (ModelReader, {"parameters": [np.nan, 0.7]}, "finite"),
        (ModelReader, {"EndTime": -1.0}, "before the first snapshot"),
        (ModelReader, {"EndTime": 1e12}, "GiB"),
        (ModelReader, {"Inflation": 3.0}, "pre-inflation"),
        (StudyReader, {}, "is a model file"),
        (Rom, {"Ranks": (99, 1, 99)}, "ranks"),
        (Rom, {"AllRuns": 1}, "Capsule Study Reader"),
        (Rom, {"Dynamics": "tensor", "EndTime": 20.0}, "no dynamics"),
        (Rom, {"Length": -1.0}, "above zero"),
        (Modes, {"NumberOfModes": -1}, "whole number"),
        (Measuring, {"Plane": "xx"}, "such as xz"),
        (DynamicModes, {"Rank": 999}, "rank is 999"),
    ],
)
def test_a_refusal_is_said_once_and_leaves_no_mesh(kind, values, cause, reader, model_file, said):
    refusing = made(kind, reader, **values) if kind.inputs else made(kind, FileName=model_file, **values)
    assert not any(at(refusing, time)[0].n_points for time in (0, 1, 2))
    (message,) = said()
    assert cause in message


@pytest.mark.parametrize("kind", [Rom, Modes, DynamicModes])
def test_a_surface_that_stands_still_is_measured_but_not_fitted(kind, said):
    sphere = vtkSphereSource(radius=1, theta_resolution=60, phi_resolution=60)
    assert at(made(Measuring, sphere), 0)[1]["volume"] == pytest.approx([4 * np.pi / 3], rel=0.01)
    assert not at(made(kind, sphere), 0)[0].n_points
    (message,) = said()
    assert "one snapshot, and this needs a surface that moves" in message


def test_an_input_that_stands_still_follows_the_references_times():
    still = vtkSphereSource(radius=1, output_points_precision=1)
    growing = Series([pv.wrap(still()).scale(radius) for radius in (1, 1.1, 1.2)], [2, 3, 4])
    error = made(ShapeError, still, growing, Length=1.0)
    surface, table = at(error, 3)
    np.testing.assert_allclose(surface["distance"], 0.1)
    np.testing.assert_allclose(table["Time"], [2, 3, 4])
    np.testing.assert_allclose(table["error"], [0, 0.1, 0.2], atol=1e-12)


def test_a_missing_reference_is_said_once(reader, said):
    error = made(ShapeError, reader)
    assert not any(at(error, time)[0].n_points for time in (0, 1))
    (message,) = said()
    assert "Reference is not set" in message


def test_a_misspelt_field_is_said_once(reader, said):
    reader.GetFields().EnableArray("tension")
    assert all("velocity" in at(reader, time)[0].point_data for time in (0, 1))
    (message,) = said()
    assert "'tension'" in message
    assert "tension_max" in message


def test_the_model_reader_sends_a_folder_to_the_study_reader(study_folder, said):
    assert not at(made(ModelReader, FileName=study_folder), 0)[0].n_points
    (message,) = said()
    assert "Capsule Study Reader" in message


def test_the_folder_is_written_again_and_other_files_are_kept(command, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert command("paraview-plugin", "-o", ".").status == 0
    (stale := tmp_path / "CapsuleViewerLibrary" / "capsule_viewer" / "stale.py").touch()
    assert command("paraview-plugin", "-o", ".", "--json").json() == {"file": "CapsuleViewerPlugin.py"}
    assert not stale.exists()
    assert {path.name for path in tmp_path.iterdir()} == {
        "notes.txt",
        "CapsuleViewerLibrary",
        "CapsuleViewerPlugin.py",
    }


@pytest.mark.parametrize("name", ["out", "out/CapsuleViewerPlugin.py", "out/CapsuleViewerLibrary/mine"])
def test_what_is_in_the_way_is_kept(command, tmp_path, name):
    (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    assert command("paraview-plugin", "-o", "out").status == 2
    assert path.read_text() == "mine"


def test_the_menu_item_writes_the_plugin(window, settle, tmp_path):
    choose_file(window.files.paraview_plugin, tmp_path)
    settle()
    assert (tmp_path / "CapsuleViewerPlugin.py").is_file()
    assert (tmp_path / "CapsuleViewerLibrary" / "threadpoolctl.py").is_file()


def test_messages_name_properties_and_not_options(tmp_path, said):
    for number, mesh in enumerate(meshes_of(synthetic.capsule())[:3]):
        mesh.save(tmp_path / f"capsule_{number}.vtp")
    reader = made(StudyReader, FileName=tmp_path)
    at(reader, 0)
    assert "the study reader's Time Step" in said()[0]
    reader.set("TimeStep", 0.5)
    assert reader.GetTimestepValues() == [0, 0.5, 1]
