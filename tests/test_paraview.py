"""The written plugin, moved to another folder, in a real ParaView."""

import json
import subprocess

import numpy as np
import pytest
from conftest import ROOT
from paraviews import SCRIPTS, program, run

import capsule_viewer as cv
from capsule_viewer.cli.main import main
from capsule_viewer.modal.analysis import ModeSettings, analyse_run

AT = {"Ca": 0.07, "a_over_l": 0.65}
ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def same(seen, expected):
    np.testing.assert_allclose(seen, expected, rtol=0, atol=1e-9)


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    assert main(["paraview-plugin", "-o", str(folder / "written")]) == 0
    return (folder / "written").rename(folder / "moved é") / "CapsuleViewerPlugin.py"


@pytest.fixture(scope="module")
def data(tmp_path_factory, study_folder):
    folder = tmp_path_factory.mktemp("data")
    (folder / "study").symlink_to(study_folder)
    for command, name in (("fit", "model.h5"), ("pack", "packed.h5")):
        assert main([command, str(study_folder), "--channel", "1", "-o", str(folder / name)]) == 0
    return folder


@pytest.fixture(scope="module")
def script(plugin, data):
    def launch(name, *more, start=(), application="pvpython"):
        done = run(
            *start, program(application), "--disable-registry", SCRIPTS / name, plugin, data, *more, cwd=data
        )
        lines = (done.stdout + done.stderr).splitlines()
        messages = [
            line for line in lines if any(word in line for word in ("Capsule", "Traceback", "ERR", "Error"))
        ]
        return json.loads((data / "seen.json").read_text()) | {"messages": messages}

    return launch


@pytest.fixture(scope="module")
def seen(script):
    return script("session.py")


@pytest.fixture(scope="module")
def expected(data):
    """At t = 4, and forecast to t = 12."""
    return cv.load_model(data / "model.h5").predict(AT, [4, 12]).positions


@pytest.fixture(scope="module")
def solver(study_folder):
    return cv.load(study_folder / "Ca0.1_a_over_l0.7")[0]


def test_python_the_command_line_and_paraview_give_the_same_vertices(seen, data, study_folder, command):
    python = cv.fit(cv.load(study_folder, cv.Channel(1))).predict(AT, [4, 12]).positions
    at = ["--at", "Ca=0.07", "--at", "a_over_l=0.65"]
    assert command("predict", data / "model.h5", *at, "--until", 12, "-o", "out.pvd").status == 0
    written = cv.load("out.pvd")[0]
    same(written.positions[[20, -1]], python)
    same(seen["model"], python)
    same(seen["whole"], python[0])
    same(cv.load_model(data / "saved.h5").predict(AT, [4, 12]).positions, python)
    same(seen["time bar"], written.times)


def test_file_open_offers_both_readers_and_leaves_other_files_to_paraview(seen):
    assert [seen[f"opens {name}"] for name in ("model", "packed", "folder", "pvd")] == [
        "Capsule Model Reader",
        "Capsule Study Reader",
        "Capsule Study Folder Reader",
        "PVD Reader",
    ]


def test_the_panel_shows_each_parameter_by_name_and_range(seen):
    assert [name.strip("'") for name in seen["panel"]] == [
        "Ca, from 0.05 to 0.15",
        "a_over_l, from 0.6 to 0.8",
        "",
    ]
    assert seen["first"] == [0.1, 0.7, 8]
    assert seen["slider"] == [0.6, 0.8]
    assert seen["linked"] == [0.07, 0.07, 0.65]
    assert "Wireframe" in seen["channel shown as"]


@pytest.mark.parametrize("name", ["Parameter1", "Parameters"])
def test_a_parameter_is_animated(seen, expected, name):
    same(seen[f"animated {name}"], expected[0])


def test_the_filters_give_what_python_gives(seen, solver, data):
    same(seen["study"], solver.positions[20])
    same(seen["rom"], cv.fit(solver, dynamics="affine", ranks=(3, 1, 3)).predict(times=[10]).positions[0])
    same(seen["error"], cv.shape_error(solver, cv.load_model(data / "model.h5").predict(AT)))
    same(seen["singular values"][:3], cv.fit(solver).singular_values[0][:3])
    same(seen["volume"], cv.measure(solver)["volume"])
    np.testing.assert_allclose(
        seen["activation"], analyse_run(solver, ModeSettings(rank=2)).activation[:, 0], atol=1e-6
    )


def test_playing_neither_reads_nor_fits_again(seen):
    assert {"Reading the input", "HOSVD"} <= set(seen["stages"])
    reads, fits = seen["work while playing"]
    assert reads <= 1
    assert fits == 0


def test_the_filters_are_in_the_capsule_menu_and_every_property_has_a_tooltip(seen):
    assert set(seen["menu"]) == {
        f"Capsule{name}" for name in ("ROM", "Modes", "ShapeError", "SwitchingDMD", "Measures")
    }
    assert seen["undocumented"] == []


def test_a_refusal_is_one_message(seen):
    assert seen["refused"] == []
    assert seen["messages"] == [
        "CapsuleModelReader: absent.h5 does not exist. Check the spelling of the path."
    ]


def test_pvbatch_replays_the_trace_and_reopens_the_state(seen, script, expected):
    again = script("replay.py", application="pvbatch")
    assert again["messages"] == []
    same([again["traced"], again["model.h5"]], expected[[1, 1]])
    for name in ("study", "whole", "rom"):
        same(again[name], seen[name])


def test_a_model_plays_without_scipy_and_a_filter_says_that_it_needs_it(script, expected):
    bare = script("without_scipy.py")
    same(bare["model"], expected[1])
    assert bare["refused"] == []
    (message,) = bare["messages"]
    assert "This needs scipy" in message


def test_a_client_of_pvserver_on_loopback(seen, script, expected):
    server = program("pvserver")
    if "--bind-address" in run(server, "--help").stdout:
        remote = script("client.py", server, "--bind-address=127.0.0.1")
    elif subprocess.run([*ONLY_LOOPBACK, "true"]).returncode == 0:
        remote = script("client.py", server, start=ONLY_LOOPBACK)
    else:
        pytest.skip("this pvserver listens on every interface, and no network namespace can be made for it")
    assert remote["remote"]
    assert remote["messages"] == []
    assert remote["listed"] == [0.07, 0.65]
    same([remote["whole"], remote["model"]], expected)
    same(remote["error"], seen["error"])


def test_the_example(plugin, tmp_path):
    example = ROOT / "examples" / "pvpython" / "rom_against_the_solver.py"
    said = run(program("pvpython"), example, plugin, cwd=tmp_path).stdout
    assert 0 < float(said.partition("Worst shape error: ")[2].split()[0]) < 1
    assert cv.load_model(tmp_path / "rom.h5").ranks == (10, 1, 10)
    assert np.genfromtxt(tmp_path / "measures.csv", delimiter=",", names=True)["Time"][-1] == 15
