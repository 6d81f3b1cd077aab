"""The window's Dynamic modes tab, used with real clicks."""

import numpy as np
import pytest
import synthetic
from driving import click, type_into
from PySide6.QtCore import Qt

import capsule_viewer as cv
from capsule_viewer.views.mode_plots import spectrum_points


@pytest.fixture
def tool(window, settle, tmp_path):
    """On a sphere that turns throughout, and quivers from t = 2 to 4."""
    (points, triangles), times = synthetic.sphere(), np.arange(61) * 0.1
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(2j * np.pi * 0.4 * times)[:, None]
    quiver = 0.02 * (points[:, 0] + 1j * points[:, 1]) ** 2 * np.exp(3j * np.pi * times.clip(2, 4))[:, None]
    positions = np.stack([turned.real, turned.imag, points[:, 2] + quiver.real], axis=-1)
    window.open(str(synthetic.write_run(cv.Run(positions, triangles, times), tmp_path / "run")))
    settle()
    opened = window.tools.open("dynamic_modes")
    settle()
    return opened


def click_at(qtbot, plot, x, y):
    qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=plot.position_of(0, x, y).toPoint())


def test_the_plots_choose_a_time_and_a_mode_which_moves_on_the_membrane(tool, window, settle, qtbot):
    workspace, analysis = window.workspace, tool.analysis
    assert spectrum_points(analysis)[:, 0] == pytest.approx([0.4, 1.5], rel=1e-3)
    assert analysis.spans(2).ravel() == pytest.approx([2, 3.9])

    before = tool.timeline.grab().toImage()
    workspace.seek(5)
    assert tool.timeline.grab().toImage() != before

    click_at(qtbot, tool.timeline, 3, 1)
    settle()
    assert workspace.time == pytest.approx(3, abs=0.1)
    assert workspace.display.oscillate
    np.testing.assert_array_equal(workspace.display.mode.shape, analysis.shape(2))

    click_at(qtbot, tool.spectrum, *spectrum_points(analysis)[0])
    settle()
    np.testing.assert_array_equal(workspace.display.mode.shape, analysis.shape(0))
    window.tools.open("measures")
    assert window.workspace.display.mode is None
    window.tools.open("dynamic_modes")
    np.testing.assert_array_equal(workspace.display.mode.shape, analysis.shape(0))
    click(qtbot, tool.animate)
    assert workspace.display.mode is None


def test_settings_refit_and_a_bad_one_is_explained(tool, window, settle, qtbot):
    tool.mode.setCurrentIndex(1)
    type_into(qtbot, tool.time_scale, "0,5")
    settle()
    assert tool.analysis.result.time_scale == pytest.approx(0.5)
    assert window.workspace.display.mode is None  # it belonged to the last fit

    with qtbot.waitSignal(window.workspace.failed, timeout=30_000) as failure:
        type_into(qtbot, tool.rank, "64")
    settle()
    assert "from 1 to 59" in failure.args[0]
    assert tool.analysis is None

    type_into(qtbot, tool.rank, "2")
    tool.method.setCurrentText("Exact DMD")
    settle()
    assert "Exact DMD of rank 2" in tool.summary.text()
    assert not tool.time_scale.isEnabled()
