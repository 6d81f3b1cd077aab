"""Every layout opens with no options, and gives the motion that was written."""

import itertools
import pickle

import h5py
import layouts
import numpy as np
import pytest
import pyvista as pv
from layouts import BESIDE, TIMES, TRIANGLES, X, assert_is, rows, surface
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

import capsule_viewer as cv

pytestmark = pytest.mark.filterwarnings("error::capsule_viewer.io.loading.IncompleteWarning")


def with_strays(folder):
    (folder / "README.txt").write_text("Run of 3 May\n1. mesh 2 levels\n2. solve 12 steps\n")
    (folder / "residuals.dat").write_text(rows(np.random.default_rng(0).random((50, 4))))
    (folder / "job.log").write_text("done")
    (folder / "._capsule_3.vtp").write_bytes(b"\0\5\26\7")
    return folder


@pytest.mark.parametrize("write", layouts.LAYOUTS, ids=lambda write: write.__name__)
def test_a_layout(write, tmp_path):
    times = write(tmp_path)
    before = {file: file.read_bytes() for file in with_strays(tmp_path).rglob("*") if file.is_file()}
    (source,) = cv.load(tmp_path).sources
    run = pickle.loads(pickle.dumps(source)).read()
    assert_is(run)
    np.testing.assert_allclose(run.times, times)
    assert all(len(values) == len(times) for values in run.fields.values())
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before


@pytest.mark.parametrize("write", layouts.PAIRS, ids=lambda write: write.__name__)
def test_a_layout_of_two_cells(write, tmp_path):
    times = write(tmp_path)
    (whole,) = cv.load(with_strays(tmp_path))
    assert_is(whole, np.concatenate([X, X + BESIDE], axis=1), layouts.both(X[0])[1])
    np.testing.assert_allclose(whole.times, times)
    assert_is(cv.load(tmp_path, cell=2)[0], X + BESIDE)
    with pytest.raises(cv.InputError, match="from 1 to 2"):
        cv.load(tmp_path, cell=3)


ENCODINGS = list(itertools.product(["Binary", "Appended", "Raw"], ["None", "ZLib", "LZ4", "LZMA"], [32, 64]))


@pytest.mark.parametrize(("mode", "compressor", "bits"), [("Ascii", "None", 32), *ENCODINGS])
def test_every_encoding_of_vtk_reads_as_vtk_reads_it(mode, compressor, bits, tmp_path):
    mesh, writer = surface(X[3]), vtkXMLPolyDataWriter()
    mesh["force"], mesh["label"] = X[4].astype("f4"), np.arange(len(TRIANGLES), dtype="i2")
    getattr(writer, f"SetDataModeTo{mode.replace('Raw', 'Appended')}")()
    getattr(writer, f"SetCompressorTypeTo{compressor}")()
    getattr(writer, f"SetHeaderTypeToUInt{bits}")()
    writer.SetEncodeAppendedData(mode != "Raw")
    writer.SetByteOrder(bits == 64)
    writer.SetBlockSize(256)
    writer.SetInputData(mesh)
    writer.SetFileName(path := tmp_path / "one.vtp")
    writer.Write()
    (run,), expected = cv.load(path), pv.read(path)
    np.testing.assert_array_equal(run.positions[0], expected.points)
    np.testing.assert_array_equal(run.triangles, TRIANGLES)
    np.testing.assert_equal(dict(run.fields), {name: expected[name][None] for name in ("force", "label")})


def test_a_sweep_in_one_comsol_file_is_a_study(tmp_path):
    layouts.comsol_table(tmp_path / "sweep.csv", [", Ca=0.1, f0=50", ", Ca=0.2, f0=50"])
    study = cv.load(tmp_path / "sweep.csv")
    assert [run.parameters for run in study] == [{"Ca": 0.1, "f0": 50}, {"Ca": 0.2, "f0": 50}]
    assert_is(study[1])


def test_arrays_that_could_each_be_the_vertices_are_asked_about(tmp_path):
    np.savez(path := tmp_path / "run.npz", a=X, b=2 * X, faces=TRIANGLES)
    with pytest.raises(cv.InputError, match="a, b may be the vertices"):
        cv.load(path)
    assert_is(cv.load(path, arrays={"positions": "b"})[0], 2 * X)


def test_a_displacement_that_could_be_either_array_is_asked_about(tmp_path):
    for n, points in enumerate(X):
        mesh = surface(X[0])
        mesh["a"], mesh["b"] = points - X[0], points
        mesh.save(tmp_path / f"s{n}.vtp")
    with pytest.raises(cv.InputError, match="which of a, b moves them"):
        cv.load(tmp_path)
    assert_is(cv.load(tmp_path, displacement="a")[0])


def test_an_array_is_no_displacement_just_for_being_the_only_one(tmp_path):
    for n, points in enumerate(X):
        (mesh := surface(X[0]))["B"] = 1 + points
        mesh.save(tmp_path / f"s{n}.vtp")
    with pytest.raises(cv.InputError, match="--displacement"):
        cv.load(tmp_path)


def test_a_remeshed_trajectory_of_ragged_arrays(tmp_path):
    meshes = [surface(X[0]), surface(X[1]), surface(X[2]).subdivide(1)]
    with h5py.File(tmp_path / "traj.nc", "w") as file:
        points = file.create_dataset("coordinates", (3,), h5py.vlen_dtype(float))
        faces = file.create_dataset("topology", (3,), h5py.vlen_dtype("u4"))
        for n, mesh in enumerate(meshes):
            points[n], faces[n] = np.ravel(mesh.points), mesh.regular_faces.ravel()
    (run,) = cv.load(tmp_path)
    np.testing.assert_array_equal(run.mesh_at(2)[0], meshes[2].points)


def test_the_solver_s_arrays_follow_their_vertices_and_triangles(tmp_path):
    """Through welding, and the splitting of quads."""
    for n, time in enumerate(TIMES):
        cube = pv.Cube(clean=False).scale(1 + time)
        cube.clear_data()
        cube["place"], cube["side"] = cube.points, cube.cell_normals.round()
        cube.save(tmp_path / f"cube{n}.vtp")
    (run,) = cv.load(tmp_path)
    assert (run.positions.shape[1], len(run.triangles)) == (8, 12)
    np.testing.assert_array_equal(run.fields["place"], run.positions)
    a, b, c = run.positions[0][run.triangles.T]
    np.testing.assert_allclose(run.fields["side"][5], np.cross(b - a, c - a))


def test_matlab_s_nine_node_quads(tmp_path):
    grid = np.arange(81).reshape(9, 9)
    connect = np.array([grid[i : i + 3, j : j + 3].ravel() for i in range(0, 8, 2) for j in range(0, 8, 2)])
    coord = np.array([grid // 9, grid % 9, 0 * grid], float).reshape(3, -1)
    layouts.scipy.io.savemat(
        tmp_path / "vessel.mat", {"coord": coord, "connect": (connect.T + 1).astype("u2")}
    )
    (run,) = cv.load(tmp_path / "vessel.mat")
    assert surface(run.positions[0], run.triangles).area == pytest.approx(64)
