"""Folders of runs, study files, model files and predicted series."""

from pathlib import Path

import h5py
import numpy as np
import pytest
import pyvista as pv
import synthetic

import capsule_viewer as cv

RELEASED = Path(__file__).parent / "data"
AT = {"Ca": 0.07, "a_over_l": 0.65}


def assert_same_runs(found, expected):
    for one, other in zip(found, expected, strict=True):
        assert one.parameters == other.parameters
        np.testing.assert_allclose(one.positions, other.positions, atol=1e-12)
        np.testing.assert_array_equal(one.triangles, other.triangles)
        np.testing.assert_allclose(one.times, other.times)


def test_a_folder_of_runs(study, study_folder):
    found = cv.load(study_folder)
    assert_same_runs(found, study)
    assert found.channel is None
    assert found.length == pytest.approx(0.7)
    assert cv.load(study_folder, cv.Channel(2)).length == 2


@pytest.mark.parametrize("name", ["Ca0.1_a_over_l0.7", "Ca0.1_a_over_l0.7/capsule.pvd"])
def test_one_run_is_a_study_of_one(study, study_folder, name):
    assert_same_runs(cv.load(study_folder / name), [study[4]])


def test_packing_keeps_runs_fields_and_geometry(tmp_path):
    run = synthetic.capsule()
    fields = {"speed/V": run.positions * 2, "pressure": run.positions[:, run.triangles[:, 0], 0]}
    folder = synthetic.write_study([synthetic.changed(run, fields=fields)], tmp_path / "study")
    cv.pack(cv.load(folder, cv.Channel(1.5), length=3), tmp_path / "study.h5")
    packed = cv.load(tmp_path / "study.h5")
    assert_same_runs(packed, [run])
    assert (packed.channel, packed.length) == (cv.Channel(1.5), 3)
    np.testing.assert_equal(dict(packed[0].fields), fields)


def test_a_saved_model_predicts_the_same(model, model_file):
    loaded = cv.load_model(model_file)
    assert (loaded.channel, loaded.length, loaded.settings) == (model.channel, model.length, model.settings)
    assert_same_runs([loaded.predict(AT, [1, 12])], [model.predict(AT, [1, 12])])


def test_a_predicted_series_opens_in_vtk_and_here(model, tmp_path):
    rom = model.predict(AT)
    cv.save_series(rom, tmp_path / "rom.pvd", model.channel)
    reader = pv.PVDReader(tmp_path / "rom.pvd")
    reader.set_active_time_point(7)
    np.testing.assert_allclose(reader.time_values, rom.times)
    np.testing.assert_array_equal(reader.read()[0].points, rom.positions[7])
    assert_same_runs(cv.load(tmp_path / "rom.pvd"), [rom])


def test_source_data_is_never_replaced(study, model, spoilable_folder):
    index, packed = spoilable_folder / "Ca0.1_a_over_l0.7" / "capsule.pvd", spoilable_folder / "study.h5"
    cv.pack(study, packed)
    before = index.read_bytes(), packed.read_bytes()
    for overwrite in (lambda: cv.save_series(study[0], index), lambda: model.save(packed)):
        with pytest.raises(cv.InputError, match="is kept"):
            overwrite()
    assert (index.read_bytes(), packed.read_bytes()) == before


def test_a_cancelled_pack_leaves_the_earlier_file(study, tmp_path):
    cv.pack(study[:2], path := tmp_path / "study.h5")

    def cancel(stage, done, total):
        if done == 4:
            raise cv.Cancelled

    with pytest.raises(cv.Cancelled):
        cv.pack(study, path, progress=cancel)
    assert len(cv.load(path)) == 2
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("seed", range(25))
def test_a_damaged_model_is_refused_or_unharmed(model, model_file, tmp_path, seed):
    data = bytearray(model_file.read_bytes())
    data[np.random.default_rng(seed).integers(len(data))] ^= 0xFF
    (path := tmp_path / "damaged.h5").write_bytes(data)
    try:
        assert_same_runs([cv.load_model(path).predict(AT)], [model.predict(AT)])
    except cv.InputError as error:
        assert "damaged.h5" in str(error)


def test_a_file_from_a_newer_version_is_refused(model, tmp_path):
    model.save(path := tmp_path / "model.h5")
    with h5py.File(path, "r+") as file:
        file.attrs["version"] = 99
    with pytest.raises(cv.InputError, match="newer"):
        cv.load_model(path)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("study_*.h5")), ids=lambda path: path.stem)
def test_every_released_study_format_opens(path):
    study = cv.load(path)
    assert_same_runs(study, synthetic.study((0.05, 0.1), (0.7,), level=0))
    assert study.channel == cv.Channel(1)
    np.testing.assert_array_equal(study[0].fields["height"], study[0].positions[..., 2])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("model_*.h5")), ids=lambda path: path.stem)
def test_every_released_model_format_opens(path):
    exact = synthetic.capsule(0.07, 0.7, times=[1, 12], level=0)
    rom = cv.load_model(path).predict({"Ca": 0.07}, exact.times)
    np.testing.assert_allclose(rom.positions, exact.positions, atol=1e-4)
