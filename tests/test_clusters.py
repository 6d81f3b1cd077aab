import numpy as np
import pytest
import synthetic

import capsule_viewer as cv

SOFTNESSES = np.linspace(0.045, 0.155, 12)


def slipper(softness, radius):
    return synthetic.slipper(synthetic.capsule(softness, radius, level=1))


@pytest.fixture(scope="module")
def two_regimes():
    runs = [slipper(Ca, radius) for Ca in SOFTNESSES for radius in (0.7, 0.75, 0.8)]
    return cv.Study(runs, length=1.0)


@pytest.fixture(scope="module")
def clustered(two_regimes):
    return cv.fit(two_regimes, clusters=2)


def test_the_clusters_and_the_map_separate_the_regimes(clustered):
    validation = cv.validate(clustered)
    soft = validation.samples[:, 0] > 0.1
    assert len(set(zip(soft, validation.clusters, strict=True))) == 2
    assert len(set(zip(soft, validation.coordinates[:, 0] > 0, strict=True))) == 2


@pytest.mark.parametrize("onset", [0.035, 0.07, 0.11])
def test_the_regimes_are_found_beside_a_wider_trend(onset):
    thinned = (
        synthetic.changed(r, positions=r.positions[::50], times=r.times[::50]) for r in cv.sample_study()
    )
    model = cv.fit(cv.Study([synthetic.slipper(run, onset) for run in thinned], length=1.0), clusters=2)
    leaning = model.space.samples[:, 0] > onset
    assert [len(set(leaning[cluster.members])) for cluster in model.clusters] == [1, 1]


def test_clusters_beat_one_model_near_the_border(two_regimes, clustered):
    unseen = [slipper(Ca, 0.77) for Ca in (0.08, 0.09, 0.11, 0.12)]
    apart, together = (
        max(cv.shape_error(run, model.predict(run.parameters)).max() for run in unseen)
        for model in (clustered, cv.fit(two_regimes))
    )
    assert apart < together / 10


def test_the_prediction_does_not_jump_at_the_border(clustered):
    def largest_step(count):
        path = [
            clustered.predict({"Ca": Ca, "a_over_l": 0.76}, [8]).positions
            for Ca in np.linspace(0.094, 0.106, count)
        ]
        return np.abs(np.diff(path, axis=0)).max()

    assert largest_step(201) < 0.3 * largest_step(51)


def test_the_estimate_admits_the_doubt_at_the_border(clustered):
    run = slipper(0.1001, 0.76)
    rom = clustered.predict(run.parameters)
    assert 0.01 < cv.shape_error(run, rom).max() <= rom.error_estimate.max()


def test_a_saved_model_keeps_its_clusters(clustered, tmp_path):
    clustered.save(tmp_path / "model.h5")
    at = {"Ca": 0.1, "a_over_l": 0.72}
    reopened = cv.load_model(tmp_path / "model.h5")
    np.testing.assert_allclose(reopened.predict(at).positions, clustered.predict(at).positions, atol=1e-9)


def test_too_many_clusters_are_refused(study):
    with pytest.raises(cv.InputError, match="fewer clusters"):
        cv.fit(study, clusters=6)
