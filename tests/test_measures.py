"""Measures and their maps against closed forms and published values."""

import csv
import subprocess
import sys

import numpy as np
import pytest
import synthetic
from test_fields import wound

import capsule_viewer as cv
from capsule_viewer.membrane.fields import field
from capsule_viewer.membrane.measures import MEASURES
from capsule_viewer.membrane.remeshed import RemeshedRun

TURNS = {"x": [0, 1, 2], "y": [2, 0, 1], "z": [1, 2, 0]}


def turn_about_z(degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize(("share", "unit"), [(0, 1), (0.5, 1e-6), (1, 1e3)])
def test_an_ellipsoid_in_any_winding_and_unit(share, unit):
    points, triangles = synthetic.sphere(4)
    points = unit * (points * [1.5, 1, 1] @ turn_about_z(25) + [300, 4, 5])
    found = cv.measure(cv.Run([points], wound(triangles, share), [0]))
    eccentricity = np.sqrt(1 - 1 / 1.5**2)
    expected = {
        "volume": 2 * np.pi * unit**3,
        "area": 2 * np.pi * (1 + 1.5 * np.arcsin(eccentricity) / eccentricity) * unit**2,
        "taylor": 0.2,
        "inclination": 25,
        "total_length": 2 * unit * np.hypot(1.5 * np.cos(np.radians(25)), np.sin(np.radians(25))),
        "axial_length": 2 * unit / np.hypot(np.cos(np.radians(25)) / 1.5, np.sin(np.radians(25))),
    }
    for name, value in expected.items():
        assert found[name][0] == pytest.approx(value, rel=0.003), name
    assert found.absent["velocity"] == "The run has one snapshot."


def test_an_inflating_sphere():
    points, triangles = synthetic.sphere(3)
    radii = np.array([1, 1.1, 1.3])
    found = cv.measure(cv.Run(radii[:, None, None] * points, triangles, [0, 1, 2]))
    np.testing.assert_allclose(found["volume_drift"], radii**3 - 1, atol=1e-12)
    np.testing.assert_allclose(found["peak_tension"], 1 - radii**-6.0, atol=1e-12)
    energy = found["area"][0] * (2 * radii**2 + radii**-4.0 - 3) / 2
    np.testing.assert_allclose(found["elastic_energy"], energy, atol=1e-12)
    assert not found["compressed_area"].any()
    assert {"inclination", "steady_time", "tank_treading_period"} <= found.absent.keys()
    assert set(found) | set(found.overall) | set(found.absent) == set(MEASURES)


@pytest.mark.parametrize("axis", TURNS)
@pytest.mark.parametrize(("sign", "walls"), [(1, True), (-1, True), (-1, False)])
def test_a_parachute_along_any_axis_either_way(axis, sign, walls):
    points, triangles = synthetic.sphere(4)
    points[:, 0] -= points[:, 1] ** 2 + points[:, 2] ** 2  # the rear, -sqrt(1 - r²) - r², reaches -1.25
    times = np.linspace(0, 2, 5)
    positions = (points + 3 * times[:, None, None] * [1, 0, 0]) * [sign, 1, 1]
    run = cv.Run(positions[..., TURNS[axis]], triangles, times)
    found = cv.measure(run, channel=cv.Channel(2, axis=axis) if walls else None, flow_speed=2)
    for name, value in {
        "velocity": 1.5,
        "total_length": 2.25,
        "axial_length": 2,
        "parachute_depth": 0.25,
    }.items():
        np.testing.assert_allclose(found[name], value, atol=0.003)
    assert f"along {'-' * (sign < 0)}{axis}" in found.assumptions


@pytest.mark.parametrize("order", [[0, 1, 2], [0, 2, 1], [1, 2, 0], [2, 1, 0]])
@pytest.mark.parametrize("period", [3, 16])
def test_tank_treading_in_any_plane(order, period):
    run = synthetic.tank_treading(period)
    found = cv.measure(synthetic.changed(run, positions=(run.positions @ turn_about_z(20))[..., order]))
    assert found.overall["tank_treading_period"] == pytest.approx(period)
    np.testing.assert_allclose(found["tank_treading_rate"], 2 * np.pi / period, rtol=1e-5)
    np.testing.assert_allclose(found["taylor"], 1 / 3, rtol=1e-5)
    np.testing.assert_allclose(found["inclination"], 20, rtol=1e-5)
    assert found.overall["steady_time"] == 0


@pytest.mark.parametrize(("velocity", "shears"), [([0, 0, 2], False), ([2, 0, 0], True), ([0, 2, 0], True)])
def test_a_capsule_that_turns_as_it_travels(velocity, shears):
    run = synthetic.tank_treading()
    found = cv.measure(synthetic.changed(run, positions=run.positions + run.times[:, None, None] * velocity))
    np.testing.assert_allclose(found["velocity"], 2)
    assert ("tank_treading_period" in found.overall) == shears


@pytest.mark.parametrize(("axis", "sign"), [(0, -1), (1, 1), (2, -1)])
def test_a_parachute_in_its_own_frame_shows_the_flow(axis, sign):
    whole = cv.sample_study()[30]
    run = cv.Run(whole.positions[::50], whole.triangles, whole.times[::50])
    positions = run.positions - run.positions.mean(axis=1, keepdims=True)
    turned = cv.Run(np.roll(positions * [sign, 1, 1], axis, axis=2), run.triangles, run.times)
    expected = cv.measure(run)["parachute_depth"][-1]
    assert expected > 0.1
    assert cv.measure(turned)["parachute_depth"][-1] == pytest.approx(expected)


def test_a_forgotten_law_and_a_stress_free_shape_in_another_unit_are_refused():
    run = synthetic.capsule(0.1, 0.7)
    for call in (cv.measure, cv.tensions):
        with pytest.raises(cv.InputError, match='law="skalak"'):
            call(run, C=10)
        with pytest.raises(cv.InputError, match="same unit"):
            call(run, reference=1e6 * run.positions[0])


def test_rounding_error_is_neither_a_speed_nor_a_parachute():
    assert not cv.measure(synthetic.tank_treading())["velocity"].any()
    assert not cv.measure(synthetic.capsule(0.067, 0.772))["parachute_depth"].any()


def test_tumbling_is_neither_tank_treading_nor_steady():
    points, triangles = synthetic.sphere()
    positions = [points * [1.4, 0.7, 1] @ turn_about_z(-50 * time) for time in synthetic.TIMES]
    found = cv.measure(cv.Run(positions, triangles, synthetic.TIMES))
    assert {"tank_treading_period", "steady_time"} <= found.absent.keys()


def test_the_shape_is_steady_once_it_stays_within_a_hundredth_of_the_radius():
    points, triangles = synthetic.sphere()
    times = np.linspace(0, 20, 201)
    run = cv.Run((1 - 0.2 * np.exp(-times))[:, None, None] * points, triangles, times)
    assert cv.measure(run).overall["steady_time"] == pytest.approx(np.log(2 * 0.2 / 0.01), abs=0.02)


def test_an_open_shell_has_no_volume_and_says_why():
    run = synthetic.capsule()
    found = cv.measure(synthetic.changed(run, triangles=run.triangles[10:]))
    assert "volume" not in found
    assert "open" in found.absent["volume"]
    with pytest.raises(KeyError, match="open"):
        found["taylor"]
    assert found["velocity"][-1] == pytest.approx(2 - 0.8**2, rel=1e-3)
    assert found["peak_tension"][-1] > 0


def test_pieces_wound_against_each_other_add_up():
    points, triangles = synthetic.sphere()
    pair = cv.Run([[*points, *(2 * points + 9)]], [*triangles, *(triangles[:, ::-1] + len(points))], [0])
    one, both = cv.measure(cv.Run([points], triangles, [0])), cv.measure(pair)
    assert both["volume"] == pytest.approx(9 * one["volume"])
    assert "2 pieces" in both.absent["taylor"]


def test_a_remeshed_run_has_a_shape_but_no_strain():
    times = synthetic.TIMES
    parts = [synthetic.capsule(times=times[:20], level=3), synthetic.capsule(times=times[20:], level=4)]
    run, whole = RemeshedRun(parts), cv.measure(synthetic.capsule(level=4))
    found = cv.measure(run)
    for name in ("volume", "velocity", "total_length"):
        np.testing.assert_allclose(found[name], whole[name], rtol=0.01)
    assert "mesh changes" in found.absent["peak_tension"]
    np.testing.assert_array_equal(field(run, "mean_curvature", 23), field(parts[1], "mean_curvature", 3))
    for refused in (lambda: cv.tensions(run), lambda: field(run, "area_strain", 0)):
        with pytest.raises(cv.InputError, match="mesh changes"):
            refused()


def test_taylor_deformations_are_the_published_ones(reference):
    found = {run.parameters["Ca"]: cv.measure(run) for run in reference("shear")}
    for ca, own, published in ((0.15, 0.271, 0.270), (0.3, 0.397, 0.389), (0.6, 0.522, 0.497)):
        assert found[ca]["taylor"][-1] == pytest.approx(own, abs=0.001)
        assert found[ca]["taylor"][-1] == pytest.approx(published, rel=0.055)
    [stopped] = reference("shear-stop")
    period = found[0.4].overall["tank_treading_period"]
    assert cv.measure(stopped).overall["tank_treading_period"] == pytest.approx(period, rel=0.01)


def test_the_period_is_that_of_markers_on_the_membrane(reference):
    run = next(reference("shear"))
    x, y = run.positions[:, np.abs(run.positions[0, :, 2]) < 0.3, :2].T
    angles = -np.unwrap(np.arctan2(y, x))
    turns = [run.times[-1] - np.interp(each[-1] - 2 * np.pi, each, run.times) for each in angles]
    assert cv.measure(run).overall["tank_treading_period"] == pytest.approx(np.mean(turns), rel=0.01)


def test_the_rom_s_peak_tension_follows_the_solver_s(reference, sample_model):
    for run in reference("check"):
        fom, rom = (cv.measure(each) for each in (run, sample_model.predict(run.parameters, run.times)))
        assert np.abs(rom["peak_tension"] - fom["peak_tension"]).max() < 0.01 * fom["peak_tension"].max()
        assert np.abs(fom["volume_drift"]).max() < 2e-5


def test_measures_and_fields_need_numpy_alone():
    script = (
        "import sys, numpy, capsule_viewer as cv; from capsule_viewer.membrane.fields import *;"
        "run = cv.Run(numpy.random.rand(3, 4, 3), [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]], [0, 1, 2]);"
        "cv.measure(run); [field(run, name) for name in FIELDS];"
        "assert not {'scipy', 'vtkmodules', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("time", [None, 0, 0.2, 3])
def test_a_map_holds_the_measures_of_the_predictions(model, time):
    frame = -1 if time is None else round(time / 0.2)
    for name in ("velocity", "peak_tension"):
        found = cv.measure_map(model, name, time, points=4, law="skalak")
        run = model.predict({"Ca": found.axes[0][1], "a_over_l": found.axes[1][2]})
        assert found.values[1, 2] == pytest.approx(cv.measure(run, "skalak")[name][frame], abs=1e-9)


def test_a_map_over_one_parameter_and_a_map_outside_the_samples(study):
    found = cv.measure_map(cv.fit(study[:-1]), "velocity", at={"Ca": 0.15}, points=5)
    assert found.names == ("a_over_l",)
    np.testing.assert_allclose(found.values[:3], 2 - found.axes[0][:3] ** 2, rtol=0.005)
    assert np.isnan(found.values[3:]).all()


def test_a_map_of_the_period():
    runs = [synthetic.tank_treading(period) for period in (9, 10, 11)]
    found = cv.measure_map(cv.fit(cv.Study(runs)), "tank_treading_period", points=3)
    np.testing.assert_allclose(found.values, [9, 10, 11], rtol=1e-3)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("girth", {}, "Choose from volume"),
        ("tank_treading_period", {"points": 2}, "does not turn"),
        ("area", {"over": ["Re"]}, "Choose one or two"),
        ("area", {"points": 10**6}, "from 2 to 201"),
        ("area", {"plane": "xx"}, "such as xz"),
    ],
)
def test_a_map_that_cannot_be_made_is_refused(model, name, options, message):
    with pytest.raises(cv.InputError, match=message):
        cv.measure_map(model, name, **options)


def test_the_command_writes_every_run_s_measures(command, study_folder, tmp_path):
    outcome = command(
        "measure", study_folder, "--law", "skalak", "--C", 5, "--inflation", 1.02, "-o", "out.csv"
    )
    assert "Skalak law with C = 5" in outcome.err
    assert "No tank_treading_rate, tank_treading_period: The membrane does not turn." in outcome.err
    rows = rows_of(tmp_path / "out.csv")
    assert len(rows) == 9 * 41
    row = rows[-1]
    expected = cv.measure(synthetic.capsule(float(row["Ca"]), float(row["a_over_l"])), "skalak", 1.02, C=5)
    for name in (*expected, *expected.overall):
        assert float(row[name]) == pytest.approx(expected.at(name, -1), abs=1e-6)


def test_the_command_measures_and_maps_a_model(command, model, model_file, tmp_path):
    at = ("--at", "Ca=0.07", "--at", "a_over_l=0.72")
    [found] = command("measure", model_file, *at, "--until", 4, "--json").json()["runs"]
    expected = cv.measure(model.predict({"Ca": 0.07, "a_over_l": 0.72}))["area"][:21]
    np.testing.assert_allclose(found["measures"]["area"], expected)
    for words in (
        (*at, "--plot", "area", "-o", "plot.svg"),
        ("--map", "area", "--points", 4, "-o", "map.svg"),
    ):
        assert command("measure", model_file, *words).status == 0
        assert "Area (length²)" in (tmp_path / words[-1]).read_text(encoding="utf-8")
    command("measure", model_file, "--map", "volume", "--points", 3, "-o", "map.csv")
    assert len(rows_of(tmp_path / "map.csv")) == 9
    assert "--plot MEASURE" in command("measure", model_file, *at, "-o", "out.png").err
    assert "--law skalak" in command("measure", model_file, *at, "--C", 3).err
