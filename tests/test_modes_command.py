"""`capsule-viewer modes`, on tables and on runs."""

import numpy as np
import pytest
from waves import DT, waves

RECORD = waves("single burst", 120, 8)
TIMES = 3 + DT * np.arange(120)
HEADINGS = [f"probe {n}" for n in range(8)]


def lines(separator=",", first="time", times=TIMES):
    rows = [[f"{value:.6f}" for value in row] for row in np.column_stack([times, RECORD.data])]
    return [separator.join(row) for row in ([first, *HEADINGS], *rows)]


@pytest.fixture
def write(tmp_path):
    def written(rows, name="record.csv"):
        (tmp_path / name).write_text("\n".join(rows), encoding="utf-8")
        return name

    return written


def test_a_table_gives_frequencies_and_when_each_mode_is_on(command, write):
    found = command("modes", write(lines()), "--json").json()
    assert found["frequencies"] == pytest.approx([0.7, -0.7, 1.9, -1.9], rel=0.01)
    assert np.ravel(found["on"][2]) == pytest.approx([5.1, 6.85])
    assert found["converged"]
    assert np.shape(found["activation"]) == (120, 4)
    first, second = command("modes", "record.csv").out.splitlines()[1:3]
    assert first.endswith("always")
    assert second.endswith("5.1 to 6.85")


def test_a_first_column_of_rounded_times_is_no_channel(command, write):
    rows = lines(first="Zeit", times=(np.arange(120) / 30).round(2))
    found = command("modes", write(rows), "--json").json()
    assert found["frequencies"] == pytest.approx([1.05, -1.05, 2.85, -2.85], rel=0.01)


def test_clock_times_keep_their_digits(command, write):
    assert "1700000005.1 to 1700000006.85" in command("modes", write(lines(times=1.7e9 + TIMES))).out


@pytest.mark.parametrize(
    "rows",
    [
        [line.replace(".", ",") for line in lines(";")],
        ["Wake probes", "", *lines("\t", "Time (s)"), "", ""],
        lines(" ")[1:],
        [f"{n - 1 if n else ''},{line}" for n, line in enumerate(lines())],
        [",".join(line.split(",")[::-1]) for line in lines(first="T")],
        [f"{line},{'calm' if n else 'remark'}" for n, line in enumerate(lines())],
        [f"{n or 'frame'},{line}" for n, line in enumerate(lines(first="Zeit"))],
        [",".join(line.split(",")[::-1]) for line in lines(first="time_s")],
    ],
    ids=["decimal commas", "title", "no headings", "row numbers", "time last", "words", "frames", "unit"],
)
def test_a_table_reads_the_same_however_it_was_saved(command, write, rows):
    clean = command("modes", write(lines()), "--method", "tls", "--json").json()
    found = command("modes", write(rows), "--method", "tls", "--json").json()
    for key in ("frequencies", "strengths", "times"):
        assert found[key] == pytest.approx(clean[key])


@pytest.mark.parametrize("method", ["switching", "probabilistic", "exact", "tls"])
def test_a_complex_array_takes_its_step_from_the_option(command, method):
    np.save("record.npy", waves("single burst", 120, 8, real=False).data.reshape(120, 2, 4))
    found = command("modes", "record.npy", "--dt", DT, "--method", method, "--json").json()
    assert found["frequencies"] == pytest.approx([0.7, 1.9], rel=0.02)
    assert "time counts snapshots" in command("modes", "record.npy", "--method", method).err


def test_the_output_is_a_plot_its_numbers_or_every_array(command, write, tmp_path):
    for name in ("modes.png", "modes.csv", "modes.npz"):
        assert command("modes", write(lines()), "-o", name).status == 0
    assert (tmp_path / "modes.png").read_bytes().startswith(b"\x89PNG")
    numbers, arrays = np.loadtxt("modes.csv", delimiter=",", skiprows=1), np.load("modes.npz")
    np.testing.assert_allclose(numbers[:, 3], arrays["activation"][:, 2], atol=1e-6)
    assert RECORD.error((arrays["amplitudes"] @ arrays["modes"]).real) < 0.06


def test_a_study_and_its_model_give_the_same_modes(command, study_folder, model_file):
    at = ("--at", "Ca=0.1", "--at", "a_over_l=0.7", "--rank", 1, "--json")
    fom, rom = (command("modes", source, *at).json() for source in (study_folder, model_file))
    assert fom["growth_rates"][0] < 0
    assert rom["growth_rates"] == pytest.approx(fom["growth_rates"], rel=0.02)
    assert "Choose another with --at" in command("modes", study_folder).err
    assert "no run at Ca = 7" in command("modes", study_folder, "--at", "Ca=7").err
    assert "are for tables" in command("modes", study_folder, "--dt", 1).err


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (lines()[:3], (), "at least 3 rows"),
        ([*lines()[:9], *lines()[8:]], (), "line 10: the time does not rise"),
        ([*lines()[:9], "3.4,1,1,,1,1,1,1,1", *lines()[10:]], (), "line 10"),
        ([line.split(",")[0] for line in lines()], (), "no column of numbers but its times"),
        ([lines()[0], *(line.replace(",", " s,", 1) for line in lines()[1:])], (), "plain numbers"),
        (lines(), ("--time-column", "clock"), "named 'clock'"),
        (lines(), ("--rank", 9), "from 1 to 8"),
        (lines(), ("--dt", 0), "dt"),
        (lines(), ("--at", "Ca=0.1"), "for runs"),
        (lines(), ("--method", "exact", "--kernel", "matern32"), "has no switches"),
        (lines(), ("-o", "record.csv"), "is the input"),
    ],
)
def test_a_bad_table_or_option_is_refused_with_its_cause(command, write, tmp_path, rows, options, message):
    outcome = command("modes", write(rows), *options)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert (tmp_path / "record.csv").read_text().splitlines() == rows


def test_a_bad_array_file_is_refused(command, write):
    np.save("objects.npy", np.array([{}, {}, {}]))
    assert "not a whole NPY array" in command("modes", "objects.npy").err
    assert "not a whole NPY array" in command("modes", write(["words"], "text.npy")).err
    assert "absent.npy cannot be read" in command("modes", "absent.npy").err
