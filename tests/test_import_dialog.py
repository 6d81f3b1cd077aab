"""The import dialog, driven as a person does."""

import shutil

import pytest
import synthetic
from driving import choose_file, type_into
from layouts import TIMES, X, surface
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

import capsule_viewer as cv
from capsule_viewer.io.choices import Choices
from capsule_viewer.views.session import save_session


@pytest.fixture
def drop(window, settle):
    def dropped(path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        window.dropEvent(QDropEvent(QPoint(9, 9), Qt.DropAction.CopyAction, data, *buttons))
        settle()
        return QApplication.activeModalWidget()

    return dropped


@pytest.fixture
def unnamed(tmp_path):
    for name, size in (("soft", 1), ("<b>stiff", 0.9), ("trial", 0.8)):
        (folder := tmp_path / "study" / name).mkdir(parents=True)
        for n, points in enumerate(X):
            surface(size * points).save(folder / f"s{10 * n}.vtp")
    return tmp_path / "study"


def cells(table):
    return [[table.item(r, c).text() for c in range(table.columnCount())] for r in range(table.rowCount())]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_study_from_the_command_line_asks_only_if_it_must(window, settle, tmp_path, damaged):
    synthetic.write_study(synthetic.study(radii=[0.7], times=TIMES, level=1), tmp_path)
    if damaged:
        (tmp_path / "Ca0.15_a_over_l0.7/capsule_0004.vtp").write_text("<VTKFile")
    window.files.opener.open_at_once(str(tmp_path), Choices())
    settle()
    dialog = QApplication.activeModalWidget()
    assert bool(dialog) == damaged
    if damaged:
        dialog.open_button.click()
        settle()
    assert len(window.workspace.model.space.samples) == 3 - damaged


def test_a_bad_run_is_shown_and_left_out(drop, window, settle, tmp_path):
    synthetic.write_study(synthetic.study(radii=[0.7], times=TIMES, level=1), tmp_path)
    (tmp_path / "Ca0.1_a_over_l0.7/capsule_0004.vtp").write_text("<VTKFile")
    dialog = drop(tmp_path)
    assert cells(dialog.runs)[1] == ["Ca0.1_a_over_l0.7", "0.1", "0.7", "12", "0 to 2.75", "cannot be used"]
    assert "Ca0.1_a_over_l0.7/capsule_0004.vtp is cut off" in dialog.report.toPlainText()
    assert "0.7, the mean rest radius" in dialog.report.toPlainText()
    assert dialog.open_button.text() == "Open 2 of 3 runs"
    dialog.open_button.click()
    settle()
    assert window.workspace.study.samples[:, 0].tolist() == [0.05, 0.15]
    assert window.workspace.model


def test_corrections_reach_the_window_the_study_file_the_workspace_and_the_script(
    drop, window, settle, qtbot, unnamed, command, tmp_path
):
    dialog = drop(unnamed)
    assert "“Time step”" in dialog.report.toPlainText()
    dialog.runs.rename(None, "Ca")
    assert "Ca of <b>stiff" in dialog.report.toPlainText()
    assert not dialog.open_button.isEnabled()
    dialog.runs.item(0, 1).setText("0,05")
    dialog.runs.item(1, 1).setText("0.2")
    dialog.runs.item(2, 0).setCheckState(Qt.CheckState.Unchecked)
    type_into(qtbot, dialog.form.fields["time_step"], "0.1")
    settle()
    choose_file(dialog.save_button, tmp_path / "answers.json")
    runs = command("info", "answers.json", "--json").json()["runs"]
    assert [(run["parameters"], run["times"][-1]) for run in runs] == [({"Ca": 0.05}, 11), ({"Ca": 0.2}, 11)]

    type_into(qtbot, dialog.form.half_width, "1.5")
    dialog.open_button.click()  # before the files have been looked at again
    settle()
    window.files.copy_python.trigger()
    exec(QApplication.clipboard().text().partition("model =")[0], script := {})
    save_session(window.session(), tmp_path / "view.workspace")
    assert drop(tmp_path / "view.workspace") is None
    for study in (window.workspace.study, script["study"]):
        assert (study.samples.tolist(), study[0].times[-1]) == ([[0.05], [0.2]], 11)
        assert study.channel == cv.Channel(1.5)

    window.files.review.trigger()
    settle()
    assert [row[1] for row in cells(dialog.runs)] == ["0.05", "0.2", ""]
    assert (dialog.form.fields["time_step"].value(), dialog.open_button.text()) == (0.1, "Open 2 of 3 runs")


def test_a_wrong_answer_is_explained_and_can_be_mended(drop, settle, qtbot, unnamed):
    dialog = drop(unnamed)
    for field, wrong, words in (
        (dialog.form.half_width, "0.1", "but the channel is"),
        (dialog.form.fields["time_step"], "-1", "time_step"),
        (dialog.form.fields["files"], "*.stl", "no file like"),
        (dialog.form.box, "long", "Periodic box"),
    ):
        type_into(qtbot, field, wrong)
        settle()
        assert words in dialog.report.toPlainText()
        assert not dialog.open_button.isEnabled()
        field.selectAll()
        qtbot.keyClick(field, Qt.Key.Key_Delete)
        qtbot.keyClick(field, Qt.Key.Key_Return)
        settle()
        assert dialog.isVisible()
        assert dialog.open_button.isEnabled()


def test_cancelling_opens_nothing_and_the_next_folder_starts_afresh(drop, window, qtbot, unnamed):
    dialog = drop(unnamed)
    dialog.runs.rename(None, "Ca")
    type_into(qtbot, dialog.form.fields["end_time"], "20")
    dialog.reject()
    assert window.workspace.study is None
    shutil.move(unnamed / "soft", other := unnamed.with_name("Re=3"))
    assert cells(drop(other).runs) == [["s*.vtp", "3", "12", "0 to 110", ""]]
