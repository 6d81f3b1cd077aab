"""The shipped study, and the accuracy promised on it."""

import numpy as np
import pytest
import synthetic

import capsule_viewer as cv
from capsule_viewer.io.sample import SAMPLE_FILE


def test_the_sample_is_the_solver_s_runs(reference):
    study, seen = cv.sample_study(), set()
    for run in reference("channel"):
        seen.add(index := study.nearest(run.parameters))
        shipped = study[index]
        assert shipped.parameters == run.parameters
        assert abs(shipped.positions - run.positions).max() < 1e-9
        np.testing.assert_array_equal(shipped.triangles, run.triangles)
    assert len(seen) == len(study) == 55
    assert SAMPLE_FILE.stat().st_size < 10e6


@pytest.mark.parametrize("dynamics", ["affine", "kernel"])
def test_the_published_setting(dynamics):
    study = cv.sample_study()
    fom = study[study.nearest({"Ca": 0.1, "a_over_l": 0.9})]
    model = cv.fit(cv.Study([fom], study.channel), dynamics=dynamics, ranks=(10, 1, 10))
    assert cv.shape_error(fom, model.predict()).max() < 1e-3


def test_the_default_fit_reproduces_every_run_from_a_small_file(sample_model, tmp_path):
    sample_model.save(path := tmp_path / "model.h5")
    model = cv.load_model(path)
    assert path.stat().st_size < 10e6
    assert max(cv.shape_error(fom, model.predict(fom.parameters)).max() for fom in cv.sample_study()) < 1e-4


def test_runs_between_the_samples(sample_model, reference):
    for fom in reference("check"):
        errors = cv.shape_error(fom, sample_model.predict(fom.parameters, fom.times))
        assert errors[fom.times <= 10].max() < 1e-3
        assert errors.max() < 2e-3


def test_noise_is_left_out_of_the_model():
    random, clean = np.random.default_rng(0), list(cv.sample_study()[:4])
    noisy = [
        synthetic.changed(r, positions=r.positions + random.normal(0, 1e-3, r.positions.shape)) for r in clean
    ]
    model = cv.fit(cv.Study(noisy, cv.Channel(1)))
    assert max(model.ranks) < 60
    assert "noise" in model.notes[0]
    assert cv.shape_error(clean[0], model.predict(clean[0].parameters)).max() < 1.7e-3
