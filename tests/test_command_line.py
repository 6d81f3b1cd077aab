import subprocess
import sys

import numpy as np
import pytest
import synthetic
from PIL import Image

import capsule_viewer as cv
from capsule_viewer.cli.main import COMMANDS

AT = ["--at", "Ca=0.07", "--at", "a_over_l=0.65"]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(command, name, capfd):
    with pytest.raises(SystemExit, match="0"):
        command(name, "--help")
    assert f"capsule-viewer {name}" in capfd.readouterr().out


def test_importing_the_package_loads_neither_qt_nor_pyvista():
    script = "import sys, capsule_viewer as cv; cv.fit, cv.load, cv.shape_error; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"PySide6", "pyvista"}.isdisjoint(loaded.split())


def test_info(command, study_folder):
    runs = command("info", study_folder, "--json").json()["runs"]
    assert len(runs) == 9
    assert runs[0]["parameters"] == {"Ca": 0.05, "a_over_l": 0.6}
    assert (runs[0]["vertices"], runs[0]["triangles"]) == (162, 320)
    np.testing.assert_allclose(runs[0]["times"], synthetic.TIMES)
    assert "mean rest radius" in command("info", study_folder).out


def test_pack_fit_and_predict_agree_with_python(command, study_folder, model):
    assert command("pack", study_folder, "--channel", 1, "-o", "study.h5").status == 0
    assert command("fit", "study.h5", "-o", "model.h5", "--json").json()["ranks"] == list(model.ranks)
    outcome = command("predict", "model.h5", *AT, "--until", 12, "-o", "rom.pvd")
    assert "forecast" in outcome.err
    rom = cv.load("rom.pvd")[0]
    assert rom.times[-1] == pytest.approx(12)
    np.testing.assert_allclose(rom.positions, model.predict(rom.parameters, rom.times).positions, atol=1e-9)


def test_predict_says_when_it_extrapolates(command, model_file):
    outcome = command("predict", model_file, "--at", "Ca=0.3", "--at", "a_over_l=0.7", "-o", "rom.pvd")
    assert outcome.status == 0
    assert "extrapolates" in outcome.err


def test_compare_two_runs(command, study, study_folder):
    pair = study_folder / "Ca0.05_a_over_l0.6", study_folder / "Ca0.1_a_over_l0.6"
    [run] = command("compare", *pair, "--length", 2, "--json").json()["runs"]
    np.testing.assert_allclose(run["error"], cv.shape_error(study[0], study[3], 2))


def test_compare_a_study_with_a_model(command, study_folder, model_file):
    result = command("compare", study_folder, model_file, "--json").json()
    assert (len(result["runs"]), result["length"]) == (9, 1)
    assert result["worst"] < 5e-5


@pytest.mark.parametrize(
    "more", [[], AT, ["--layout", "overlay", "--mode", 2, "--whole-channel"], ["--time", 11]]
)
def test_render(command, study_folder, more):
    assert (
        command("render", study_folder, "--channel", 1, "--size", "801x451", "-o", "out.png", *more).status
        == 0
    )
    pixels = np.array(Image.open("out.png"), int)
    assert pixels.shape[:2] == (451, 801)
    assert (np.ptp(pixels[..., :3], axis=2) > 30).mean() > 0.005


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fit", "sample"], "required"),
        (["fit", "sample", "-o", "model.txt"], "ends in .h5"),
        (["fit", "sample", "-o", "model.h5", "--ranks", "3,x"], "three whole numbers"),
        (["render", "sample", "-o", "out.png", "--size", "99999x99999"], "8192"),
        (["render", "sample", "-o", "out.png", "--at", "Ca"], "--at Ca=0.07"),
        (["predict", "absent.h5", "-o", "out.pvd"], "absent.h5 does not exist"),
        (["nonsense"], "nonsense does not exist"),
    ],
)
def test_refusals(command, words, message):
    status, _, err = command(*words)
    assert status == 2
    assert message in err
