"""Forecasts of the solver's runs."""

import numpy as np
import pytest
import synthetic

import capsule_viewer as cv

DYNAMICS = ["auto", "linear", "affine", "koopman", "kernel"]


@pytest.fixture(scope="module")
def long_run(reference):
    return next(run for run in reference("check") if run.times[-1] == 20)


@pytest.fixture(scope="module")
def shear(reference):
    return list(reference("shear"))


def first_part(run, frames):
    return synthetic.changed(run, positions=run.positions[:frames], times=run.times[:frames])


def test_twice_the_record_at_unsampled_parameters(sample_model, long_run):
    rom = sample_model.predict(long_run.parameters, long_run.times)
    errors = cv.shape_error(long_run, rom)
    assert errors.max() < 2e-3
    assert errors[-1] < rom.error_estimate[-1]
    assert "forecast" in rom.notes[-1]


def test_a_run_s_second_half_from_its_first(long_run):
    rom = cv.fit(first_part(long_run, 251)).predict(times=long_run.times)
    assert cv.shape_error(long_run, rom).max() < 1e-4


def test_the_capsule_keeps_its_volume_and_speed(sample_model):
    rom = sample_model.predict({"Ca": 0.07, "a_over_l": 0.82}, [0, *range(50, 101, 10)])
    volumes, speeds = cv.measure(rom)["volume"], np.diff(rom.positions[1:, :, 0].mean(axis=1)) / 10
    np.testing.assert_allclose(volumes, volumes[0], rtol=0.01)
    np.testing.assert_allclose(speeds, speeds[0], rtol=1e-4)


@pytest.mark.parametrize("noise", [0, 1e-3])
def test_no_rank_or_dynamics_blows_up(noise):
    run = cv.sample_study()[30]
    run = synthetic.changed(
        run,
        positions=run.positions[::2] + np.random.default_rng(0).normal(0, noise, (126, 2562, 3)),
        times=run.times[::2],
    )
    full, radius = cv.fit(run, ranks=(20, 1, 20)), run.parameters["a_over_l"]
    for rank in (1, 5, 20):
        truncated = full.changed(ranks=(rank, 1, rank))
        for dynamics in DYNAMICS:
            far = truncated.changed(dynamics=dynamics).predict(times=[10, 100, 1000]).positions
            assert np.abs(far - far.mean(axis=1, keepdims=True)).max() < 2 * radius
            assert far[-1, :, 0].mean() == pytest.approx(100 * run.positions[-1, :, 0].mean(), rel=0.1)


def test_tank_treading_goes_on_at_the_solver_s_period(shear):
    run = shear[3]
    rom = cv.fit(first_part(run, 141)).predict(times=run.times)
    assert np.linalg.norm(rom.positions - run.positions, axis=2).mean(axis=1).max() < 0.01


@pytest.mark.parametrize("left_out", [2, 3])
def test_shear_between_runs_that_turn_at_other_rates(shear, left_out):
    run, others = shear[left_out], shear[:left_out] + shear[left_out + 1 :]
    assert cv.shape_error(run, cv.fit(cv.Study(others)).predict(run.parameters)).max() < 5e-3
