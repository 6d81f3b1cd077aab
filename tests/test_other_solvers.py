"""Real files from other people's solvers give the results stated beside them."""

import numpy as np
import pytest
from layouts import surface
from PIL import Image

import capsule_viewer as cv
from capsule_viewer.io.table import read_table

STATED = [  # path, cell, snapshots, vertices, triangles, edges on rims, first area, first volume
    ("bivme-lv-vtk", None, 25, 1572, 3072, 72, 15374.1, None),
    ("mem3dg-biconcave", None, 11, 448, 892, 0, 12.478, 4.0248),
    ("mem3dg-faces-first-ply", None, 1, 1702, 3324, 78, 3.3402, None),
    ("mirheo-off/rbc_mesh.off", None, 1, 498, 992, 0, 59.036, 27.399),
    ("mirheo-off/sphere_mesh.off", None, 1, 498, 992, 0, 59.068, 42.560),
    ("nutils-quadratic", None, 1, 229, 424, 32, 6.234, None),
    ("pvd-single-sphere", None, 11, 64, 104, 22, 2.8949, None),
    ("pvd-dual-sphere", 1, 11, 50, 96, 0, 2.9088, 0.4481),
    ("rbc3d-seven-cells", None, 1, 17654, 35280, 0, 24.591 + 6 * 16.807, 11.458 + 6 * 4.170),
    ("rbc3d-seven-cells", 1, 1, 2522, 5040, 0, 24.591, 11.458),
    ("rbc3d-seven-cells", 7, 1, 2522, 5040, 0, 16.807, 4.170),
    ("rbc3d-wall", None, 1, 1315, 2370, 262, 428.49, None),
    ("rbc3d-wbc", None, 41, 2522, 5040, 0, 24.591, 11.458),
    ("vtkhdf-warping-spheres", 1, 100, 842, 1680, 0, 2150.4, 4830.5),
    ("vtkhdf-warping-spheres", 2, 100, 842, 1680, 0, 2170.0, 4841.3),
]


@pytest.fixture
def samples(shared):
    return shared / "samples"


def areas(run):
    return np.array([surface(*run.mesh_at(frame)).area for frame in range(len(run.times))])


def volume(vertices, triangles):
    return np.linalg.det(vertices[triangles]).sum() / 6


@pytest.mark.parametrize("stated", STATED, ids=lambda stated: f"{stated[0]}-{stated[1]}")
def test_counts_area_and_volume(samples, stated):
    path, cell, *counts, area, enclosed = stated
    (run,) = cv.load(samples / path, cell=cell)
    mesh = surface(*run.mesh_at(0))
    assert [len(run.times), mesh.n_points, mesh.n_cells, mesh.n_open_edges] == counts
    assert mesh.area == pytest.approx(area, 2e-4)
    assert enclosed is None or volume(*run.mesh_at(0)) == pytest.approx(enclosed, 2e-4)


def test_the_white_cell_is_unwrapped(samples):
    (run,) = cv.load(samples / "rbc3d-wbc", time_step=0.0008)
    np.testing.assert_allclose(run.times, np.arange(41) * 0.04)
    assert volume(*run.mesh_at(40)) == pytest.approx(11.501, 2e-4)
    assert np.ptp(run.positions[..., 2].mean(axis=1)) == pytest.approx(18.982, abs=0.1)
    assert "17.73" in run.notes[0]


def test_the_white_cell_s_wall_is_its_channel(samples, tmp_path):
    for file in [*sorted((samples / "rbc3d-wbc").glob("*.dat"))[:3], *(samples / "rbc3d-wall").glob("*.dat")]:
        (tmp_path / file.name).symlink_to(file)
    study = cv.load(tmp_path)
    assert (len(study), len(study[0].times), study.channel.axis) == (1, 3, "z")
    assert study.length == pytest.approx(3.9007, 1e-3)


def test_the_ventricle_is_least_in_frame_9(samples):
    found = areas(cv.load(samples / "bivme-lv-vtk")[0])
    assert (found.argmin(), found.argmax()) == (9, 24)
    assert found[[9, 24]] == pytest.approx([8782.5, 15596.4], 1e-5)


def test_the_vesicle_keeps_its_uneven_times_and_its_arrays(samples):
    (run,) = cv.load(samples / "mem3dg-biconcave")
    assert run.times[[1, 2, 10]] == pytest.approx([2002.965, 4003.091, 20011.013], abs=1e-3)
    assert volume(*run.mesh_at(10)) == pytest.approx(3.2736, 1e-4)
    assert {name: each.shape for name, each in run.fields.items()} == {
        "proteindensity": (11, 448),
        "velocities": (11, 448, 3),
    }


def test_the_patch_keeps_its_properties(samples):
    density = cv.load(samples / "mem3dg-faces-first-ply")[0].fields["protein_density"]
    assert [density.min(), density.max()] == pytest.approx([0.207, 0.522], abs=1e-3)


def test_the_index_that_is_opened_decides(samples):
    (both,) = cv.load(samples / "pvd-dual-sphere")
    assert [len(both.mesh_at(frame)[0]) for frame in range(11)] == [106, *[112] * 9, 106]
    assert areas(both)[5] == pytest.approx(2 * 1.5117, 1e-4)
    (one,) = cv.load(samples / "pvd-dual-sphere/dualSphereAnimation/dualSphereAnimation.vtp.series")
    assert one.times.tolist() == [0, 3, 6, 9, 11, 12, 13, 16, 20, 21, 25]


def test_the_warping_spheres_have_rank_6(samples):
    (run,) = cv.load(samples / "vtkhdf-warping-spheres")
    np.testing.assert_allclose(run.times, 2 * np.pi * np.arange(100) / 100, atol=1e-6)
    values = np.linalg.svd((run.positions - run.positions.mean(axis=0)).reshape(100, -1), compute_uv=False)
    assert values[:7] / values[0] == pytest.approx([1, 0.966, 0.616, 0.610, 0.309, 0.288, 0], abs=1e-3)


def test_an_unknown_layout_is_refused_by_name(samples):
    with pytest.raises(cv.InputError, match=r"SickleCell\.dat is text in no layout that is known"):
        cv.load(samples / "rbc3d-sickle")


def test_a_table_of_signals_is_no_mesh(samples):
    with pytest.raises(cv.InputError, match=r"cylinder_wake\.csv .* `capsule-viewer modes`"):
        cv.load(samples / "cylinder-wake")
    assert read_table(samples / "cylinder-wake/cylinder_wake.csv").numbers().shape == (3000, 10)


@pytest.mark.parametrize("name", ["rbc3d-wbc", "bivme-lv-vtk"])
def test_from_folder_to_model_to_picture_with_no_options(samples, command, name):
    assert command("fit", samples / name, "-o", "model.h5").status == 0
    model, (run,) = cv.load_model("model.h5"), cv.load(samples / name)
    assert cv.shape_error(run, model.predict(), model.length).max() < 0.01
    assert command("render", "model.h5", "-o", "picture.png").status == 0
    assert len(Image.open("picture.png").getcolors(2**24)) > 500
