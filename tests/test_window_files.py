"""Opening, saving and exporting from the window."""

import json

import numpy as np
import pytest
import pyvista as pv
from driving import choose_file, click, pick, picture, type_into
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

import capsule_viewer as cv
from capsule_viewer.gui.dialogs import folder_to_open
from capsule_viewer.membrane.fields import FIELDS


def pixels(path):
    return np.array(Image.open(path), int)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(window, kind(QPointF(600, 300), *how))


@pytest.fixture
def arranged(opened, settle, qtbot):
    """Far from every default."""
    pick(qtbot, opened.model_panel.dynamics, "affine")
    pick(qtbot, opened.model_panel.rival, "kernel")
    type_into(qtbot, opened.study_panel.controls["Ca"].field, "0.15")
    type_into(qtbot, opened.timeline.end, "10")
    material, camera = cv.Material("skalak", C=3), cv.Camera(40, 20, 1.2, (0.1, 0))
    opened.workspace.change_display(colour="tension_max", material=material, camera=camera, theme="dark")
    settle()
    type_into(qtbot, opened.timeline.clock, "9")
    settle()
    assert opened.banner.isHidden(), opened.banner.message.text()
    return opened


def test_opening_by_dialog_by_dropping_and_from_the_recent_files(window, settle, model_file, study_folder):
    choose_file(window.files.open_file, model_file)
    settle()
    assert window.workspace.subject.rom
    assert not window.workspace.subject.fom
    choose_file(window.files.open_folder, study_folder)
    window.files.opener.dialog.open_button.click()
    settle()
    assert window.workspace.subject.comparison
    drop(window, model_file)
    settle()
    assert not window.workspace.study
    window.files.recent.aboutToShow.emit()
    assert [action.text() for action in window.files.recent.actions()] == [str(model_file), str(study_folder)]
    window.files.recent.actions()[1].trigger()
    window.files.opener.dialog.open_button.click()
    settle()
    assert window.workspace.subject.comparison


def test_a_folder_typed_into_the_dialog_is_the_one_chosen(window, qtbot, study_folder):
    def type_path():
        dialog = QApplication.activeModalWidget()
        with qtbot.waitActive(dialog):
            dialog.activateWindow()
        type_into(qtbot, dialog.findChild(QLineEdit, "fileNameEdit"), str(study_folder))

    QTimer.singleShot(0, type_path)
    assert folder_to_open(window, "Open") == str(study_folder)


def test_a_failed_open_keeps_what_was_open(opened, settle, tmp_path):
    for name, content in {
        "<b>absent": None,
        "cut.workspace": '{"version": 1, "sess',
        "list.workspace": "[]",
    }.items():
        if content:
            (tmp_path / name).write_text(content)
        opened.open(str(tmp_path / name))
        settle()
        assert name in opened.banner.message.text()
        assert opened.workspace.subject.comparison
        assert opened.model_panel.isEnabled()
    assert opened.banner.message.textFormat() == Qt.TextFormat.PlainText


def test_a_workspace_reopens_as_it_was(arranged, settle, model_file, tmp_path):
    arranged.tools.open("vertex")
    settle()
    session, before = arranged.session(), picture(arranged)
    choose_file(arranged.files.save_workspace, path := tmp_path / "view.workspace")
    settle()
    assert json.loads(path.read_text())["version"] == 1
    arranged.open(str(model_file))
    arranged.tools.open("error")
    settle()
    arranged.open(str(path))
    settle()
    again = arranged.session()
    for name in ("source", "channel", "settings", "rival", "at", "time", "until", "tool"):
        assert getattr(again, name) == getattr(session, name)
    assert (abs(picture(arranged) - before) > 60).mean() < 0.01


def test_the_export_and_the_copied_python_give_one_image(arranged, settle, tmp_path, monkeypatch):
    choose_file(
        arranged.files.picture, tmp_path / "window.png", lambda dialog: dialog.sides[0].setValue(1001)
    )
    arranged.files.copy_python.trigger()
    monkeypatch.chdir(tmp_path)
    exec(QApplication.clipboard().text(), {})
    settle()
    assert pixels("window.png").shape == (900, 1001, 3)
    assert (abs(pixels("window.png") - pixels("view.png")) > 8).mean() < 1e-4


def test_the_screen_shows_what_python_renders(opened, settle, qtbot, study, tmp_path):
    opened.workspace.seek(4)
    opened.workspace.change_display(colour="stretch_max", camera=cv.Camera(30, 25))
    settle()
    qtbot.waitUntil(lambda: opened.viewport.at_rest, timeout=30_000)
    on_screen, display = picture(opened), opened.workspace.display
    cv.render(
        study, tmp_path / "p.png", time=4, display=display, size=on_screen.shape[1::-1], dpi=117, plot=False
    )
    assert (abs(pixels(tmp_path / "p.png") - on_screen) > 60).mean() < 0.003


def test_a_film_is_exported_and_a_cancelled_one_destroys_nothing(opened, settle, qtbot, tmp_path):
    def options(frames):
        return lambda dialog: (pick(qtbot, dialog.preset, "Web, 800 × 450"), dialog.frames.setValue(frames))

    choose_file(opened.files.film, path := tmp_path / "film.gif", options(3))
    settle()
    with Image.open(path) as film:
        assert (film.size, film.n_frames) == ((800, 450), 3)
    before = path.read_bytes()
    choose_file(opened.files.film, path, options(5000))
    qtbot.waitUntil(
        lambda: "Filming" in opened.activity.stage.text() and len(list(tmp_path.iterdir())) > 1,
        timeout=90_000,
    )
    click(qtbot, opened.activity.cancel_button)
    qtbot.waitUntil(lambda: list(tmp_path.iterdir()) == [path], timeout=60_000)
    assert path.read_bytes() == before


def test_saving_the_model_the_plot_and_the_meshes(opened, settle, qtbot, tmp_path):
    type_into(qtbot, opened.timeline.end, "9")
    settle()
    plot, subject = opened.tools.open("error").plot, opened.workspace.subject
    for action, name in [
        (opened.files.save_model, "model.h5"),
        (plot.save_button, "error.svg"),
        (plot.save_button, "error.csv"),
        (opened.files.rom_meshes, "rom.pvd"),
        (opened.files.fom_meshes, "fom.vtkhdf"),
    ]:
        choose_file(action, tmp_path / name)
        settle()
    assert cv.load_model(tmp_path / "model.h5").ranks == subject.model.ranks
    assert ">Time t</text>" in (tmp_path / "error.svg").read_text()
    table = np.genfromtxt(tmp_path / "error.csv", delimiter=",", skip_header=1)
    np.testing.assert_allclose(table[:, 1], 100 * subject.comparison.error, rtol=1e-5)
    rom, fom = (cv.load(tmp_path / name)[0] for name in ("rom.pvd", "fom.vtkhdf"))
    assert set(fom.fields) >= set(FIELDS)
    np.testing.assert_allclose(rom.positions, subject.rom.positions, atol=1e-5)
    np.testing.assert_allclose(rom.fields["tension_max"], cv.tensions(subject.rom)[..., 1], atol=1e-5)
    assert "vertex_error" in pv.read(tmp_path / "rom.pvd")[0].point_data
