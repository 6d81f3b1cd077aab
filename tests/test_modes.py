"""Standard, probabilistic and switching DMD on records whose modes are known, and on real ones."""

from functools import partial

import numpy as np
import pytest
import synthetic
from waves import ALWAYS, CASES, DT, SHARED, drawn, shared_shape, waves

import capsule_viewer as cv
from capsule_viewer.modal import switching
from capsule_viewer.modal.analysis import ModeSettings, analyse_run, analyse_table

METHODS = {
    "exact": cv.dmd,
    "tls": partial(cv.dmd, tls=True),
    "probabilistic": cv.probabilistic_dmd,
    "switching": cv.switching_dmd,
}
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
real_and_complex = pytest.mark.parametrize("real", [True, False], ids=["real", "complex"])


def assert_recovered(record, result):
    assert result.converged
    assert record.switches_right(result) >= 0.97
    assert record.frequency_error(result) < 0.01
    assert result.activation[:, record.nearest(result)][:, record.on.all(axis=0)].min(initial=1) > 0.9
    assert record.error(result.reconstruction) < 1.2 * record.svd_error()


@each_method
@real_and_complex
def test_a_linear_system_gives_its_eigenvalues_and_modes(method, real):
    rates = np.array([-0.3 + 5j, 0.1 + 11j, -0.8])
    shapes = np.random.default_rng(0).standard_normal((3, 20, 2)) @ [1, 1j]
    data = np.exp(np.outer(np.arange(80) * DT, rates)) @ shapes
    data, shapes[2] = (data.real, shapes[2].real) if real else (data, shapes[2])
    result = method(data, DT)
    assert result.rank == (5 if real else 3)
    found = result.growth_rates + 2j * np.pi * result.frequencies
    for rate, shape in zip(rates, shapes, strict=True):
        mode = np.abs(found - rate).argmin()
        assert found[mode] == pytest.approx(rate, abs=1e-5)
        assert abs(np.vdot(result.modes[mode], shape)) == pytest.approx(np.linalg.norm(shape))
    assert np.isrealobj(result.reconstruction) == real
    np.testing.assert_allclose(result.reconstruction, data, atol=1e-5)


@real_and_complex
@pytest.mark.parametrize("tls", [False, True])
def test_standard_dmd_agrees_with_pydmd(tls, real):
    from pydmd import DMD

    record = waves("overlapping", 120, 30, real=real)
    peer = DMD(svd_rank=record.rank, tlsq_rank=record.rank * tls, exact=True).fit(record.data.T)
    result = cv.dmd(record.data, DT, record.rank, tls=tls)
    order = np.abs(result.eigenvalues[:, None] - peer.eigs).argmin(axis=0)
    np.testing.assert_allclose(result.eigenvalues[order], peer.eigs, atol=1e-9)
    overlaps = np.abs(np.sum(result.modes[order].conj() * peer.modes.T, axis=1))
    np.testing.assert_allclose(overlaps, np.linalg.norm(peer.modes, axis=0))


def test_total_least_squares_removes_the_damping_that_noise_causes():
    data = waves([(1, 1, ALWAYS)], 1000, 6, noise=0.4).data
    assert cv.dmd(data, DT, 2).growth_rates.max() < -0.5
    assert np.abs(cv.dmd(data, DT, 2, tls=True).growth_rates).max() < 0.05


@real_and_complex
@pytest.mark.parametrize("case", CASES)
def test_waves_that_come_and_go_are_recovered_with_defaults(case, real):
    record = waves(case, real=real, seed=5)
    result = cv.switching_dmd(record.data, DT)
    assert result.rank == record.rank
    assert_recovered(record, result)
    assert result.noise == pytest.approx(np.std(record.data - record.clean), rel=0.03)


@pytest.mark.parametrize("seed", [*range(12), 65, 149, 433])  # in the last four, close modes leak
def test_records_drawn_at_random_are_recovered(seed):
    record = drawn(seed)
    assert_recovered(record, cv.switching_dmd(record.data, DT))


def test_a_weak_wave_of_two_cycles_has_its_frequency():
    for seed in range(4):
        record = waves([(2, 1, ALWAYS), (0.4, 0.2, [(0.4, 0.8)])], 250, 16, seed=seed)
        assert_recovered(record, cv.switching_dmd(record.data, DT))


@real_and_complex
@pytest.mark.parametrize(
    "case",
    [
        [(1, 1, [(0, 0.6)]), (1, 1, [(0.4, 1)])],
        [(1, 1, [(0, 0.3), (0.7, 1)]), (1, 1, [(0.3, 0.7)]), (2, 1, ALWAYS)],
        [(1, 1, [(0, 0.3)]), (1, 1, [(0.35, 0.6)]), (1, 0.2, [(0.7, 1)])],
        [(1, 1, ALWAYS), (1.02, 1, ALWAYS)],
    ],
)
def test_waves_of_one_frequency_are_told_apart(case, real):
    record = waves(case, real=real, seed=1)
    assert_recovered(record, cv.switching_dmd(record.data, DT))


def test_still_patterns_that_take_turns_are_told_apart():
    record = waves([(0, 1, [(0, 0.4)]), (0, 1, [(0.5, 0.9)])])
    analysis = analyse_table(record.data, np.arange(400))
    assert sorted(analysis.spans(mode).tolist() for mode in range(2)) == [[[0, 159]], [[200, 359]]]


def test_noise_that_is_smooth_in_time_adds_no_modes():
    record = waves("one weak")
    errors = record.data - record.clean
    record = record._replace(data=record.clean + sum(np.roll(errors, lag, 0) for lag in range(3)) / 3**0.5)
    result = cv.switching_dmd(record.data, DT)
    assert result.rank == record.rank
    assert_recovered(record, result)


def test_spare_modes_and_a_large_mean_do_no_harm():
    record = waves("one weak", 200)
    assert_recovered(record, cv.switching_dmd(record.data, DT, record.rank + 4))
    record = record._replace(data=record.data + 300, clean=record.clean + 300, rank=record.rank + 1)
    assert_recovered(record, cv.switching_dmd(record.data, DT))


def test_a_long_and_wide_record_is_recovered():
    record = waves("recurring", 900, 700)
    assert_recovered(record, cv.switching_dmd(record.data, DT))


def test_a_conjugate_pair_switches_together():
    result = cv.switching_dmd(waves("overlapping", 150, 24).data, DT)
    for values in (result.eigenvalues, result.modes.T, result.amplitudes, result.activation):
        np.testing.assert_allclose(values[..., ::2], values[..., 1::2].conj(), atol=1e-9)
    np.testing.assert_allclose(result.amplitudes @ result.modes, result.reconstruction, atol=1e-9)
    assert np.isrealobj(result.reconstruction)


def test_the_amplitudes_variance_covers_their_error():
    record = waves("overlapping", real=False)
    result = cv.switching_dmd(record.data, DT)
    errors = np.abs(result.amplitudes - record.clean @ np.linalg.pinv(result.modes)) ** 2
    on = result.activation > 0.5
    assert 0.3 < errors[on].mean() / result.amplitude_variance[on].mean() < 1.5


@each_method
def test_results_repeat_and_do_not_depend_on_units(method):
    data = waves("one weak", 150, 24).data
    first = method(data, DT)
    np.testing.assert_array_equal(method(data, DT).amplitudes, first.amplitudes)
    for size, second in ((1e-9, 1e3), (-3e12, 1e-6)):
        other = method(size * data, second * DT)
        np.testing.assert_allclose(other.frequencies * second, first.frequencies, rtol=1e-6)
        np.testing.assert_allclose(other.reconstruction / size, first.reconstruction, atol=1e-6)
        if method is cv.switching_dmd:
            np.testing.assert_allclose(other.activation, first.activation, atol=1e-6)
            assert other.time_scale / second == pytest.approx(first.time_scale)


def test_the_prior_follows_the_switches_unless_given():
    quick = [(2, 1, [(start, start + 0.025) for start in np.arange(0, 1, 0.05)])]
    scales = [cv.switching_dmd(waves(case).data, DT).time_scale for case in (quick, [(2, 1, [(0, 0.5)])])]
    assert scales[1] > 5 * scales[0]
    record = waves("recurring")
    result = cv.switching_dmd(record.data, DT, kernel="exponential", time_scale=1.5)
    assert (result.kernel, result.time_scale) == ("exponential", pytest.approx(1.5))
    assert_recovered(record, result)


def test_a_fit_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(switching, "MAX_ITERATIONS", 6)
    analysis = analyse_table(waves("in turn", 100, 16).data, np.arange(100))
    assert not analysis.result.converged
    assert "had not converged after 6" in analysis.notes[0]


def test_progress_can_cancel():
    def stop(*_):
        raise cv.Cancelled

    with pytest.raises(cv.Cancelled):
        cv.switching_dmd(waves("in turn", 100, 16).data, progress=stop)


@each_method
@pytest.mark.filterwarnings("error")
def test_odd_records_give_finite_results(method):
    random, steps = np.random.default_rng(0), np.arange(30)[:, None]
    noise = random.standard_normal((30, 4))
    for data in (
        noise,
        noise[:3],
        noise[:, :1],
        np.ones((9, 3), int),
        np.eye(6),
        1e120 * 3.0**steps * noise[0],
    ):
        result = method(data)
        assert np.isfinite([*result.frequencies, *result.growth_rates, *result.strengths]).all()
        assert np.abs(result.reconstruction - data).max() <= 1.5 * np.abs(data).max()


GOOD = np.random.default_rng(0).standard_normal((10, 4))


@each_method
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((GOOD[0],), r"shape \(4,\)"),
        ((GOOD[:2],), "at least 3 rows"),
        ((GOOD[:, :0],), "shape"),
        (([[1, 2], [3], [4, 5]],), "not an array of numbers"),
        ((GOOD.astype(str),), "not an array of numbers"),
        ((np.where(GOOD[3, 2] == GOOD, np.nan, GOOD),), "snapshot 3, channel 2"),
        ((np.ma.masked_equal(GOOD, GOOD[5, 1]),), "snapshot 5, channel 1"),
        ((0 * GOOD,), "zero throughout"),
        *(((GOOD, dt), "dt") for dt in (0, -1, np.nan, "soon")),
        *(((GOOD, 1, rank), "from 1 to 4") for rank in (0, 5, 2.5, True)),
    ],
)
def test_bad_input_is_refused_with_its_cause(method, arguments, message):
    with pytest.raises(cv.InputError, match=message):
        method(*arguments)


def test_bad_settings_are_refused_with_their_cause():
    for call, message in (
        (partial(cv.switching_dmd, GOOD, kernel="round"), "exponential or matern32"),
        (partial(cv.switching_dmd, GOOD, time_scale=-1), "time_scale"),
        (partial(cv.switching_dmd, GOOD, time_scale=1e9), "at most 2000"),
        (partial(cv.switching_dmd, np.eye(80), 1, 70), "64 at most"),
        (partial(ModeSettings, "fast"), "Choose from switching"),
        (partial(ModeSettings, "exact", time_scale=2), "has no switches"),
        (partial(analyse_table, GOOD, np.arange(9)), "9 values for 10"),
        (partial(analyse_table, GOOD, np.arange(10), delays=8), "from 0 to 7"),
    ):
        with pytest.raises(cv.InputError, match=message):
            call()


def test_a_rank_above_the_datas_is_lowered_with_a_note():
    result = cv.dmd(waves("single burst", noise=0).data, DT, 9)
    assert (result.rank, result.notes) == (4, ("The data have rank 4, so there are no 9 modes.",))


@pytest.mark.parametrize("delays", [None, 15])
def test_one_channel_oscillates(delays):
    times = np.arange(400) * DT
    tones = np.sin(2 * np.pi * times) + (times > 10) * np.sin(7 * np.pi * times)
    data = (tones + 0.05 * np.random.default_rng(0).standard_normal(400))[:, None]
    assert "cannot oscillate" in analyse_table(data, times, delays=0).notes[0]
    analysis = analyse_table(data, times, delays=delays)
    assert analysis.result.frequencies == pytest.approx([1, -1, 3.5, -3.5], rel=0.01)
    assert analysis.spans(2).ravel() == pytest.approx([10.05, times[-1]], abs=0.11)
    assert np.std(analysis.result.reconstruction[:, 0] - tones) < 0.03


@pytest.mark.parametrize("rank", [None, 4])
@pytest.mark.parametrize("case", SHARED)
def test_waves_that_share_a_shape_keep_their_frequencies_and_switches(case, rank):
    record = shared_shape(case)
    result = cv.switching_dmd(1e-6 * record.data, DT, rank)
    assert result.rank == 4
    assert record.frequency_error(result) < 0.01
    assert record.switches_right(result) > 0.99
    assert record.error(1e6 * result.reconstruction) < 1.2 * record.svd_error()
    assert 1e6 * result.noise == pytest.approx(np.std(record.data - record.clean), rel=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_a_standing_wave_has_its_frequency(method):
    clean = np.outer(np.cos(2 * np.pi * 0.9 * DT * np.arange(200)), np.sin(np.arange(12)))
    result = METHODS[method](clean + np.random.default_rng(0).normal(0, 0.01, clean.shape), DT)
    assert result.frequencies == pytest.approx([0.9, -0.9], rel=0.002)
    np.testing.assert_allclose(result.reconstruction, clean, atol=0.03)


def test_a_tone_is_not_taken_for_the_envelope_of_an_alternating_mode():
    steps = np.arange(200)[:, None]
    result = cv.dmd((-1.0) ** steps + np.sin(0.2 * steps))
    assert np.sort(np.angle(result.eigenvalues)) == pytest.approx([-0.2, 0.2, np.pi])


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_wave_that_waxes_and_wanes_smoothly_stays_one_mode(noise):
    record = waves([(0.6, 1, [(0.15, 0.3), (0.5, 0.6), (0.8, 0.9)])], noise=noise, ramp=60)
    result = cv.switching_dmd(record.data, DT)
    assert result.frequencies == pytest.approx([0.6, -0.6], rel=0.01)


def test_a_model_s_run_has_the_solver_s_modes(sample_model):
    fom = cv.sample_study()[30]
    solved, predicted = (analyse_run(run) for run in (fom, sample_model.predict(fom.parameters)))
    assert predicted.result.rank == solved.result.rank
    assert predicted.activation[predicted.times > 8].max() < 0.5


def test_every_faint_mode_of_an_exactly_linear_record_counts():
    eigenvalues = np.linspace(0.55, 0.95, 9)
    data = eigenvalues ** np.arange(120)[:, None] @ np.random.default_rng(0).standard_normal((9, 30))
    assert np.sort(cv.dmd(data).eigenvalues.real) == pytest.approx(eigenvalues, abs=1e-4)


def test_rounded_times_are_even_and_a_gap_is_not_filled():
    data, times = waves("single burst", 120, 8).data, (np.arange(120) / 30).round(2)
    analysis = analyse_table(data, times, ModeSettings("tls"))
    assert not analysis.notes
    assert analysis.result.dt == pytest.approx(1 / 30, rel=1e-3)
    with pytest.raises(cv.InputError, match=r"gap from t = 1 to 1\.5"):
        analyse_table(np.delete(data, range(31, 45), axis=0), np.delete(times, range(31, 45)))


def test_uneven_times_are_resampled():
    record, kept = waves([(0.4, 1, ALWAYS)], noise=0), np.arange(400) % 7 != 3
    analysis = analyse_table(record.data[kept], np.flatnonzero(kept) * DT)
    assert "Uneven time steps" in analysis.notes[0]
    assert analysis.result.frequencies[0] == pytest.approx(0.4, rel=1e-3)


def test_a_run_is_analysed_by_its_velocities_about_the_centroid():
    (points, triangles), times = synthetic.sphere(), np.arange(121) * 0.1
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(2j * np.pi * 0.5 * times.clip(max=7))[:, None]
    travel = np.multiply.outer(times**2, [40, 0, 0])[:, None]
    positions = np.stack([turned.real, turned.imag, 0 * turned.real + points[:, 2]], axis=-1)
    analysis = analyse_run(cv.Run(positions + travel, triangles, times))
    assert analysis.result.frequencies == pytest.approx([0.5, -0.5])
    assert analysis.spans(0).ravel() == pytest.approx([0, 6.9])
    assert np.abs(analysis.shape(0)[:, 2]).max() < 1e-9
    with pytest.raises(cv.InputError, match="neither deforms nor turns"):
        analyse_run(cv.Run(points + travel, triangles, times))


def test_shedding_comes_on_as_the_wake_grows(shared):
    table = np.loadtxt(shared / "samples/cylinder-wake/cylinder_wake.csv", delimiter=",", skiprows=1)
    analysis = analyse_table(table[:, 1:], table[:, 0])
    result = analysis.result
    shedding = np.flatnonzero(result.frequencies > 0)
    assert result.converged
    assert 1 / result.frequencies[shedding] == pytest.approx([5.585, 2.792, 1.862, 1.396], rel=0.002)
    assert result.activation[analysis.times < 30].max() < 0.1
    assert result.activation[analysis.times > 75].min() > 0.9
    assert (np.diff([analysis.spans(mode)[0, 0] for mode in shedding]) > 0).all()  # harmonics come later


def test_tank_treading_goes_off_when_the_flow_stops(reference):
    analysis = analyse_run(next(reference("shear-stop")))
    result, times = analysis.result, analysis.times
    turning = result.activation[:, result.frequencies != 0]
    assert result.converged
    assert result.frequencies[0] > 0
    assert turning[(times > 1) & (times < 17.9)].min() > 0.9
    assert turning[times > 18.6].max() < 0.1
    assert result.activation[np.searchsorted(times, 19), result.frequencies == 0].max() > 0.9  # it relaxes


def test_steady_tank_treading_stays_on_at_the_membranes_period(reference):
    run = next(run for run in reference("shear") if run.parameters["Ca"] == 0.3)
    result = analyse_run(run).result
    marker = run.positions[:, run.positions[0, :, 0].argmax()]
    half_turn = np.diff(run.times[1:][np.diff(marker[:, 1] > 0)])[-1]
    assert 1 / result.frequencies[0] == pytest.approx(2 * half_turn, rel=0.02)
    assert result.activation[:, 0].min() > 0.9


def test_transients_go_off_as_a_capsule_settles_in_the_channel(reference):
    for run, rank in zip(reference("check"), (10, None, 10, None), strict=True):
        analysis = analyse_run(run, ModeSettings(rank=rank))
        assert analysis.result.converged
        assert analysis.error < 0.01
        assert analysis.activation[0].min() > 0.5
        assert analysis.activation[analysis.times > 8].max() < 0.1
