"""Pictures and films from Python and the command line."""

import os
import subprocess
import sys
from contextlib import contextmanager

import imageio_ffmpeg
import numpy as np
import pytest
import synthetic
from PIL import Image

import capsule_viewer as cv
from capsule_viewer.views.colouring import scale_over
from capsule_viewer.views.offscreen import offscreen_scene, rendered
from capsule_viewer.views.subject import Moment, Subject, predicted
from capsule_viewer.views.symbols import in_symbols
from capsule_viewer.views.ticks import numeral

SMALL = (320, 200)


def frames_of(path):
    reader = imageio_ffmpeg.read_frames(path)
    facts = next(reader)
    return facts, np.array(
        [np.frombuffer(each, np.uint8).reshape(*facts["size"][::-1], 3) for each in reader], int
    )


@pytest.mark.parametrize("suffix", [".png", ".TIF"])
def test_a_picture_has_the_size_resolution_and_background_asked_for(model, tmp_path, suffix):
    path = cv.render(model, tmp_path / f"p{suffix}", size=(1003, 601), dpi=300, transparent=True)
    with Image.open(path) as image:
        assert image.size == (1003, 601)
        assert [float(each) for each in image.info["dpi"]] == pytest.approx([300, 300], abs=0.01)
        opacity = np.array(image)[..., 3]
    assert (opacity[0, 0], opacity[-1, -1], opacity[250, 501]) == (0, 0, 255)


def test_a_transparent_picture_on_white_is_the_opaque_one(model, tmp_path):
    clear, opaque = (
        Image.open(cv.render(model, tmp_path / f"{on}.png", size=(640, 400), transparent=on))
        for on in (True, False)
    )
    on_white = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")
    assert (abs(np.array(on_white, int) - np.array(opaque)) > 30).mean() < 0.002


def test_a_sphere_is_drawn_round_and_to_scale_with_smooth_edges(tmp_path):
    study = cv.Study([synthetic.capsule(radius=0.5, times=[0, 1], level=4)], cv.Channel(1))
    display = cv.Display("fom", camera="side")
    image = np.array(
        Image.open(cv.render(study, tmp_path / "p.png", time=0, display=display, size=(900, 700))), int
    )
    blue, wall = image[:600, :, 2] - image[:600, :, 0] > 28, image[:, 300, 0] < 250
    assert blue.any(axis=0).sum() == pytest.approx(blue.any(axis=1).sum(), abs=2)
    assert blue.any(axis=1).sum() == pytest.approx(wall.sum() / 2, abs=4)
    assert ((image[:600, :, 0] > 120) & (image[:600, :, 0] < 190) & blue).sum() > 100


def test_the_command_without_a_display_draws_what_python_does(model, model_file, tmp_path):
    words = "--at Ca=0.12 --at a_over_l=0.7 --time 3 --colour velocity --camera top --size 640x400 -o c.png"
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    done = subprocess.run(
        [sys.executable, "-m", "capsule_viewer", "render", model_file, *words.split()],
        cwd=tmp_path,
        env=bare,
        capture_output=True,
    )
    assert (done.returncode, done.stderr.strip()) == (0, b"Wrote c.png.")
    display = cv.Display(colour="velocity", camera="top")
    cv.render(
        model, tmp_path / "p.png", {"Ca": 0.12, "a_over_l": 0.7}, time=3, display=display, size=(640, 400)
    )
    one, other = (np.array(Image.open(tmp_path / name), int) for name in ("c.png", "p.png"))
    assert (abs(one - other) > 8).mean() < 0.002


def test_the_command_takes_any_angles_and_a_law(command, model, model_file):
    words = "--angles 50 -20 --zoom 1.5 --colour tension_max --law skalak --C 9 --size 320x200 -o c.png"
    assert command("render", model_file, *words.split()).status == 0
    display = cv.Display(
        colour="tension_max", material=cv.Material("skalak", C=9), camera=cv.Camera(50, -20, 1.5)
    )
    drawn = cv.render(model, "p.png", display=display, size=SMALL)
    np.testing.assert_allclose(np.array(Image.open("c.png"), int), np.array(Image.open(drawn), int), atol=8)


@pytest.mark.parametrize(
    ("over", "size", "name"),
    [
        ("time", (641, 401), "f.mp4"),
        ("Ca", SMALL, "f.mp4"),
        ("orbit", SMALL, "f.gif"),
        ("mode", SMALL, "f.gif"),
    ],
)
def test_a_film_has_the_size_and_frames_asked_for_and_moves(study, model, tmp_path, over, size, name):
    display = cv.Display(mode=2 if over == "mode" else None)
    path = cv.render(
        study, tmp_path / name, model=model, display=display, over=over, size=size, frames=5, fps=10
    )
    facts, frames = frames_of(path)
    assert (facts["size"], facts["fps"], len(frames)) == (size, 10, 5)
    assert (abs(frames[2] - frames[0]) > 30).mean() > 0.003
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.filterwarnings("error::capsule_viewer.ExtrapolationWarning")
def test_a_film_over_a_parameter_stays_among_the_runs(study, tmp_path):
    model = cv.fit(study[:-1])
    path = cv.render(
        model, tmp_path / "f.mp4", {"Ca": 0.05, "a_over_l": 0.8}, over="Ca", size=SMALL, frames=3
    )
    first, _, last = frames_of(path)[1]
    assert (abs(last - first) > 30).mean() > 0.003


def test_a_film_ends_on_the_picture_of_the_last_time(study, model, tmp_path):
    options = {"model": model, "size": (640, 400), "display": cv.Display(colour="mean_curvature")}
    still = np.array(Image.open(cv.render(study, tmp_path / "p.png", **options)), int)
    _, frames = frames_of(cv.render(study, tmp_path / "f.mp4", frames=3, **options))
    assert abs(frames[-1] - still).mean() < 3


@pytest.mark.parametrize("name", ["f.mp4", "f.gif", "p.png"])
def test_a_cancelled_export_leaves_the_earlier_file(model, tmp_path, name):
    def cancel(stage, done, total):
        if done and stage in ("Filming", "Drawing"):
            raise cv.Cancelled

    (path := tmp_path / name).write_text("earlier")
    with pytest.raises(cv.Cancelled):
        cv.render(model, path, size=SMALL, progress=cancel)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "earlier"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o p.bmp", "ends in .png"),
        ("-o p.png --size 9000x10", "from 16 to 8192"),
        ("-o p.png --time -1", "outside the run"),
        ("-o p.png --colour heat", "Choose from"),
        ("-o p.png --colour solver:heat", "no array 'heat'"),
        ("-o p.png --colour-range 2 1", "lower end"),
        ("-o p.png --mode 99", "modes"),
        ("-o p.jpg --transparent", "cannot be transparent"),
        ("-o f.mp4 --over Re", "Choose from time, orbit"),
        ("-o p.png --over Ca", "is one picture"),
        ("-o f.gif --fps 60", "at most 50"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(command, model_file, tmp_path, words, cause):
    outcome = command("render", model_file, *words.split())
    assert outcome.status == 2
    assert cause in outcome.err
    assert not list(tmp_path.iterdir())


def test_a_colour_range_covers_the_values_at_any_magnitude():
    chance = np.random.default_rng(0)
    for _ in range(200):
        values = 10 ** chance.uniform(-12, 12) * (chance.normal(0, 3) + chance.uniform(-1, 1, 500))
        scale = scale_over([values], "solver:p")
        assert ((values >= scale.low) & (values <= scale.high)).mean() > 0.99
        assert scale.high - scale.low < 2.5 * np.ptp(values)


def test_numerals():
    assert [numeral(value, 2) for value in (584.0, -0.012345, 3e-7)] == ["580", "−0.012", "3e−7"]


@contextmanager
def scene_of(subject, display, size, em):
    with offscreen_scene(size) as scene:
        scene.show(Moment(subject, display, subject.times[-1]), em)
        yield scene


def test_a_column_wide_picture_keeps_its_heading_off_the_view_and_explains_its_marks(study, model):
    subject = predicted(model, study, study[0].parameters).against(study[0])
    with scene_of(subject, cv.Display(colour="tension_max"), (502, 325), 16.7) as scene:
        fom, rom = (" ".join(pane.overlay.written) for pane in scene.panes)
        assert "a/ℓ = 0.6" in fom
        assert "a/ℓ" not in rom
        assert "Meshed: in compression" in " ".join(scene.footer.overlay.written)
        pixels = rendered(scene)[..., :3].astype(int)
    peak_words = np.flatnonzero((abs(pixels[:120] - (240, 54, 111)).sum(axis=2) < 40).any(axis=1))
    walls = np.flatnonzero((pixels == (238, 241, 246)).all(axis=2).sum(axis=1) > 10)
    assert peak_words.max() < walls.min()


@pytest.mark.parametrize("axis", range(3))
def test_without_a_channel_the_capsule_still_travels_to_the_right(axis):
    along_x = synthetic.capsule(times=[0, 2, 4], level=1)
    run = cv.Run(np.roll(along_x.positions, axis, axis=2), along_x.triangles, along_x.times)
    subject = Subject(1, None, fom=run)
    assert subject.bearing.axis == "xyz"[axis]
    np.testing.assert_array_equal(subject.placed(run.positions), along_x.positions)


def test_ratios_are_written_with_a_slash():
    assert in_symbols({"a_over_l": 0.5, "mu_over_nu": -2, "Ca": 1}) == "a/ℓ = 0.5, mu/nu = −2, Ca = 1"
