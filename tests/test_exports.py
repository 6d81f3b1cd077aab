"""Series and study files hold everything, and a failure leaves the earlier ones whole."""

import subprocess
import sys

import numpy as np
import pytest
import pyvista as pv
import synthetic
from layouts import RUN, TRIANGLES, X

import capsule_viewer as cv
from capsule_viewer.membrane.fields import FIELDS

SERIES = ["out.pvd", "out.vtkhdf"]
OWN = {"velocity": X[::-1], "zone": np.tile(np.arange(len(TRIANGLES), dtype="i4"), (len(X), 1))}


@pytest.mark.parametrize("name", SERIES)
def test_vtk_reads_the_solver_s_and_the_membrane_s_fields(tmp_path, name, monkeypatch):
    monkeypatch.setattr("capsule_viewer.io.writers.stretch.POINTS_AT_ONCE", 200)
    run = synthetic.changed(RUN, fields=OWN)
    cv.save_series(run, tmp_path / name, material=cv.Material("skalak"), fields={"height": X[..., 2]})
    reader = pv.get_reader(tmp_path / name)
    if name == "out.pvd":
        reader.set_active_time_value(run.times[7])
        mesh = reader.read()[0]
    else:
        reader.reader.UpdateTimeStep(run.times[7])
        mesh = pv.wrap(reader.reader.GetOutputDataObject(0))
    assert {*mesh.point_data, *mesh.cell_data} == {*FIELDS, *OWN, "height", "velocity (computed)"}
    np.testing.assert_array_equal(mesh.points, X[7])
    np.testing.assert_array_equal(mesh.regular_faces, TRIANGLES)
    np.testing.assert_equal({key: mesh[key] for key in OWN}, {key: each[7] for key, each in OWN.items()})
    np.testing.assert_allclose(mesh["tension_max"], cv.tensions(run, "skalak")[7, :, 1], atol=1e-6)
    np.testing.assert_allclose(mesh["velocity (computed)"], (X[8] - X[6]) / 0.5, atol=1e-6)


@pytest.mark.parametrize("name", SERIES)
def test_a_prediction_opens_again_as_it_was(study, command, name):
    cv.fit(cv.Study(list(study)[:3])).save("model.h5")
    assert (
        command("predict", "model.h5", "--at", "a_over_l=0.65", "--until", 9, "--fields", "-o", name).status
        == 0
    )
    found = cv.load(name)
    assert (found[0].parameters, found[0].forecast_after) == (
        {"Ca": 0.05, "a_over_l": 0.65},
        pytest.approx(8, 1e-3),
    )
    assert (found.length, found.length_origin) == (pytest.approx(0.7), "as saved with the series")
    assert set(found[0].fields) == set(FIELDS)


def test_replacing_a_series_removes_its_snapshots_and_no_others(tmp_path):
    cv.save_series(RUN, index := tmp_path / "a&b.pvd")
    index.rename(tmp_path / "kept.pvd")
    for shift in (1, 2, 3):
        cv.save_series(synthetic.changed(RUN, positions=X + shift), index)
    assert len(list(tmp_path.rglob("*.vtp"))) == 2 * len(X)
    np.testing.assert_array_equal(cv.load(tmp_path / "kept.pvd")[0].positions, X)
    np.testing.assert_array_equal(cv.load(index)[0].positions, X + 3)


WRITE = """
import os, resource, sys
import numpy as np
import capsule_viewer as cv

from capsule_viewer.io.table import write_csv

path, fault = sys.argv[1:]
points = np.random.default_rng(0).random((3000, 3)) + np.zeros((90, 1, 1))
run = cv.Run(points, [[0, 1, 2]], range(90))

def progress(stage, done, total):
    if done and fault == "kill":
        os.kill(os.getpid(), 9)
    if done and fault == "cancel":
        raise cv.Cancelled

def before_the_last_step(event, arguments):
    if event == "os.rename" and str(arguments[1]) == path and fault == "late kill":
        os.kill(os.getpid(), 9)

sys.addaudithook(before_the_last_step)
if fault == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
try:
    if path.endswith("model.h5"):
        cv.fit(cv.Study([run])).save(path)
    elif path.endswith(".csv"):
        write_csv(path, "xyz", points[0])
    elif path.endswith(".h5"):
        cv.pack(cv.Study([run] * 3), path, progress=progress)
    else:
        cv.save_series(run, path, progress=progress)
except (cv.InputError, cv.Cancelled) as error:
    sys.exit(repr(error))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of files")
@pytest.mark.parametrize("fault", ["kill", "late kill", "cancel", "full"])
@pytest.mark.parametrize("name", [*SERIES, "study.h5"])
def test_a_failure_leaves_the_earlier_files_whole(tmp_path, name, fault):
    path = tmp_path / name
    cv.pack(cv.Study([RUN]), path) if name == "study.h5" else cv.save_series(RUN, path)
    before = set(tmp_path.rglob("*"))
    result = subprocess.run([sys.executable, "-c", WRITE, path, fault], capture_output=True, text=True)
    np.testing.assert_array_equal(cv.load(path)[0].positions, X)
    if "kill" in fault:
        assert result.returncode == -9
    else:
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
        assert ("File too large" if fault == "full" else "Cancelled") in result.stderr
        assert set(tmp_path.rglob("*")) == before


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on the size of files")
@pytest.mark.parametrize(("fault", "status"), [("late kill", -9), ("full", 1)])
@pytest.mark.parametrize("name", ["model.h5", "table.csv"])
def test_a_failure_leaves_the_earlier_model_or_table_whole(tmp_path, model_file, name, fault, status):
    (path := tmp_path / name).write_bytes(before := model_file.read_bytes())
    result = subprocess.run([sys.executable, "-c", WRITE, path, fault], capture_output=True, text=True)
    assert (result.returncode, path.read_bytes()) == (status, before)
    assert ("could not be written: File too large" in result.stderr) == (fault == "full")
