"""The window's Measures and Identification tabs, used with real clicks."""

import numpy as np
import pytest
import synthetic
from driving import click, type_into
from outlines import in_pixels, outline_of, save_as_imagej
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

import capsule_viewer as cv


@pytest.fixture
def tool(window, settle, study_folder):
    def opened(name):
        window.open(str(study_folder), cv.Channel(1))
        settle()
        found = window.tools.open(name)
        settle()
        return found

    return opened


def pick(qtbot, box, text):
    box.showPopup()
    view = box.view()
    view.setCurrentIndex(view.model().index(box.findText(text), 0))
    qtbot.keyClick(view, Qt.Key.Key_Return)


def answer_with(path):
    def answer():
        if dialog := QApplication.activeModalWidget():
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        else:
            QTimer.singleShot(10, answer)

    QTimer.singleShot(0, answer)


def test_measures_of_fom_and_rom_follow_the_law_and_the_stress_free_shape(tool, settle, qtbot, tmp_path):
    measures = tool("measures")
    pick(qtbot, measures.material.law, "Skalak")
    type_into(qtbot, measures.material.C, "10")
    pick(qtbot, measures.material.shape, "Pre-inflated")
    type_into(qtbot, measures.material.ratio, "1,05")
    settle()
    expected = cv.measure(synthetic.capsule(0.1, 0.7), "skalak", 1.05, C=10)["peak_tension"]
    for label in ("FOM", "ROM"):
        np.testing.assert_allclose(measures.runs[label]["peak_tension"], expected, rtol=0.01)
    assert measures.plot.frames

    points, triangles = synthetic.sphere()
    answer_with(
        synthetic.write_run(cv.Run([0.35 * points], triangles, [0]), tmp_path / "rest") / "capsule.pvd"
    )
    pick(qtbot, measures.material.shape, "A mesh file…")
    settle()
    assert measures.runs["FOM"]["peak_tension"][0] == pytest.approx(3 + 10 * 4 * 15)

    pick(qtbot, measures.measure, "Tank-treading period")
    settle()
    assert "FOM: The membrane does not turn." in measures.plot.hint


def test_a_click_on_the_map_moves_the_parameters(tool, window, settle, qtbot):
    measures = tool("measures")
    pick(qtbot, measures.measure, "Centroid velocity")
    click(qtbot, measures.mapped)
    settle()
    first = measures.map
    np.testing.assert_allclose(first.values[0], 2 - first.axes[1] ** 2, rtol=0.005)
    spot = measures.map_plot.position_of(0, 0.07, 0.76).toPoint()
    qtbot.mouseClick(measures.map_plot, Qt.MouseButton.LeftButton, pos=spot)
    settle()
    assert window.workspace.parameters == pytest.approx({"Ca": 0.07, "a_over_l": 0.76}, abs=0.003)
    assert measures.map is first
    assert "FOM" not in measures.runs  # the nearest run is labelled with its own parameters


def test_an_outline_is_matched_over_its_micrograph(tool, window, settle, qtbot, tmp_path):
    identification = tool("identification")
    Image.new("RGB", (640, 480), "#ff00ff").save(tmp_path / "capsule.png")
    outline = in_pixels(outline_of(synthetic.capsule(0.12, 0.73)))
    answer_with(save_as_imagej(outline, tmp_path / "capsule.csv"))
    qtbot.mouseClick(identification.open_outline, Qt.MouseButton.LeftButton)
    settle()
    assert "channel's width" in identification.result.text()
    assert not identification.show_match.isEnabled()

    type_into(qtbot, identification.channel_width, "400")
    type_into(qtbot, identification.viscosity, "0.5")
    type_into(qtbot, identification.speed, "0.012")
    settle()
    assert identification.found.modulus == pytest.approx(0.05, rel=0.003)
    assert "N/m" in identification.result.text()
    assert identification.misfit_plot.frames
    inside = identification.plot.position_of(0, 310, 240).toPoint()
    assert identification.plot.grab().toImage().pixelColor(inside).name() == "#ff00ff"
    qtbot.mouseClick(identification.show_match, Qt.MouseButton.LeftButton)
    assert window.workspace.parameters == identification.found.parameters
