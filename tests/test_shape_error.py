import numpy as np
import pytest
import synthetic
from scipy.spatial.distance import cdist

import capsule_viewer as cv
from capsule_viewer.membrane.distance import worst_distance


def brute_force(fom, rom):
    distances = (cdist(*frames) for frames in zip(fom.positions, rom.positions, strict=True))
    return [max(each.min(axis=0).mean(), each.min(axis=1).mean()) for each in distances]


@pytest.mark.parametrize("size", [0, 1e-6, 1e-3, 0.02, 0.05, 0.1, 0.3, 3])
@pytest.mark.parametrize(
    "fom", [synthetic.capsule(0.4), synthetic.tank_treading()], ids=["bullet", "turning"]
)
def test_matches_brute_force(fom, size):
    random = np.random.default_rng(0)
    noise = random.normal(size=fom.positions.shape) * random.exponential(size=(len(fom.times), 1, 1))
    rom = synthetic.changed(fom, positions=fom.positions + size * noise)
    np.testing.assert_allclose(cv.shape_error(fom, rom), brute_force(fom, rom), atol=1e-14)


@pytest.mark.parametrize("seed", range(6))
def test_the_worst_frame_is_found_without_searching_all(seed):
    fom, random = synthetic.capsule(), np.random.default_rng(seed)
    drift = random.normal(size=(len(fom.times), 1, 3)).cumsum(axis=0) * 10 ** random.uniform(-3, -0.5)
    rom = synthetic.changed(fom, positions=fom.positions + drift)
    assert worst_distance(fom.positions, rom.positions) == pytest.approx(max(brute_force(fom, rom)), rel=1e-3)


def test_matches_brute_force_on_the_sample(sample_model):
    study = cv.sample_study()
    fom = study[54]
    fom = synthetic.changed(fom, positions=fom.positions[::25], times=fom.times[::25])
    for parameters in (fom.parameters, study.sources[50].parameters):
        rom = sample_model.predict(parameters, fom.times)
        np.testing.assert_allclose(cv.shape_error(fom, rom), brute_force(fom, rom), atol=1e-14)


def test_a_shift_is_an_error_unless_the_centroids_are_aligned():
    fom = synthetic.capsule()
    comparison = cv.compare(
        fom, synthetic.changed(fom, positions=fom.positions + np.array([0.01, 0, 0])), length=2
    )
    np.testing.assert_allclose(comparison.error, 0.005)
    np.testing.assert_allclose(comparison.centroid_error, 0.005)
    np.testing.assert_allclose(comparison.aligned_error, 0, atol=1e-13)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e3])
def test_unrelated_meshes_are_measured_to_the_surface(unit):
    (coarse, few), (fine, many) = synthetic.sphere(3), synthetic.sphere(4)
    inner, outer = cv.Run([unit * coarse], few, [0]), cv.Run([1.1 * unit * fine], many, [0])
    assert cv.shape_error(inner, outer, unit) == pytest.approx(0.1, abs=0.003)


def test_runs_at_other_times_are_refused():
    with pytest.raises(cv.InputError, match="different times"):
        cv.shape_error(synthetic.capsule(), synthetic.capsule(times=2 * synthetic.TIMES))
