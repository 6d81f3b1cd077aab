"""The real window, on the display that scripts/test provides."""

import threading

import numpy as np
import pytest
from driving import choose_file, click, pick, type_into
from PIL import Image
from PySide6.QtCore import Qt

import capsule_viewer as cv


@pytest.fixture
def opened(window, settle, study_folder):
    window.open(str(study_folder), cv.Channel(1))
    settle()
    return window


def picture(window):
    return np.array(window.viewport.plotter.image, int)


def shape_on_screen(window):
    points = np.array(window.viewport.scene.panes[-1].stage.membranes[-1].points)
    return points - points.mean(axis=0)


def test_the_sample_plays_fom_against_rom(window, settle, qtbot):
    window.open("sample")
    settle()
    assert window.workspace.subject.comparison.error.max() < 1e-4
    at_rest = picture(window)
    click(qtbot, window.timeline.play_button)
    qtbot.waitUntil(lambda: window.workspace.time > 1, timeout=30_000)
    click(qtbot, window.timeline.play_button)
    paused = window.workspace.time
    qtbot.wait(150)
    assert window.workspace.time == paused
    assert all(half.mean() > 0.02 for half in np.array_split(picture(window) != at_rest, 2, axis=1))


def test_the_rom_follows_the_controls(opened, settle, qtbot, model):
    type_into(qtbot, opened.study_panel.controls["Ca"].field, "0.07")
    qtbot.keyClick(opened.study_panel.controls["a_over_l"].slider, Qt.Key.Key_End)
    qtbot.keyClick(opened.timeline.slider, Qt.Key.Key_End)
    settle()
    expected = model.predict({"Ca": 0.07, "a_over_l": 0.8}).positions[-1]
    np.testing.assert_allclose(shape_on_screen(opened), expected - expected.mean(axis=0), atol=1e-9)
    assert opened.workspace.subject.comparison is None


def test_clicking_the_error_plot_moves_the_time(opened, qtbot):
    plot = opened.tools.open("error").plot
    spot = plot.position_of(0, 4, 0).toPoint()
    spot.setY(plot.height() // 3)
    qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=spot)
    assert opened.workspace.time == pytest.approx(4, abs=0.3)


def test_a_mode_is_laid_over_the_capsule(opened, settle, model):
    plain = shape_on_screen(opened)
    opened.display_panel.mode.setValue(2)
    opened.display_panel.amplitude.setValue(-30)
    settle()
    mode = model.spatial_modes[1]
    expected = -0.3 * (mode - mode.mean(axis=0)) / np.linalg.norm(mode, axis=1).max()
    np.testing.assert_allclose(shape_on_screen(opened) - plain, expected, atol=1e-6)


def test_given_ranks_and_saving_the_model(opened, settle, qtbot, tmp_path):
    for box in opened.model_panel.ranks:
        type_into(qtbot, box, "2")
    pick(qtbot, opened.model_panel.dynamics, "affine")
    settle()
    choose_file(opened.files.save_model, tmp_path / "model.h5")
    settle()
    assert cv.load_model(tmp_path / "model.h5").settings == cv.Settings("affine", ranks=(2, 2, 2))


def test_the_exported_picture_is_the_one_that_python_renders(opened, settle, study, tmp_path):
    opened.workspace.seek(4)
    choose_file(opened.files.picture, tmp_path / "window.png")
    settle()
    cv.render(study, tmp_path / "python.png", time=4)
    saved, rendered = (np.array(Image.open(tmp_path / name), int) for name in ("window.png", "python.png"))
    assert (abs(saved - rendered) > 40).mean() < 0.001


def test_open_a_model_and_then_a_folder(window, settle, model_file, study_folder):
    choose_file(window.files.open_file, model_file)
    settle()
    assert window.workspace.subject.rom
    assert not window.workspace.subject.fom
    choose_file(window.files.open_folder, study_folder)
    window.files.opener.dialog.open_button.click()
    settle()
    assert window.workspace.subject.comparison


def test_a_failed_open_keeps_what_was_open(opened, settle, tmp_path):
    opened.open(str(tmp_path / "<b>absent"))
    settle()
    assert opened.workspace.subject.comparison
    assert opened.banner.message.textFormat() == Qt.TextFormat.PlainText


def start_fit(window, qtbot):
    window.open("sample")
    qtbot.waitUntil(lambda: "Compressing" in window.activity.stage.text(), timeout=30_000)


def test_cancelling_a_fit(window, settle, qtbot):
    start_fit(window, qtbot)
    qtbot.waitUntil(window.activity.isVisible)
    click(qtbot, window.activity.cancel_button)
    settle()
    assert window.workspace.model is None
    click(qtbot, window.model_panel.fit_button)
    settle()
    assert window.workspace.subject.comparison


def test_closing_during_a_fit_leaves_no_thread(window, qtbot):
    before = set(threading.enumerate())
    start_fit(window, qtbot)
    window.close()
    qtbot.wait(50)
    assert set(threading.enumerate()) <= before
    assert window.workspace.model is None
