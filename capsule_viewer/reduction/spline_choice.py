"""Choosing a spline from the data that it is to interpolate."""

from dataclasses import replace

import numpy as np

from capsule_viewer.base.arrays import Array, Indices
from capsule_viewer.base.work import checkpoint
from capsule_viewer.reduction.spline import Spline, polynomial_terms

DEGREES = (1, 2, 3, 4)
POWER_STEP, POWER_RANGE = 0.5, (-1.0, 2.0)
STRETCH_STEP, STRETCH_RANGE = 2**0.5, (0.1, 10.0)
EVIDENCE = 0.5  # gain in log-likelihood that a step away from plain scalings must bring
SPARE_SAMPLES = 2  # beyond the polynomial's terms, before scalings are searched
WORST_CONDITION = 1e13
SEARCHED_SAMPLES = 120


def choose_splines(samples: Array, values: Array) -> tuple[Spline, ...]:
    """The best two splines for `values` (J, any) at distinct `samples` (J, P), whose columns all vary.

    Scalings maximise the restricted likelihood, and the degree and the smoothing are cross-validated.
    """
    plain = np.ones(samples.shape[1])
    values = values - values.mean(axis=0)
    candidates: list[Spline] = []
    for degree in DEGREES:
        if (terms := polynomial_terms(samples, degree)) is None:
            break
        start = candidates[-1] if candidates else Spline(samples, degree, plain, plain, terms)
        candidates.append(_best_of_degree(replace(start, degree=degree, exponents=terms), values))
    best, *others = sorted(candidates, key=lambda spline: _left_out_error(spline, values))
    return (best, *(spline for spline in others if _precision(spline) is not None))[:2]


def _best_of_degree(start: Spline, values: Array) -> Spline:
    """Crowded samples may differ by noise, or trace a sharp change. With too few others to tell, by noise."""
    apart = int((~start.crowded).sum())
    ways = [False] if apart == len(values) else [True] if apart < 2 else [False, True]
    first, *others = (_with_best_scalings(replace(start, smoothed=way), values) for way in ways)
    return min(first, *others, key=lambda spline: _left_out_error(spline, values)) if others else first


def _with_best_scalings(spline: Spline, values: Array) -> Spline:
    """Step one power or stretch at a time while the likelihood grows."""
    chosen = np.sort(np.random.default_rng(0).permutation(len(values))[:SEARCHED_SAMPLES])
    best, values = replace(spline, samples=spline.samples[chosen]), values[chosen]
    if len(values) < len(spline.exponents) + SPARE_SAMPLES or not np.ptp(best.samples, axis=0).all():
        return spline
    likelihood = _log_likelihood(best, values)
    while True:
        checkpoint()
        scored = [(_log_likelihood(each, values), each) for each in _neighbours(best, spline.samples)]
        score, neighbour = max(scored, key=lambda pair: pair[0], default=(-np.inf, best))
        if not score > likelihood + EVIDENCE:
            return replace(best, samples=spline.samples)
        likelihood, best = score, neighbour


def _neighbours(spline: Spline, samples: Array) -> list[Spline]:
    found = []
    for column, unit in enumerate(np.eye(samples.shape[1])):
        can_bend = samples[:, column].min() > 0 and len(np.unique(samples[:, column])) > 2
        stretchable = len(unit) > 2 or column == 1  # only the stretches' ratios count
        for sign in (-1, 1):
            powers = spline.powers + sign * POWER_STEP * unit
            if can_bend and POWER_RANGE[0] <= powers[column] <= POWER_RANGE[1]:
                found.append(replace(spline, powers=powers))
            stretches = spline.stretches * STRETCH_STEP ** (sign * unit)
            if stretchable and STRETCH_RANGE[0] <= stretches[column] <= STRETCH_RANGE[1]:
                found.append(replace(spline, stretches=stretches))
    return found


def _precision(spline: Spline) -> Array | None:
    """None where round-off would spoil it."""
    try:
        inverse = spline.inverse
    except np.linalg.LinAlgError:
        return None
    sound = np.linalg.norm(inverse, 1) * np.linalg.norm(spline.system, 1) < WORST_CONDITION
    return spline.precision if sound else None


def _log_likelihood(spline: Spline, values: Array) -> float:
    """Of the values less their polynomial part, under the Gaussian process with this kernel."""
    if (precision := _precision(spline)) is None:
        return -np.inf
    free = len(values) - len(spline.exponents)
    eigenvalues = np.linalg.eigvalsh(precision + precision.T)[-free:]
    roughness = np.vdot(values, precision @ values)
    if eigenvalues[0] <= 0 or not np.isfinite(roughness):
        return -np.inf
    floor = 1e-14 * eigenvalues[-1] * np.vdot(values, values) + np.finfo(float).tiny
    return float(np.log(eigenvalues).sum() - free * np.log(max(roughness, floor))) / 2


def _left_out_error(spline: Spline, values: Array) -> float:
    if (precision := _precision(spline)) is None:
        return np.inf
    coefficients, least = precision @ values, np.abs(precision).max() / WORST_CONDITION
    misses = []
    for group in _left_out_groups(spline.samples):
        block = precision[np.ix_(group, group)]
        if np.linalg.eigvalsh(block)[0] <= least:
            return np.inf
        misses.append(np.linalg.norm(np.linalg.solve(block, coefficients[group]), axis=1))
    return float(np.concatenate(misses).mean()) if misses else 0.0


def _left_out_groups(samples: Array) -> list[Indices]:
    """All the runs at one inner value of a parameter.

    On a grid, a single run is too easily guessed from its row to tell how a spline does between rows.
    """
    groups = {tuple(np.flatnonzero(column == v)) for column in samples.T for v in np.unique(column)[1:-1]}
    return [np.array(group) for group in sorted(groups)]
