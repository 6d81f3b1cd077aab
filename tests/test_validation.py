"""Error estimates, leave-one-out errors, proposals and the hull."""

from dataclasses import replace

import numpy as np
import pytest
import synthetic
from scipy.spatial import Delaunay

import capsule_viewer as cv
from capsule_viewer.reduction.hull import is_inside


def wavy(softness, radius):
    """Far from any polynomial in its parameters, so that interpolation has errors to estimate."""
    run = synthetic.capsule(0.1 + 0.05 * np.sin(25 * softness * radius), radius, level=1)
    return synthetic.changed(run, parameters={"Ca": softness, "a_over_l": radius})


def scattered(count, seed):
    return [
        wavy(*point) for point in np.random.default_rng(seed).uniform([0.05, 0.5], [0.3, 0.9], (count, 2))
    ]


@pytest.fixture(scope="module")
def validation():
    return cv.validate(cv.Study(scattered(24, seed=0), length=1.0))


def test_the_estimate_covers_runs_that_the_model_never_saw(validation):
    model = validation.model
    unseen = [run for run in scattered(60, seed=1) if model.space.contains(run.parameters)]
    roms = [model.predict(run.parameters) for run in unseen]
    errors = np.array([cv.shape_error(run, rom).max() for run, rom in zip(unseen, roms, strict=True)])
    estimates = np.array([rom.error_estimate.max() for rom in roms])
    assert (errors <= estimates).mean() >= 0.9
    assert np.median(estimates) <= 8 * np.median(errors)  # so smooth a study gets a cautious estimate


def test_the_estimate_on_the_sample(sample_model):
    validation = cv.validate(sample_model)
    assert (validation.errors <= validation.estimates).mean() >= 0.9
    assert np.median(validation.estimates) <= 5 * np.median(validation.errors)
    assert np.median(validation.errors) < 3e-4


@pytest.mark.filterwarnings("ignore::capsule_viewer.ExtrapolationWarning")
def test_left_out_errors_are_those_of_a_fit_without_the_run():
    runs = scattered(9, seed=2)
    refitted = [
        cv.shape_error(run, cv.fit(cv.Study(runs[:j] + runs[j + 1 :], length=1.0)).predict(run.parameters))
        for j, run in enumerate(runs)
    ]
    errors = cv.validate(cv.Study(runs, length=1.0)).errors
    np.testing.assert_allclose(errors, np.max(refitted, axis=1), rtol=0.02, atol=1e-4)


def test_a_spline_less_one_sample_is_the_spline_of_the_others(validation):
    spline, point = validation.model.clusters[0].interpolants["shape"].splines[0], np.array([0.2, 0.7])
    for index in range(len(spline.samples)):
        fresh = replace(spline, samples=np.delete(spline.samples, index, axis=0))
        np.testing.assert_allclose(spline.without(index).weights(point), fresh.weights(point), atol=1e-7)


def test_a_mislabelled_run_is_flagged():
    runs = list(synthetic.study(np.linspace(0.05, 0.15, 5), np.linspace(0.6, 0.8, 5), level=1))
    assert not cv.validate(cv.Study(runs)).outliers.any()
    runs[12] = synthetic.changed(synthetic.capsule(0.14, 0.7, level=1), parameters=runs[12].parameters)
    assert np.flatnonzero(cv.validate(cv.Study(runs)).outliers).tolist() == [12]


def test_the_first_proposal_is_where_the_model_is_poor(validation):
    model, (first, *others) = validation.model, validation.proposals(3)
    unseen = [run for run in scattered(40, seed=3) if model.space.contains(run.parameters)]
    proposed, *usual = (
        cv.shape_error(run, model.predict(run.parameters)).max() for run in [wavy(*first.values()), *unseen]
    )
    assert proposed > np.quantile(usual, 0.8)
    assert all(model.space.contains(each) and each != first for each in others)


def test_proposals_among_candidates_skip_those_already_run(validation):
    new = {"Ca": 0.2, "a_over_l": 0.7}
    assert validation.proposals(2, [validation.model.space.sample(3), new]) == [new]


def test_two_runs_can_be_validated_and_one_cannot(study):
    assert cv.validate(cv.Study([study[0], study[3]])).errors.min() > 0.01
    with pytest.raises(cv.InputError, match="two or more"):
        cv.validate(study[0])


@pytest.mark.parametrize("dimensions", [2, 3, 5])
def test_the_hull_agrees_with_qhull(dimensions):
    random = np.random.default_rng(dimensions)
    scales = 10.0 ** random.integers(-6, 6, dimensions)
    samples, points = random.normal(size=(12 * dimensions, dimensions)), random.normal(size=(150, dimensions))
    inside = [is_inside(point * scales, samples * scales) for point in points]
    assert inside == (Delaunay(samples).find_simplex(points) >= 0).tolist()
    assert all(is_inside(sample, samples) for sample in samples)


def test_the_hull_of_samples_on_a_line_is_that_line():
    samples = np.outer([1, 2, 4], [1.0, 3.0])
    assert [is_inside(np.array(point), samples) for point in ([3, 9], [3, 8], [5, 15])] == [
        True,
        False,
        False,
    ]


def test_the_command(command, study_folder, study, tmp_path):
    result = command("validate", study_folder, "--channel", "1", "--json", "-o", "map.svg").json()
    np.testing.assert_allclose(result["errors"], cv.validate(study).errors, atol=1e-6)
    assert len(result["proposals"]) == 3
    assert "<text" in (tmp_path / "map.svg").read_text()


def worst_and_estimate(model, run):
    rom = model.predict(run.parameters)
    return cv.shape_error(run, rom, model.length).max(), rom.error_estimate.max()


def test_the_estimate_sees_a_jump_between_the_rows_of_a_grid():
    grid = synthetic.study(np.linspace(0.05, 0.15, 6), np.linspace(0.6, 0.8, 4), level=1)
    model = cv.fit(cv.Study([synthetic.slipper(run) for run in grid]))
    error, estimate = worst_and_estimate(model, synthetic.slipper(synthetic.capsule(0.12, 0.7, level=1)))
    assert error < estimate < 10 * error


def test_the_estimate_allows_for_a_bend_between_two_values():
    model = cv.fit(synthetic.study(np.linspace(0.05, 0.15, 5), (0.6, 0.8), level=1))
    error, estimate = worst_and_estimate(model, synthetic.capsule(0.1, 0.7, level=1))
    assert error < estimate < 10 * error


def test_the_estimate_doubts_the_extension_of_a_run_that_had_not_settled():
    runs = list(synthetic.study(np.linspace(0.05, 0.15, 5), (0.8,), level=1))
    short = synthetic.capsule(0.1, times=synthetic.TIMES[:4], level=1)
    error, estimate = worst_and_estimate(cv.fit([*runs[:2], short, *runs[3:]]), runs[2])
    assert 0.01 < error < estimate < 10 * error


def test_two_runs_are_not_outliers_and_get_a_proposal_between_them():
    validation = cv.validate([synthetic.capsule(0.0512347, 0.61), synthetic.capsule(0.15, 0.8123457)])
    assert not validation.outliers.any()
    [proposal] = validation.proposals(1)
    assert validation.model.space.contains(proposal)
