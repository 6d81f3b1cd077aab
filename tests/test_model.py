import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import synthetic

import capsule_viewer as cv

BETWEEN = {"Ca": 0.07, "a_over_l": 0.65}


def worst_error(model, fom):
    return cv.shape_error(fom, model.predict(fom.parameters, fom.times), model.length).max()


def test_fitted_runs_are_reproduced_within_the_stated_bound(study, model):
    errors = np.array([worst_error(model, run) for run in study])
    assert (errors <= model.errors + 1e-12).all()
    assert model.errors.max() <= 5e-5


def test_unsampled_parameters_and_times():
    model = cv.fit(synthetic.study(np.linspace(0.05, 0.15, 4), np.linspace(0.6, 0.8, 5)))
    assert worst_error(model, synthetic.capsule(*BETWEEN.values(), times=[0, 0.33, 2.71, 7.99])) < 5e-4


def test_given_ranks_are_the_truncated_hosvd_of_the_displacements(study):
    tensor = np.stack([(run.positions - run.positions[0]).reshape(41, -1).T for run in study], axis=1)
    expected = cv.hosvd(tensor, (2, 2, 2)).reconstruct()[:, 4].T.reshape(41, -1, 3) + study[4].positions[0]
    model = cv.fit(study, dynamics="tensor", ranks=(2, 2, 2))
    np.testing.assert_allclose(model.predict(study[4].parameters).positions, expected, atol=1e-9)


def test_ranks_by_information_content():
    run = synthetic.capsule()
    values = np.linalg.svd((run.positions - run.positions[0]).reshape(41, -1), compute_uv=False)
    share = values[:2].sum() / values.sum()
    assert [cv.fit(run, ric=share + change).ranks[0] for change in (-1e-6, 1e-6)] == [2, 3]


@pytest.mark.parametrize("unit", [1e-6, 1e3])
@pytest.mark.parametrize("dynamics", ["auto", "affine", "kernel"])
def test_results_do_not_depend_on_the_units(study, unit, dynamics):
    runs = [synthetic.changed(run, positions=unit * run.positions, times=unit * run.times) for run in study]
    times = np.array([1.0, 7.0, 12.0])
    scaled = cv.fit(cv.Study(runs, cv.Channel(unit)), dynamics=dynamics).predict(BETWEEN, unit * times)
    plain = cv.fit(study, dynamics=dynamics).predict(BETWEEN, times)
    np.testing.assert_allclose(scaled.positions / unit, plain.positions, atol=1e-5)


@pytest.mark.parametrize(("count", "runs"), [(1, 2), (3, 12), (5, 30)])
def test_any_number_of_parameters(count, runs):
    random = np.random.default_rng(count)

    def run(values):
        parameters = {f"p{index}": value for index, value in enumerate(values)}
        return synthetic.changed(synthetic.capsule(0.1 * values.mean()), parameters=parameters)

    samples = random.uniform(0.5, 1.5, (runs, count))
    assert worst_error(cv.fit(cv.Study(map(run, samples))), run(samples.mean(axis=0))) < 2e-4


def test_runs_of_unequal_length_and_step_are_announced():
    grids = synthetic.TIMES, np.linspace(0, 6, 61), np.linspace(0, 8, 51)
    runs = [synthetic.capsule(Ca, times=times) for Ca, times in zip((0.05, 0.1, 0.15), grids, strict=True)]
    model = cv.fit(cv.Study(runs))
    assert "one grid" in model.notes[0]
    assert "ends at t = 6" in model.notes[1]
    assert max(worst_error(model, run) for run in runs) < 2e-4
    assert model.predict({"Ca": 0.1}).forecast_after == pytest.approx(6, abs=0.01)


@pytest.mark.parametrize("gap", [1e-3, 1e-6])
@pytest.mark.parametrize("others", [(0.15,), (0.03, 0.09, 0.12, 0.15)])
def test_the_noise_of_twin_runs_is_not_magnified(gap, others):
    random = np.random.default_rng(0)
    runs = [synthetic.capsule(Ca, level=1) for Ca in (0.06, 0.06 + gap, *others)]
    noisy = [synthetic.changed(run, positions=random.normal(run.positions, 1e-4)) for run in runs]
    fom = synthetic.capsule(0.075, level=1)
    with_twins, without = (cv.fit(some).predict(fom.parameters) for some in (noisy, noisy[1:]))
    error = cv.shape_error(fom, with_twins).max()
    assert error < 5 * cv.shape_error(fom, without).max()
    assert error < with_twins.error_estimate.max()


def test_crowded_runs_that_trace_a_sharp_change_are_followed():
    def run(u):
        return synthetic.changed(
            synthetic.capsule(0.1 + 0.04 * np.tanh(100 * u), level=1), parameters={"u": u}
        )

    model = cv.fit([run(u) for u in (-0.5, -0.3, -0.1, *np.linspace(-0.03, 0.03, 13), 0.1, 0.3, 0.5)])
    assert cv.shape_error(run(0.002), model.predict({"u": 0.002})).max() < 5e-4


def test_extrapolation_is_announced(model):
    with pytest.warns(cv.ExtrapolationWarning):
        assert "extrapolates" in model.predict({"Ca": 0.2, "a_over_l": 0.7}).notes[0]


def test_results_cannot_be_changed(model):
    rom = model.predict(BETWEEN)
    for array in (rom.positions, rom.times, rom.triangles, model.hosvd.core, model.spatial_modes):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_a_fit_reads_each_run_once_and_can_be_cancelled(study):
    reads = []
    sources = [replace(s, read=lambda s=s: reads.append(s.name) or s.read()) for s in study.sources]
    cv.fit(cv.Study(sources))
    assert sorted(reads) == sorted(source.name for source in sources)

    def cancel(stage, done, total):
        raise cv.Cancelled

    with pytest.raises(cv.Cancelled):
        cv.fit(study, progress=cancel)


@pytest.mark.parametrize("dynamics", ["auto", "affine", "kernel"])
def test_predicting_needs_numpy_and_h5py_alone(model, dynamics, tmp_path):
    model = model.changed(dynamics=dynamics)
    model.save(tmp_path / "model.h5")
    script = f"""
import sys
sys.modules.update(dict.fromkeys("scipy vtkmodules pyvista matplotlib PySide6 threadpoolctl tqdm".split()))
import numpy, capsule_viewer as cv
numpy.save("rom.npy", cv.load_model("model.h5").predict({BETWEEN}, [1, 12]).positions)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    np.testing.assert_allclose(
        np.load(tmp_path / "rom.npy"), model.predict(BETWEEN, [1, 12]).positions, atol=1e-9
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda study, model: model.predict({"Ca": 0.1}), "a_over_l is missing"),
        (lambda study, model: model.predict({**BETWEEN, "Re": 1}), "no parameter 'Re'"),
        (lambda study, model: model.predict({**BETWEEN, "Ca": np.nan}), "Ca is nan"),
        (lambda study, model: model.predict(BETWEEN, [-1]), "before the first"),
        (lambda study, model: model.times_until(1e12), "GiB"),
        (lambda study, model: cv.fit(study, dynamics="magic"), "Choose one of"),
        (lambda study, model: cv.fit(study, rank=3), "no setting 'rank'"),
        (lambda study, model: cv.fit(study, ranks=(3, 99, 3)), "at most"),
        (lambda study, model: cv.fit(cv.Study([study[0], study[0]])), "are both at"),
        (lambda study, model: cv.Study([study[0], synthetic.capsule(level=1)]), "run 1 has 42 vertices"),
        (lambda study, model: cv.fit(cv.Study(study.sources[:1] * 5001)), "at most 5,000 runs"),
        (lambda study, model: cv.Study([]), "at least one run"),
        (lambda study, model: synthetic.changed(study[0], times=-study[0].times), "must increase"),
        (lambda study, model: synthetic.changed(study[0], triangles=[[0, 1, 999]]), "vertex numbers"),
        (lambda study, model: synthetic.changed(study[0], positions=np.nan * study[0].positions), "NaN"),
    ],
)
def test_refusals(study, model, attempt, message):
    with pytest.raises(cv.InputError, match=message):
        attempt(study, model)
