import numpy as np
import pytest
import synthetic

import capsule_viewer as cv
from capsule_viewer.dynamics.kernels import CENTRE_CHOICES, KERNELS
from capsule_viewer.dynamics.named import identify_dynamics
from capsule_viewer.dynamics.operator import fit_operators, stabilised


def orbit(step, start, count):
    states = [np.asarray(start, float)]
    for _ in range(count):
        states.append(step(states[-1]))
    return np.array(states)


@pytest.mark.parametrize("seed", range(6))
def test_an_affine_system_is_recovered(seed):
    random = np.random.default_rng(seed)
    matrix, offset = 0.95 * np.linalg.qr(random.normal(size=(4, 4)))[0], random.normal(size=4)
    [operator] = fit_operators(orbit(lambda a: matrix @ a + offset, np.zeros(4), 60), tikhonov=0)
    np.testing.assert_allclose(operator.matrix, np.column_stack([matrix, offset]), atol=1e-6)


def test_kernel_features_follow_the_logistic_curve_where_an_affine_step_cannot():
    curve = 1 / (1 + np.exp(-np.linspace(-4, 6, 101)))[:, None]
    affine, kernel = (
        identify_dynamics(curve - curve[0], np.ones(2), cv.Settings(name), False).miss
        for name in ("affine", "kernel")
    )
    assert kernel < 1e-3
    assert affine > 0.1


@pytest.mark.parametrize("seed", range(10))
def test_stabilising_moves_only_the_growing_eigenvalues(seed):
    matrix = np.random.default_rng(seed).normal(size=(6, 6))
    before, after = (np.sort(abs(np.linalg.eigvals(each))) for each in (matrix, stabilised(matrix)))
    np.testing.assert_allclose(after, before.clip(max=1), atol=1e-8)


@pytest.mark.parametrize("dynamics", ["auto", "affine", "kernel"])
def test_a_relaxing_capsule_is_forecast(dynamics):
    exact = synthetic.capsule(times=np.linspace(0, 24, 97))
    rom = cv.fit(synthetic.capsule(), dynamics=dynamics).predict(times=exact.times)
    assert cv.shape_error(exact, rom).max() < 1e-3
    assert rom.forecast_after == pytest.approx(8, abs=0.01)


def test_a_turning_membrane_keeps_turning():
    exact = synthetic.tank_treading(times=np.linspace(0, 50, 251))
    rom = cv.fit(synthetic.tank_treading()).predict(times=exact.times)
    np.testing.assert_allclose(rom.positions, exact.positions, atol=1e-4)


def test_tensor_refuses_times_past_the_data():
    with pytest.raises(cv.InputError, match="past the last snapshot"):
        cv.fit(synthetic.capsule(), dynamics="tensor").predict(times=[9])


def test_a_capsule_that_keeps_stretching_is_not_forecast():
    points, triangles = synthetic.sphere()
    stretches = np.exp(np.outer(synthetic.TIMES, [0.2, -0.1, -0.1]))
    model = cv.fit(cv.Run(points * stretches[:, None], triangles, synthetic.TIMES))
    with pytest.raises(cv.InputError, match="not settled"):
        model.predict(times=[16])


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("centre_choice", CENTRE_CHOICES)
@pytest.mark.parametrize(("dynamics", "within"), [("kernel", 1e-4), ("koopman", 5e-3)])
def test_every_kernel_and_choice_of_centres(kernel, centre_choice, dynamics, within):
    run = synthetic.capsule(level=1)
    model = cv.fit(run, dynamics=dynamics, kernel=kernel, centre_choice=centre_choice)
    assert cv.shape_error(run, model.predict()).max() < within


def test_the_diagnosis_finds_the_rates_of_relaxation():
    found = cv.diagnose(cv.fit(synthetic.capsule(), dynamics="affine", ranks=(3, 1, 3), tikhonov=0))
    np.testing.assert_allclose(found.eigenvalues, np.exp(-0.2 * np.arange(3)), atol=1e-6)
    assert found.residuals.max() < -12


def test_linear_dynamics_find_the_rate_of_turning():
    found = cv.diagnose(cv.fit(synthetic.tank_treading(period=5), dynamics="linear"))
    assert np.abs(np.angle(found.eigenvalues)).max() == pytest.approx(2 * np.pi * 0.2 / 5)


def test_the_command_sweeps_sigma(command, model_file):
    result = command("diagnose", model_file, "--dynamics", "kernel", "--sigma", "0.3", "--json").json()
    assert result["sigma"] == 0.3
    assert min(error for _, error in result["sigma_sweep"]) < 1e-4


def test_runs_that_start_at_other_times_are_matched_from_their_starts():
    runs = [synthetic.capsule(Ca) for Ca in (0.05, 0.1, 0.15)]
    late = synthetic.changed(runs[2], times=runs[2].times + 3)
    model = cv.fit(cv.Study([*runs[:2], late]))
    assert "start at different times" in model.notes[0]
    assert cv.shape_error(late, model.predict(late.parameters)).max() < 1e-4


def pulsing(stretch, times, tumbling=0.0):
    """A sphere that is stretched along x by a function of time, and then turned as a whole."""
    points, triangles = synthetic.sphere(1)
    scales = np.exp(stretch(times))[:, None]
    plane = (points[:, 0] * scales + 1j * points[:, 1] / scales) * np.exp(1j * tumbling * times)[:, None]
    return cv.Run(np.stack([plane.real, plane.imag, points[:, 2] + 0 * scales], axis=2), triangles, times)


@pytest.mark.parametrize(
    ("stretch", "tumbling", "within"),
    [
        (lambda t: 0.2 * (1 - np.exp(-t)), 0.7, 1e-3),
        (lambda t: 0.2 * (1 - np.exp(-t / 2) * np.cos(3 * t)), 0, 1e-4),
        (lambda t: 0.05 * np.sin(2 * t), 0, 1e-3),
        (lambda t: 0.05 * np.exp(t / 50) * np.sin(3 * t), 0, 0.05),
    ],
    ids=["tumbling", "ringing", "breathing", "breathing harder"],
)
def test_a_body_that_oscillates_is_forecast_within_its_estimate(stretch, tumbling, within):
    truth = pulsing(stretch, np.linspace(0, 40, 241), tumbling)
    rom = cv.fit(pulsing(stretch, truth.times[:61], tumbling)).predict(times=truth.times)
    assert cv.shape_error(truth, rom).max() < min(within, rom.error_estimate.max())


def test_a_growing_oscillation_is_not_forecast():
    model = cv.fit(pulsing(lambda t: 0.02 * np.exp(t / 10) * np.sin(3 * t), np.linspace(0, 10, 61)))
    with pytest.raises(cv.InputError, match="not settled"):
        model.predict(times=[20])


@pytest.mark.parametrize("setting", [{"sigma": 1e200}, {"sigma": 1e-200}, {"tikhonov": 1e200}])
def test_settings_that_would_overflow_are_refused(setting):
    with pytest.raises(cv.InputError, match=next(iter(setting))):
        cv.Settings(**setting)


def test_a_parameter_absurdly_far_from_the_runs_is_refused(model):
    with pytest.raises(cv.InputError, match="too far"):
        model.predict({"Ca": 1e300, "a_over_l": 0.7})


def test_a_study_is_diagnosed_at_its_central_run(study):
    np.testing.assert_allclose(cv.diagnose(study, dynamics="affine").motion.point, [0.1, 0.7])
