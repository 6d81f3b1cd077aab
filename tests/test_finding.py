"""Times, parameters and geometry, from what a folder holds."""

import json
import shutil

import numpy as np
import openpyxl
import pytest
import pyvista as pv
import synthetic
from layouts import TIMES, TRIANGLES, X, assert_is, surface, write_index

import capsule_viewer as cv
from capsule_viewer.io.choices import Choices, save_choices
from capsule_viewer.io.finding.names import parameters_in
from capsule_viewer.io.loading import IncompleteWarning


def write(folder, name="shape_{}.vtp", numbers=range(3), positions=X):
    folder.mkdir(parents=True, exist_ok=True)
    for number, points in zip(numbers, positions, strict=False):
        surface(points).save(folder / name.format(number))
    return folder


def parameters(folder, **choices):
    return [dict(source.parameters) for source in cv.load(folder, **choices).sources]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("Ca{}_a{}", "Ca a"),
        ("Ca={}, a={}", "Ca a"),
        ("Ca_{}/ratio_{}", "Ca ratio"),
        ("Ca/{}/a/{}/output", "Ca a"),
        ("run_Ca{}_a_over_l{}_v2", "Ca a_over_l"),
        ("Ca{}_a{}_final", "Ca a"),
        ("Ca{}a{}", "Ca a"),
        ("Ca-{}-size-{}", "Ca size"),
        ("2024-05-01_Ca{}_λ{}", "Ca λ"),
        ("capsule_Gs{}_kb{}/VTK", "Gs kb"),
    ],
)
@pytest.mark.parametrize("spelling", ["0.01 0.3 0.9", "0p01 0p3 0p9", "1e-2 3E-01 9.0e-1", "0,01 0,3 0,9"])
def test_parameters_in_folder_names(tmp_path, pattern, names, spelling):
    low, high, size = spelling.split()
    for value in (low, high):
        write(tmp_path / pattern.format(value, size), numbers=range(2))
    assert parameters(tmp_path) == [dict(zip(names.split(), (ca, 0.9), strict=True)) for ca in (0.01, 0.3)]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Ca0.1", "Ca0.2", "Ca0.3_v2"], [{"Ca": 0.1}, {"Ca": 0.2}, {"Ca": 0.3}]),
        (["Ca0.1_v1", "Ca0.3_v2"], [{"Ca": 0.1}, {"Ca": 0.3}]),
        (["Ca0.1", "Ca0.3_v2"], [{"Ca": 0.1}, {"Ca": 0.3}]),
        (["Ca0.3_v2"], [{"Ca": 0.3}]),
        (["Ca0.1", "ca0.2 (copy)", "CA0.3_restart2"], [{"Ca": 0.1}, {"Ca": 0.2}, {"Ca": 0.3}]),
        (["Ca_0_05", "Ca_1_5"], [{"Ca": 0.05}, {"Ca": 1.5}]),
        (["Re10", "Re2"], [{"Re": 2}, {"Re": 10}]),
        (["angle-30", "angle0", "angle30"], [{"angle": -30}, {"angle": 0}, {"angle": 30}]),
        (["run1_Ca0.2", "run2_Ca0.1"], [{"Ca": 0.1}, {"Ca": 0.2}]),
        (["run1", "run2"], [{}, {}]),
        (["soft", "stiff"], [{}, {}]),
        (["Ca0.1_seed3", "Ca0.2_seed7"], [{"Ca": 0.1}, {"Ca": 0.2}]),
    ],
)
def test_what_is_no_parameter(tmp_path, names, expected):
    for name in names:
        write(tmp_path / name)
    assert parameters(tmp_path) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Ca005 Ca01 Ca015", {"Ca": [0.05, 0.1, 0.15]}),
        ("Re050 Re100 Re1000", {"Re": [50, 100, 1000]}),
        ("Ca1.0D-01 Ca2.0D+00", {"Ca": [0.1, 2]}),
        ("Ca0d25 Ca1d5", {"Ca": [0.25, 1.5]}),
        ("Ca0-25 Ca1-5", {"Ca": [0.25, 1.5]}),
        ("phi0d1 phi30d2", {"phi": [0, 30], "d": [1, 2]}),
        ("phi0_20240301 phi30_20240302", {"phi": [0, 30]}),
        ("R500nm R2um", {"R": [5e-7, 2e-6]}),
        ("Re500_a1 Re2k_a2", {"Re": [500, 2000], "a": [1, 2]}),
        ("U10mms_R50um U20mms_R40um", {"U": [10, 20], "R": [50, 40]}),
        ("Ca0.1kb2size3 Ca0.2kb4size5", {"Ca": [0.1, 0.2], "kb": [2, 4], "size": [3, 5]}),
        ("k1=0.1_k2=3 k1=0.2_k2=4", {"k1": [0.1, 0.2], "k2": [3, 4]}),
        ("C0_-0.5 C0_0.5 C0_1", {"C0": [-0.5, 0.5, 1]}),
    ],
)
def test_spellings_that_show_only_beside_the_other_names(names, expected):
    found, _ = parameters_in(names.split())
    assert {name: pytest.approx([each[name] for each in found]) for name in found[0]} == expected


@pytest.mark.parametrize("name", ["Ca{}_step{{}}.vtp", "caps_{{}}_Ca{}.vtp", "Ca={}_{{:04d}}.vtk"])
def test_runs_that_share_a_folder(tmp_path, name):
    for value in (0.1, 0.25):
        write(tmp_path, name.format(value))
    study = cv.load(tmp_path)
    assert [(run.parameters, run.times.tolist()) for run in study] == [
        ({"Ca": c}, [0, 1, 2]) for c in (0.1, 0.25)
    ]


def test_loose_indexes_are_runs(tmp_path):
    for run, value in enumerate((0.1, 0.2)):
        write(tmp_path / "frames", f"s{run}_{{}}.vtp")
        write_index(tmp_path / f"Ca{value}.pvd", [(n / 2, f"frames/s{run}_{n}.vtp") for n in range(3)])
    assert parameters(tmp_path) == [{"Ca": 0.1}, {"Ca": 0.2}]


@pytest.fixture
def unnamed(tmp_path):
    for run in (1, 2, 10):
        write(tmp_path / "study" / f"run{run:02d}")
    return tmp_path / "study"


LISTED = [{"Ca": 0.1, "size": 0.85}, {"Ca": 0.2, "size": 0.75}, {"Ca": 0.25, "size": 0.9}]


@pytest.mark.parametrize(
    "text",
    [
        "run,Ca,size\nrun10,0.25,0.9\nrun01,0.1,0.85\nrun02,0.2,0.75\n",
        "\ufeffMy sweep;;\r\n;;\r\nCase;Ca;size (mm)\r\n1;0,1;0,85\r\n2;0,2;0,75\r\n10;0,25;0,9\r\n;;\r\n",
        "index,Run no.,Ca,size\n0,1,.1,.85\n1,2,.2,.75\n2,10,.25,.9\n10,11,.3,.9\n",
        "Ca\tsize\tfolder\tremark\n.1\t.85\t.\\RUN01\\\tok\n.2\t.75\t.\\RUN02\\\t\n.25\t.9\t.\\RUN10\\\tslow\n",
    ],
)
def test_parameters_in_a_table(unnamed, text):
    (unnamed / "list.csv").write_bytes(text.encode())
    assert parameters(unnamed) == LISTED


def test_parameters_in_a_workbook(unnamed):
    book = openpyxl.Workbook()
    for row in (["Sweep"], [], ["Run", "Ca", "size"], [1, 0.1, 0.85], [2, 0.2, 0.75], [10, 0.25, 0.9]):
        book.active.append(row)
    book.save(unnamed / "parameters.xlsx")
    assert parameters(unnamed) == LISTED


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("run,Ca\nrun01,0.1\nrun02,0.2\n", "no row for run10"),
        ("run,Ca\nrun01,0.1\nrun02,0.2\nrun10,0.3\nrun02,0.4\n", "lines 3 and 5"),
        ("run,Ca\nrun01,0.1\nrun02,?\nrun10,0.3\n", "line 3"),
        ("index,id,Ca\n1,2,0.1\n2,10,0.2\n10,1,0.3\n", "by index or id"),
        ("Ca,size\n0.1,1\n0.2,2\n0.3,10\n", "no column that names the runs"),
    ],
)
def test_a_doubtful_table_is_refused(unnamed, text, words):
    (unnamed / "parameters.csv").write_text(text)
    with pytest.raises(cv.InputError, match=words):
        cv.load(unnamed)


def test_missing_parameters_are_asked_for(unnamed, command):
    assert "No parameters were found" in command("info", unnamed).out
    status, _, err = command("fit", unnamed, "-o", "model.h5")
    assert status == 2
    assert "--parameter-table" in err


def test_saved_answers_move_with_the_data_and_open_on_the_command_line(unnamed, command, tmp_path):
    given = {"run01": {"Ca": 0.1}, "run10": {"Ca": 0.3}}
    choices = Choices(
        parameters=given, leave_out=["run02"], time_step=0.5, channel=cv.Channel(2, section="round")
    )
    save_choices(unnamed, choices, unnamed / "study.json")
    moved = unnamed.rename(tmp_path / "moved") / "study.json"
    found = command("info", moved, "--json").json()
    assert [(run["parameters"], run["times"]) for run in found["runs"]] == [
        (p, [0, 0.5, 1]) for p in given.values()
    ]
    assert (found["length"], found["channel"]["section"]) == (2, "round")
    assert command("info", moved, "--time-step", 2, "--json").json()["runs"][0]["times"] == [0, 2, 4]


def test_info_saves_its_options(unnamed, command):
    expected = command(
        "info", unnamed, "--time-step", 3, "--channel", "2x1", "--save", "s.json", "--json"
    ).json()
    assert command("info", "s.json", "--json").json() == expected


@pytest.mark.parametrize(
    "change",
    [
        {"time_step": -1},
        {"cell": "a"},
        {"colour": 1},
        {"channel": 3},
        {"parameters": {"run01": 1}},
        {"data": 1},
    ],
    ids=str,
)
def test_a_spoilt_study_file_is_refused(unnamed, change):
    (path := unnamed / "study.json").write_text(json.dumps({"format": "capsule-viewer choices"} | change))
    with pytest.raises(cv.InputError, match=r"study\.json is not a sound study file"):
        cv.load(path)


def test_times_from_names_are_in_numeric_order_and_need_not_start_at_0(tmp_path):
    write(tmp_path, numbers=range(8, 32, 2))
    (run,) = cv.load(tmp_path, time_step=0.5)
    assert run.times.tolist() == list(range(4, 16))
    assert_is(run)


@pytest.mark.parametrize(
    ("names", "times"),
    [
        (["p0", "p1", "p2"], [0, 1, 2]),
        (["part_10", "part_20", "part_30"], [10, 20, 30]),
        (["t0_50", "t1_00", "t1_50"], [0.5, 1, 1.5]),
        (["t0_1", "t0_2", "t0_3"], [0.1, 0.2, 0.3]),
        (["t0,5", "t1,0", "t1,5"], [0.5, 1, 1.5]),
        (["t-1.5", "t-0.5", "t0.5"], [-1.5, -0.5, 0.5]),
        (["s-1", "s-2", "s-3"], [1, 2, 3]),
        (["s  0", "s 50", "s100"], [0, 50, 100]),
        (["shape1.0", "shape1.1", "shape1.2"], [1, 1.1, 1.2]),
        ([f"run1.{n}" for n in range(12)], list(range(12))),
    ],
)
def test_times_as_names_spell_them(tmp_path, names, times):
    (run,) = cv.load(write(tmp_path, "{}.vtp", names))
    assert run.times.tolist() == times
    assert_is(run, X[: len(times)])


@pytest.mark.parametrize("mark", ".,")
def test_a_count_after_a_point_is_no_decimal(tmp_path, mark):
    for value in (10, 20):
        write(tmp_path, f"Re{value}{mark}{{}}.vtp")
    assert parameters(tmp_path) == [{"Re": 10}, {"Re": 20}]


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("folders", [("", "restart"), ("a/part1", "a/part2"), ("Ca0.1", "Ca0.1_restart1")])
def test_a_restart_in_another_folder_continues_the_run(tmp_path, folders, indexed):
    legs = (range(8), [*X[:5], *X[5:8] + 1]), (range(5, 12), X[5:])
    for folder, (numbers, positions) in zip(folders, legs, strict=True):
        write(tmp_path / folder, "s{}.vtp", numbers, positions)
        if indexed:
            write_index(tmp_path / folder / "run.pvd", [(TIMES[n], f"s{n}.vtp") for n in numbers])
    with pytest.warns(IncompleteWarning, match="3 snapshots are repeated"):
        (run,) = cv.load(tmp_path)
    assert_is(run)


def test_folders_that_each_start_anew_are_not_joined(tmp_path):
    for folder in ("part1", "part2"):
        write(tmp_path / folder)
    assert len(cv.load(tmp_path)) == 2


@pytest.mark.parametrize("lead", ["/cluster/job/", "C:\\job\\", "job/"])
def test_an_index_that_was_written_elsewhere(tmp_path, lead):
    write(tmp_path / "frames")
    write_index(tmp_path / "run.pvd", [(TIMES[n], f"{lead}frames/shape_{n}.vtp") for n in range(3)])
    assert [run.times.tolist() for run in cv.load(tmp_path)] == [TIMES[:3]]


def test_an_index_that_the_solver_did_not_close(tmp_path):
    write_index(index := write(tmp_path) / "run.pvd", [(TIMES[n], f"shape_{n}.vtp") for n in range(3)])
    index.write_text(index.read_text().rpartition("<DataSet")[0])
    with pytest.warns(IncompleteWarning, match=r"run\.pvd ends early"):
        assert_is(cv.load(index)[0], X[:2])


def test_times_rounded_to_one_do_not_make_cells_of_snapshots(tmp_path):
    write_index(write(tmp_path) / "run.pvd", [("0.000000", f"shape_{n}.vtp") for n in range(3)])
    with pytest.raises(cv.InputError, match=r"one time, perhaps by rounding.*--files '\*\.vtp'"):
        cv.load(tmp_path)
    assert_is(cv.load(tmp_path, files="*.vtp")[0], X[:3])


def test_a_fixed_grid_beside_the_membrane_is_no_run(tmp_path):
    write(tmp_path / "solid")
    (tmp_path / "grid").mkdir()
    for n in range(3):
        pv.Box().save(tmp_path / f"grid/shape_{n}.vtp")
    assert_is(*cv.load(tmp_path), X[:3])


@pytest.mark.parametrize("folder", ["mesh", "other"])
def test_a_mesh_in_a_folder_of_its_own(tmp_path, folder):
    write(tmp_path / folder, "sphere.ply", [0])
    (tmp_path / "run").mkdir()
    np.save(tmp_path / "run/x.npy", X)
    study = cv.load(tmp_path)
    assert study[0].positions.shape == X.shape if folder == "mesh" else "x.npy" in study.notes[-1]


def test_a_run_in_other_units_is_pointed_out(tmp_path):
    write(tmp_path / "Ca0.1")
    write(tmp_path / "Ca0.2", positions=1e-6 * X)
    assert "Ca0.1 is 1e+06 times as large as Ca0.2" in cv.load(tmp_path).notes[-1]


def test_a_file_of_times_in_any_case(tmp_path):
    (write(tmp_path) / "Times.CSV").write_text("Step;Time (s)\n0;0,5\n1;0,75\n2;2\n")
    assert cv.load(tmp_path)[0].times.tolist() == [0.5, 0.75, 2]


def test_two_files_of_one_number_are_refused(tmp_path):
    shutil.copy(write(tmp_path) / "shape_1.vtp", tmp_path / "shape_001.vtp")
    with pytest.raises(cv.InputError, match=r"shape_001\.vtp and shape_1\.vtp have one number"):
        cv.load(tmp_path)


def test_after_a_restart_the_later_snapshots_count(tmp_path):
    write(tmp_path, "a{}.vtp", range(8), [*X[:5], *X[5:8] + 1])
    write(tmp_path, "b{}.vtp", range(5, 12), X[5:])
    entries = [(TIMES[n], f"a{n}.vtp") for n in range(8)] + [(TIMES[n], f"b{n}.vtp") for n in range(5, 12)]
    write_index(tmp_path / "run.pvd", entries)
    with pytest.warns(IncompleteWarning, match="3 snapshots are repeated"):
        assert_is(cv.load(tmp_path)[0])


def test_runs_of_unequal_length_and_step_are_fitted_and_announced(tmp_path):
    times = {0.05: np.linspace(0, 8, 41), 0.1: np.linspace(0, 6, 61), 0.15: 8 * np.linspace(0, 1, 41) ** 1.3}
    synthetic.write_study(
        [synthetic.capsule(ca, times=each, level=1) for ca, each in times.items()], tmp_path
    )
    study = cv.load(tmp_path)
    model, exact = cv.fit(study), synthetic.capsule(0.08, times=[1, 5, 8], level=1)
    assert any("uneven" in note for note in study.notes)
    assert model.notes
    assert cv.shape_error(exact, model.predict({"Ca": 0.08}, exact.times)).max() < 0.005


@pytest.mark.parametrize("seed", range(3))
def test_any_winding_is_turned_outwards(tmp_path, seed):
    turned = np.random.default_rng(seed).random(len(TRIANGLES)) < seed / 2
    surface(X[0], np.where(turned[:, None], TRIANGLES[:, ::-1], TRIANGLES)).save(tmp_path / "shape.vtp")
    assert_is(cv.load(tmp_path)[0], X[:1])


@pytest.mark.parametrize("each_vertex", [False, True])
@pytest.mark.parametrize("box", [(), (6,)])
def test_jumps_across_a_periodic_box_are_undone(tmp_path, each_vertex, box):
    run = synthetic.capsule(level=1)
    positions = run.positions + np.array([1, 0, 0])
    along = positions[..., 0] if each_vertex else positions[..., 0].mean(axis=1, keepdims=True)
    write(tmp_path, numbers=range(41), positions=positions - 6 * (along // 6)[..., None] * [1, 0, 0])
    (found,) = cv.load(tmp_path, box=box)
    assert_is(found, positions, atol=1e-9 if box else 2e-3)
    assert "periodic box" in found.notes[0]


@pytest.mark.parametrize(
    ("wall", "expected"),
    [
        (pv.Cylinder(radius=1.5, height=30, capping=False), "round, radius 1.5, along x"),
        (pv.Box((-2, 2, -1, 1, -20, 20)), "rectangular, half-width 2, half-height 1, along z"),
        (pv.Cone(radius=4, height=30, resolution=20, capping=False), "wall mesh, half-width 4, along x"),
    ],
)
def test_a_wall_beside_the_snapshots_is_the_channel(tmp_path, wall, expected):
    wall.triangulate().save(write(tmp_path) / "wall.stl")
    study = cv.load(tmp_path)
    assert (len(study), study.channel.label) == (1, expected)
    assert cv.load(tmp_path, wall="none").channel is None


def test_a_wall_in_other_units_is_refused(tmp_path):
    pv.Cylinder(radius=1e-3, height=0.03, capping=False).triangulate().save(write(tmp_path) / "tube.stl")
    with pytest.raises(cv.InputError, match=r"radius 0\.001.*--wall none"):
        cv.load(tmp_path)


def test_a_capsule_wider_than_its_channel_is_refused(study_folder, command, tmp_path):
    cv.pack(cv.load(study_folder), tmp_path / "packed.h5")
    for name in (study_folder, "packed.h5", "sample"):
        status, _, err = command("info", name, "--channel", 0.5)
        assert status == 2
        assert "but the channel is square, half-width 0.5" in err


@pytest.mark.parametrize(("scale", "axis", "suffix"), [(1e-6, "y", ".stl"), (1e3, "z", ".vtp")])
def test_results_do_not_depend_on_units_or_axis(tmp_path, scale, axis, suffix):
    def results(scale, axis, suffix):
        def placed(run):
            return scale * np.roll(run.positions, "xyz".index(axis), axis=-1)

        for ca in (0.05, 0.1, 0.2):
            positions = placed(synthetic.capsule(ca + ca**2, times=TIMES, level=1))
            write(tmp_path / axis / f"Ca{ca}", "s{}" + suffix, range(12), positions)
        study = cv.load(tmp_path / axis, cv.Channel(scale))
        assert (study.channel.axis, study.length) == (axis, scale)
        errors = cv.shape_error(study[2], cv.fit(study).predict({"Ca": 0.15}), study.length)
        return [*errors, *cv.measure(study[0])["volume"] / scale**3]

    np.testing.assert_allclose(results(scale, axis, suffix), results(1, "x", ".vtp"), rtol=1e-3, atol=1e-6)


def test_a_prediction_saved_in_the_study_s_folder_is_no_run(spoilable_folder, model):
    cv.save_series(model.predict({"Ca": 0.07, "a_over_l": 0.65}), spoilable_folder / "rom.pvd")
    model.save(spoilable_folder / "model.h5")
    shutil.copy(next(spoilable_folder.rglob("capsule_0000.vtp")), spoilable_folder / "initial.vtp")
    assert len(cv.load(spoilable_folder)) == 9
