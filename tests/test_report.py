"""The report: its numbers against independent ones, its page, and the folder that it is written into."""

import csv
import json
import runpy
from html.parser import HTMLParser

import numpy as np
import pytest
import synthetic
from driving import choose_file
from imageio_ffmpeg import count_frames_and_secs
from PIL import Image

import capsule_viewer as cv
from capsule_viewer.io.output_folder import LEDGER, replacing_folder
from capsule_viewer.views.report import writing

MARKUP = "<img src=x onerror=alert(1)> & $a_b$"
TIMES = np.linspace(0, 8, 17)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.tags, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href", "poster")]

    def handle_data(self, text):
        self.text += text


def columns_of(path):
    with path.open(encoding="utf-8") as file:
        return {
            name: [cell for cell in cells if cell] for name, *cells in zip(*csv.reader(file), strict=True)
        }


def numbers(folder, figure):
    [path] = folder.glob(f"figures/{figure:02}-*.csv")
    return {name: np.array(cells, float) for name, cells in columns_of(path).items()}


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.is_file() and file.read_bytes()
        for file in folder.rglob("*")
    }


@pytest.fixture
def quick(monkeypatch):
    """Figures as PNG and CSV alone, and coarse."""
    monkeypatch.setattr(writing, "FORMATS", ("png", "csv"))
    monkeypatch.setattr(writing, "DPI", 40)


@pytest.fixture(scope="module")
def written(study, tmp_path_factory):
    at = {"Ca": 0.15, "a_over_l": 0.7}
    return cv.report(study, tmp_path_factory.mktemp("report"), at, title=MARKUP, units=("µm", "ms")).parent


def test_the_page_shows_every_figure_and_needs_no_network(written):
    page = Page(written / "index.html")
    files = {link for link in page.links if not link.startswith(("#", "data:"))}
    assert files == {name for name, data in contents(written).items() if data} - {"index.html", LEDGER}
    assert page.tags.count("img") == len(list(written.glob("figures/*.pdf"))) == 16
    assert page.text.count(MARKUP) == 3  # the title, the heading and the script
    assert "script" not in page.tags
    assert count_frames_and_secs(written / "film.mp4")[0] == len(synthetic.TIMES)
    assert "Time t (ms)" in (written / "figures/04-residuals.svg").read_text(encoding="utf-8")


def test_no_plot_is_blank_or_touches_its_edge(written):
    for file in written.glob("figures/*.png"):
        ink = np.asarray(Image.open(file).convert("L")) < 200
        assert ink.mean() > 0.005, file.name
        assert not (ink[[0, -1]].any() or ink[:, [0, -1]].any()), file.name


def test_spectra_and_modes_are_those_of_numpy_s_svd(written, study):
    tensor = np.array([(run.positions - run.positions[0]).reshape(len(run.times), -1) for run in study])
    vectors, values, _ = np.linalg.svd(tensor.reshape(len(study), -1), full_matrices=False)
    np.testing.assert_allclose(numbers(written, 10)["singular value (ℓ)"][:2], values[:2], rtol=1e-6)
    assert abs(numbers(written, 9)["Parameter mode ψ₂"] @ vectors[:, 1]) == pytest.approx(1)
    information = numbers(written, 3)
    for form, powers in (("sum", values), ("energy", values**2)):
        expected = powers[1:].sum() / powers.sum()
        assert information[f"1 − RIC, {form} (Parameter)"][0] == pytest.approx(expected, rel=1e-4)
    first = np.linalg.svd(tensor.transpose(1, 0, 2).reshape(tensor.shape[1], -1), full_matrices=False)[0][
        :, 0
    ]
    assert abs(numbers(written, 11)["ω₁"] @ first) == pytest.approx(1)


def test_errors_and_measures_are_those_of_the_public_functions(written, study, model):
    fom = study[7]
    for name, dynamics in (("ROM-A", "affine"), ("ROM-B", "kernel")):
        errors = 100 * cv.shape_error(fom, model.changed(dynamics=dynamics).predict(fom.parameters))
        np.testing.assert_allclose(numbers(written, 7)[f"{name} ε, % of ℓ"], errors, atol=1e-7)
        assert numbers(written, 12)[f"{name}, ε, % of ℓ"][7] == pytest.approx(errors[-1], abs=1e-7)
    np.testing.assert_allclose(
        numbers(written, 14)["ε when left out, % of ℓ"], 100 * cv.validate(model).errors
    )
    np.testing.assert_allclose(
        numbers(written, 15)["Peak tension (Gs), FOM"], cv.measure(fom)["peak_tension"]
    )
    speeds = np.array(columns_of(written / "runs.csv")["Centroid velocity (µm/ms)"], float)
    np.testing.assert_allclose(speeds, 2 - study.samples[:, 1] ** 2, rtol=1e-3)
    nose = numbers(written, 6)["ROM along / ℓ, t = 8"].max()
    assert nose == pytest.approx(fom.positions[-1, :, 0].max(), abs=1e-3)


def test_one_run_with_markup_in_its_name_and_the_script_that_repeats_it(command, tmp_path, quick):
    folder = synthetic.write_run(synthetic.capsule(times=TIMES), tmp_path / MARKUP)
    words = ("--channel", 1, "--end-time", 6, "--ranks", "3,1,3", "--law", "skalak", "--inflation", 1.03)
    outcome = command("report", folder.name, "-o", "first", *words)
    assert outcome.status == 0, outcome.err
    page = Page(tmp_path / "first/index.html")
    assert page.text.count("The study has one run") == 5
    assert page.tags.count("img") == 10
    assert MARKUP in page.text
    assert str(tmp_path) not in page.text
    assert json.loads((tmp_path / "first/report.json").read_text())["versions"]["numpy"] == np.__version__
    runpy.run_path("first/reproduce.py")
    for file in (tmp_path / "first").rglob("*.csv"):
        assert file.read_bytes() == (tmp_path / "report" / file.relative_to(tmp_path / "first")).read_bytes()


def test_five_parameters(tmp_path, quick):
    names = ["Ca", "size", "=1+1", "$x^$", "the ratio of the inner to the outer viscosity"]
    samples = np.random.default_rng(0).uniform([0.05, 0.6, 0, 0, 0], [0.15, 0.8, 1, 1, 1], (12, 5))
    runs = [
        synthetic.changed(
            synthetic.capsule(*sample[:2], TIMES, 1), parameters=dict(zip(names, sample, strict=True))
        )
        for sample in samples
    ]
    page = cv.report(cv.Study(runs), tmp_path)
    assert Page(page).tags.count("img") == 16
    np.testing.assert_array_equal(numbers(tmp_path, 8)["'=1+1"], samples[:, 2])


def test_an_open_sheet_that_does_not_move(tmp_path, quick):
    square = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
    page = Page(cv.report(cv.Run([square] * 5, [[0, 1, 2], [0, 2, 3]], range(5)), tmp_path))
    assert "does not move" in page.text
    assert "encloses no volume" in page.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": {"Ca": 0.07}}, "no run at Ca = 0.07"),
        ({"units": "µm"}, "length and time"),
        ({"material": "skalak"}, "Give Material"),
        ({"material": cv.Material(reference=np.eye(3))}, "3 vertices"),
        ({"model": cv.fit(synthetic.capsule())}, "not fitted to this study"),
        ({"rank": 3}, "no setting 'rank'"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(study, tmp_path, options, message):
    with pytest.raises(cv.InputError, match=message):
        cv.report(study, tmp_path / "new" / "report", **options)
    assert not contents(tmp_path)


@pytest.mark.parametrize("stage", ["Measuring runs", "Drawing figures"])
def test_a_cancelled_report_leaves_the_earlier_one(written, study, stage):
    def progress(now, done, total):
        if now == stage and done:
            raise cv.Cancelled

    before = contents(written)
    with pytest.raises(cv.Cancelled):
        cv.report(study, written, progress=progress)
    assert contents(written) == before


def write(folder, files):
    with replacing_folder(folder, ["index.html"]) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)


def test_a_new_report_replaces_only_the_earlier_one_s_files(tmp_path):
    write(tmp_path, {"index.html": "old", "figures/a.png": "old", "figures/b.png": "old"})
    (tmp_path / "figures/mine.png").write_text("mine")
    write(tmp_path, {"index.html": "new", "figures/a.png": "new"})
    kept = {name: data for name, data in contents(tmp_path).items() if name != LEDGER}
    assert kept == {
        "index.html": b"new",
        "figures": False,
        "figures/a.png": b"new",
        "figures/mine.png": b"mine",
    }


@pytest.mark.parametrize(
    ("name", "message"), [("index.html", "there already"), ("a.svg", "has been changed")]
)
def test_a_file_that_the_user_made_or_edited_is_never_replaced(tmp_path, name, message):
    write(tmp_path, {"a.svg": "old"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(cv.InputError, match=message):
        write(tmp_path, {"index.html": "new", "a.svg": "new"})
    assert contents(tmp_path) == before


def test_a_failure_while_the_files_are_moved_is_undone(tmp_path):
    write(tmp_path, {"a.csv": "old", "index.html": "old"})
    (tmp_path / "figures").write_text("a file where a folder is needed")
    before = contents(tmp_path)
    with pytest.raises(cv.InputError, match="could not be written"):
        write(tmp_path, {"a.csv": "new", "figures/a.png": "new"})
    assert contents(tmp_path) == before


def test_the_window_writes_the_report_of_what_it_shows(window, settle, tmp_path):
    folder = synthetic.write_study(
        synthetic.study((0.05, 0.1), (0.7,), times=TIMES, level=1), tmp_path / "runs"
    )
    cv.pack(cv.load(folder), tmp_path / "study.h5")
    window.open(str(tmp_path / "study.h5"))
    settle()
    window.workspace.move_to({"Ca": 0.09, "a_over_l": 0.7})
    window.workspace.change_display(material=cv.Material("hooke"))
    choose_file(window.files.report, tmp_path)
    settle()
    record = json.loads((tmp_path / "report/report.json").read_text())
    assert record["shown"] == {"Ca": 0.1, "a_over_l": 0.7}
    assert record["material"].startswith("Hooke")
