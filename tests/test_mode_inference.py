"""The inference inside probabilistic and switching DMD, against dense and exhaustive calculations."""

from itertools import product

import numpy as np
import pytest
from scipy.linalg import toeplitz
from scipy.stats import multivariate_normal
from waves import DT, waves

import capsule_viewer as cv
from capsule_viewer.modal.coefficients import Coefficients
from capsule_viewer.modal.maximisation import Parameters, maximised
from capsule_viewer.modal.prior import KERNELS, SPREAD, Prior
from capsule_viewer.modal.switches import Switches

PAIRS, CHANNELS, MEANS = 5, 6, np.array([0.5, -1.0])


def covariance(prior):
    lags = np.arange(prior.length)
    if prior.kernel == "exponential":
        return SPREAD**2 * toeplitz(np.exp(-lags / prior.scale))
    rate = np.sqrt(3) / prior.scale
    return SPREAD**2 * toeplitz((1 + np.tanh(rate) * lags) * np.exp(-rate * lags))


def complex_normal(random, *shape):
    return random.standard_normal((*shape, 2)) @ [1, 1j] / np.sqrt(2)


def small_problem(seed, real, noise):
    """Pairs drawn from the model. Its two switches are two complex modes, or a pair and a real mode."""
    random = np.random.default_rng(seed)
    prior = Prior(list(KERNELS)[seed % 2], 3.0, PAIRS)
    shapes, free = complex_normal(random, CHANNELS, 2), complex_normal(random, PAIRS, 2)
    eigenvalues, partner, switch = np.array([0.98 * np.exp(0.4j), 0.9]), np.arange(2), [0, 1]
    if real:
        shapes, free, eigenvalues = (
            np.stack([each[..., 0], each[..., 0].conj(), np.sqrt(2) * each[..., 1].real], axis=-1)
            for each in (shapes, free, eigenvalues / [1, np.sqrt(2)])
        )
        partner, switch = np.array([1, 0, 2]), [0, 0, 1]
    parameters = Parameters(shapes / np.linalg.norm(shapes, axis=0), eigenvalues, noise**2)
    paths = random.multivariate_normal(np.zeros(PAIRS), covariance(prior), (2, 2)).transpose(0, 2, 1)
    on = paths + MEANS + random.standard_normal(paths.shape) > 0
    clean = (free * on[..., switch]) @ parameters.loadings.transpose(0, 2, 1)
    errors = noise * complex_normal(random, *clean.shape)
    pairs = clean.real + np.sqrt(2) * errors.real if real else clean + errors
    return pairs, parameters, prior, partner, switch


def enumerated(pairs, parameters, prior, switch):
    """Over all 2²⁰ states: the chance of each switch (2, 2, n), and the mean coefficients (2, n, rank)."""
    local = np.array(list(product((0, 1), repeat=4))).reshape(16, 2, 2)
    observed, likelihoods, means = np.hstack([*pairs]), [], []
    for state in local[:, :, switch]:
        loadings = np.vstack([*(parameters.loadings * state[:, None])])
        spread = loadings @ loadings.conj().T + parameters.variance * np.eye(len(loadings))
        whitened = np.linalg.solve(spread, observed.T).T
        energy = np.sum(observed.conj() * whitened, axis=1).real + np.linalg.slogdet(spread)[1]
        likelihoods.append(np.exp(-energy / (2 if np.isrealobj(pairs) else 1)))
        means.append(state[:, None] * (whitened @ loadings.conj()))
    draws = np.random.default_rng(0).multivariate_normal(
        np.zeros(PAIRS), covariance(prior) + np.eye(PAIRS), 200_000
    )
    bits = 2 ** np.arange(PAIRS)
    chances = [np.bincount((draws + mean > 0) @ bits, minlength=2**PAIRS) for mean in MEANS]
    axes = np.ix_(*[np.arange(2**PAIRS)] * 4)  # the path of each switch, for x and then for y
    weights = 1.0 * chances[0][axes[0]] * chances[1][axes[1]] * chances[0][axes[2]] * chances[1][axes[3]]
    states = [sum((path >> i & 1) << (3 - k) for k, path in enumerate(axes)) for i in range(PAIRS)]
    for likelihood, state in zip(np.transpose(likelihoods), states, strict=True):
        weights *= likelihood[state]
    marginals = np.array([np.bincount(state.ravel(), weights.ravel()) for state in states]) / weights.sum()
    return np.einsum("is,scj->cji", marginals, local), np.einsum("is,scij->cij", marginals, means)


def propagated(pairs, parameters, prior, partner):
    coefficients, switches = Coefficients(pairs, partner, np.ones(len(partner))), Switches(prior, MEANS)
    for _ in range(40):
        means = coefficients.condition(parameters)[0]
        switches.absorb(coefficients.match(switches.log_odds, 0.7), 0.7)
    return coefficients.on, means


@pytest.mark.parametrize("noise", [0.05, 0.3, 1.0])
@pytest.mark.parametrize("real", [True, False])
def test_expectation_propagation_agrees_with_exact_enumeration(real, noise):
    for seed in range(4):
        pairs, parameters, prior, partner, switch = small_problem(seed, real, noise)
        exact_on, exact_means = enumerated(pairs, parameters, prior, switch)
        on, means = propagated(pairs, parameters, prior, partner)
        assert np.abs(on - exact_on).mean() < 0.02
        assert np.abs(on - exact_on).max() < 0.07
        assert np.abs(means - exact_means).max() < 0.35 * noise


@pytest.mark.parametrize("scale", [0.7, 6, 150])
@pytest.mark.parametrize("kernel", KERNELS)
def test_the_banded_prior_is_the_dense_gaussian_process(kernel, scale):
    prior, random = Prior(kernel, scale, 30), np.random.default_rng(0)
    precision, targets = random.uniform(0.1, 2, (3, 30)), random.standard_normal((3, 30))
    mean, variance, log_mass = prior.posterior(precision, precision * targets)
    dense, expected_mass = covariance(prior), 0
    for chain, (weights, target) in enumerate(zip(precision, targets, strict=True)):
        noisy = dense + np.diag(1 / weights)
        assert mean[chain] == pytest.approx(dense @ np.linalg.solve(noisy, target), abs=1e-6)
        assert variance[chain] == pytest.approx(np.diag(dense - dense @ np.linalg.solve(noisy, dense)), 1e-6)
        expected_mass += multivariate_normal(cov=noisy).logpdf(target)
        expected_mass += np.sum(np.log(2 * np.pi / weights) + weights * target**2) / 2
    assert log_mass == pytest.approx(expected_mass, abs=1e-5)


def test_no_nearby_parameters_beat_the_m_step():
    random = np.random.default_rng(0)
    pairs, means, root = (complex_normal(random, 2, *shape) for shape in ((30, 5), (30, 3), (3, 3)))
    spread = root @ root.conj().transpose(0, 2, 1)

    def expected_log_likelihood(parameters):
        loadings = parameters.loadings
        misfit = np.linalg.norm(pairs - means @ loadings.transpose(0, 2, 1)) ** 2
        misfit += np.linalg.norm(loadings @ root) ** 2
        return -misfit / parameters.variance - pairs.size * np.log(parameters.variance)

    best = Parameters(complex_normal(random, 5, 3), np.ones(3, complex), 1.0)
    for _ in range(500):
        best = maximised(best, pairs, means, spread, np.ones(3), np.arange(3))
    for _ in range(50):
        steps = complex_normal(random, 5, 3), complex_normal(random, 3), random.standard_normal()
        for name, step in zip(best._fields, steps, strict=True):
            moved = best._replace(**{name: getattr(best, name) + 1e-4 * step})
            assert expected_log_likelihood(moved) < expected_log_likelihood(best)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_m_step_finds_how_often_a_switch_is_on(kernel):
    on = np.arange(3000) % 100 < 84  # one standard deviation
    switches = Switches(Prior(kernel, 0.01, 3000), np.zeros(1), chains=1)
    for _ in range(60):
        switches.absorb(np.where(on, 30.0, -30.0)[None, None], 0.7)
        switches.maximise_means()
    assert switches.means / np.hypot(1, SPREAD) == pytest.approx(1, abs=0.03)


def total_least_squares(data, rank):
    """The eigenvalues by the textbook route: project X and Y on the leading right vectors of [X; Y]."""
    before, after = data[:-1].T, data[1:].T
    rows = np.linalg.svd(np.vstack([before, after]), full_matrices=False)[2][:rank].conj().T
    return np.linalg.eigvals(np.linalg.pinv(before @ rows) @ after @ rows)


def apart(these, those):
    return np.abs(these[:, None] - those).min(axis=0).max()


@pytest.mark.parametrize("real", [True, False])
def test_probabilistic_dmd_tends_to_total_least_squares_as_the_noise_vanishes(real):
    steady = [(0.5, 1, [(0, 1)]), (1.2, 0.6, [(0, 1)]), (2.1, 0.3, [(0, 1)])]
    gaps = []
    for noise in (0.3, 0.03, 0.003):
        record = waves(steady, 200, 12, noise, real)
        found = cv.probabilistic_dmd(record.data, DT, record.rank)
        total, exact = total_least_squares(record.data, record.rank), cv.dmd(record.data, DT, record.rank)
        gaps.append(apart(found.eigenvalues, total))
        assert gaps[-1] < apart(exact.eigenvalues, total) / 5
        assert found.converged
        assert found.noise == pytest.approx(np.std(record.data - record.clean), rel=0.1)
    assert gaps[2] < gaps[1] / 30 < gaps[0] / 900
    assert gaps[2] < 1e-6
