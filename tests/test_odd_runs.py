"""Runs that went wrong are handled, or refused with the file, the cause and the way out."""

import shutil

import layouts
import numpy as np
import pytest
import pyvista as pv
import synthetic
from layouts import TIMES, TRIANGLES, X, assert_is, surface

import capsule_viewer as cv
from capsule_viewer.io.loading import IncompleteWarning

SUFFIXES = [".vtp", ".vtk", ".ply", ".stl", ".obj"]


def write(folder, meshes, suffix=".vtp"):
    folder.mkdir(exist_ok=True)
    for n, mesh in enumerate(meshes):
        mesh.save(folder / f"s{n}{suffix}")
    return folder


def cut(file, share=0.7):
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])


@pytest.mark.parametrize("share", [0, 0.4, 0.9])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cut_off_last_snapshot_is_left_out(tmp_path, suffix, share):
    cut(write(tmp_path, map(surface, X[:5]), suffix) / f"s4{suffix}", share)
    with pytest.warns(IncompleteWarning, match=f"s4{suffix}, is cut off"):
        assert_is(cv.load(tmp_path)[0], X[:4])


@pytest.mark.parametrize("share", [0.4, 0.9])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cut_off_snapshot_in_the_middle_is_refused(tmp_path, suffix, share):
    cut(write(tmp_path, map(surface, X[:5]), suffix) / f"s2{suffix}", share)
    with pytest.raises(cv.InputError, match=rf"s2\{suffix} .*cut off"):
        cv.load(tmp_path)[0]


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        (layouts.tecplot_shared_connectivity, "capsule.dat"),
        (layouts.basilisk_rows, "mb_pos.csv"),
        (layouts.one_long_table, "trajectory.csv"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_file_that_is_still_being_written_gives_its_whole_snapshots(tmp_path, writer, name):
    writer(tmp_path)
    cut(tmp_path / name, 0.96)
    with pytest.warns(IncompleteWarning, match="cut off"):
        assert_is(cv.load(tmp_path)[0], X[:-1])


def test_a_gap_in_the_names_keeps_the_other_times(tmp_path):
    (write(tmp_path, map(surface, X)) / "s4.vtp").unlink()
    with pytest.warns(IncompleteWarning, match=r"between s3\.vtp and s5\.vtp"):
        assert cv.load(tmp_path)[0].times.tolist() == [0, 1, 2, 3, *range(5, 12)]


@pytest.mark.parametrize("size", [np.nan, np.inf, 1e300, 50])
def test_a_diverged_run_is_refused_and_can_be_ended_early(tmp_path, size):
    positions = X.copy()
    positions[7:, ::3] += size * np.random.default_rng(0).random(X[7:, ::3].shape)
    write(tmp_path, map(surface, positions))
    with pytest.raises(cv.InputError, match=r"s7\.vtp has .*--end-time 6"):
        cv.load(tmp_path)[0]
    assert_is(cv.load(tmp_path, end_time=6)[0], X[:7])


def test_room_that_the_run_did_not_fill_is_left_out(tmp_path):
    filled = np.arange(len(X)) < 7
    np.savez(tmp_path / "run.npz", positions=X * filled[:, None, None], faces=TRIANGLES, t=TIMES * filled)
    with pytest.warns(IncompleteWarning, match="last 5 snapshots are all zeros"):
        assert_is(cv.load(tmp_path)[0], X[:7])


def test_a_mesh_of_zeros_is_refused(tmp_path):
    with pytest.raises(cv.InputError, match=r"s2\.vtp has every vertex at 0.*--end-time 1"):
        cv.load(write(tmp_path, map(surface, [X[0], X[1], 0 * X[2]])))


def test_cells_one_under_another_are_not_taken_for_snapshots(tmp_path):
    np.savetxt(tmp_path / "faces.txt", TRIANGLES)
    np.savetxt(tmp_path / "cells.txt", layouts.both(X[0])[0])
    with pytest.raises(cv.InputError, match="do not fit the mesh of 42 vertices"):
        cv.load(tmp_path)


def renumbered(points, seed, shuffle_triangles):
    rng = np.random.default_rng(seed)
    order, triangles = (
        rng.permutation(len(points)),
        rng.permutation(TRIANGLES) if shuffle_triangles else TRIANGLES,
    )
    return surface(points[order], np.argsort(order)[triangles])


@pytest.mark.parametrize("shuffle_triangles", [False, True])
def test_renumbered_vertices_are_followed(tmp_path, shuffle_triangles):
    (run,) = cv.load(write(tmp_path, (renumbered(each, n, shuffle_triangles) for n, each in enumerate(X))))
    assert_is(run)
    assert "renumbered" in run.notes[0]


def test_runs_that_number_one_mesh_differently_are_told_apart(tmp_path):
    for seed in range(2):
        write(tmp_path / f"Ca0.{seed + 1}", (renumbered(each, seed, True) for each in X[:2]))
    with pytest.raises(cv.InputError, match=r"Ca0\.2 has other triangles"):
        cv.load(tmp_path)


def test_vertices_out_of_order_under_the_same_triangles_are_refused(tmp_path):
    positions = X.copy()
    positions[5:] = positions[5:, np.random.default_rng(0).permutation(X.shape[1])]
    with pytest.raises(cv.InputError, match=r"s5\.vtp .*out of order"):
        cv.load(write(tmp_path, map(surface, positions)))[0]


def flipped_edge(points):
    first, other = (
        TRIANGLES[0],
        next(n for n in range(1, 80) if len({*TRIANGLES[n]} & {*TRIANGLES[0][:2]}) == 2),
    )
    (tip,), triangles = {*TRIANGLES[other]} - {*first}, TRIANGLES.copy()
    triangles[[0, other]] = [first[0], tip, first[2]], [tip, first[1], first[2]]
    return surface(points, triangles)


@pytest.mark.parametrize(
    ("remeshed", "words"),
    [(lambda points: surface(points).subdivide(1), "162 vertices"), (flipped_edge, "other triangles")],
    ids=["refined", "flipped"],
)
def test_a_remeshed_run_is_played_measured_packed_and_exported_but_not_fitted(tmp_path, remeshed, words):
    meshes = [*map(surface, X[:4]), *map(remeshed, X[4:8])]
    study = cv.load(write(tmp_path / "run", meshes))
    cv.pack(study, tmp_path / "study.h5")
    for name in ("out.pvd", "out.vtkhdf"):
        cv.save_series(study[0], tmp_path / name)
    for name in ("run", "study.h5", "out.pvd", "out.vtkhdf"):
        (run,) = cv.load(tmp_path / name)
        np.testing.assert_allclose(run.mesh_at(6)[0], meshes[6].points)
        np.testing.assert_allclose(cv.measure(run)["area"], [mesh.area for mesh in meshes], rtol=0.06)
    with pytest.raises(cv.InputError, match=rf"s4\.vtp has {words}"):
        cv.fit(study)


def test_two_runs_at_one_parameter_are_named(spoilable_folder, command):
    shutil.copytree(spoilable_folder / "Ca0.1_a_over_l0.7", spoilable_folder / "Ca0.10_a_over_l0.7_v2")
    status, _, err = command("fit", spoilable_folder, "-o", "model.h5")
    assert status == 2
    assert all(words in err for words in ("Ca0.1_a_over_l0.7", "Ca0.10_a_over_l0.7_v2", "--leave-out"))
    assert command("fit", spoilable_folder, "--leave-out", "*_v2", "-o", "model.h5").status == 0


def test_bad_runs_need_not_cost_the_others(tmp_path, command):
    folder = synthetic.write_study(synthetic.study(times=TIMES, level=1), tmp_path / "study")
    first, second, *_ = sorted(folder.iterdir())
    cut(first / "capsule_0004.vtp")
    pv.Sphere().save(second / "capsule_0000.vtp")
    assert "--skip-bad" in command("fit", folder, "-o", "model.h5").err
    status, _, err = command("fit", folder, "--skip-bad", "-o", "model.h5")
    assert status == 0
    assert f"{first.name} is left out" in err
    assert f"{second.name} is left out" in err
    assert len(cv.load_model("model.h5").space.samples) == 7


def test_a_remeshed_run_among_others_can_be_skipped(tmp_path, command):
    folder = synthetic.write_study(synthetic.study(radii=[0.7], times=TIMES, level=1), tmp_path / "study")
    surface(X[5]).subdivide(1).save(folder / "Ca0.1_a_over_l0.7/capsule_0005.vtp")
    assert "capsule_0005.vtp has 162 vertices" in command("fit", folder, "-o", "model.h5").err
    assert command("fit", folder, "--skip-bad", "-o", "model.h5").status == 0


@pytest.mark.parametrize("name", ["model.h5", "study.h5"])
def test_a_cut_off_file_of_ours_is_called_so(study, model, command, tmp_path, name):
    model.save(tmp_path / "model.h5")
    cv.pack(study[:1], tmp_path / "study.h5")
    cut(tmp_path / name)
    for words in (["info", name], ["predict", name, "-o", "out.pvd"], ["fit", name, "-o", "out.h5"]):
        status, _, err = command(*words)
        assert status == 2
        assert f"{name} is cut off" in err
        assert "not a study" not in err
