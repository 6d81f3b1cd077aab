import numpy as np
import pytest
import synthetic

import capsule_viewer as cv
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
