"""Looking at a study in the real window, on the display that scripts/test provides."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
import synthetic
from driving import (
    LEFT,
    along,
    click,
    click_tab,
    click_tool_bar,
    drag,
    pick,
    picture,
    shape_on_screen,
    type_into,
    written,
)
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QScrollArea

import capsule_viewer as cv
from capsule_viewer.membrane.channel import Wall
from capsule_viewer.membrane.fields import FIELDS
from capsule_viewer.membrane.remeshed import RemeshedRun


def open_runs(window, settle, monkeypatch, runs):
    monkeypatch.setattr("capsule_viewer.gui.tasks.open_any", lambda *_, **__: cv.Study(runs, cv.Channel(1)))
    window.open("runs")
    settle()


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


@pytest.mark.filterwarnings("ignore::capsule_viewer.ExtrapolationWarning")
def test_the_rom_follows_the_controls_and_says_how_far_to_trust_it(opened, settle, qtbot, model):
    controls = opened.study_panel.controls
    type_into(qtbot, controls["Ca"].field, "0,07")
    qtbot.keyClick(controls["a_over_l"].slider, Qt.Key.Key_End)
    qtbot.keyClick(opened.timeline.slider, Qt.Key.Key_End)
    settle()
    expected = model.predict({"Ca": 0.07, "a_over_l": 0.8})
    np.testing.assert_allclose(shape_on_screen(opened), expected.positions[-1], atol=1e-6)
    assert "FOM, other parameters" in written(opened)
    assert "estimated" in written(opened)
    assert "Extrapolating" not in written(opened)
    type_into(qtbot, controls["Ca"].field, "0.17")
    settle()
    assert "Extrapolating" in written(opened)


def test_the_plane_goes_to_a_clicked_run_and_predicts_between_runs(opened, settle, qtbot, study):
    plane = opened.study_panel.plane
    corner = plane.position_of(0.05, 0.6).toPoint()
    qtbot.mouseClick(plane, LEFT, pos=corner + QPoint(3, -2))
    settle()
    np.testing.assert_allclose(shape_on_screen(opened, 0), study[0].positions[0], atol=1e-6)
    assert opened.workspace.subject.comparison
    drag(qtbot, plane, corner, plane.position_of(0.125, 0.75).toPoint())
    settle()
    assert opened.workspace.subject.rom.parameters == pytest.approx(
        {"Ca": 0.125, "a_over_l": 0.75}, abs=0.003
    )
    assert not opened.workspace.subject.comparison


def test_the_time_follows_a_click_on_the_slider_s_track_or_on_the_plot(opened, qtbot):
    qtbot.mouseClick(opened.timeline.slider, LEFT, pos=along(opened.timeline.slider, 0.75))
    assert opened.workspace.time == pytest.approx(6, abs=0.3)
    plot = opened.tools.open("error").plot
    spot = plot.position_of(0, 4, 0).toPoint()
    spot.setY(plot.height() // 2)
    qtbot.mouseClick(plot, LEFT, pos=spot)
    assert opened.workspace.time == pytest.approx(4, abs=0.3)
    assert opened.timeline.clock.value() == opened.workspace.time


def test_a_forecast_is_marked(opened, settle, qtbot, model):
    type_into(qtbot, opened.timeline.end, "12")
    settle()
    assert "Forecast" not in written(opened)
    qtbot.keyClick(opened.timeline.slider, Qt.Key.Key_End)
    settle()
    assert "Forecast" in written(opened)
    assert "ends at t = 8" in written(opened)
    expected = model.predict(opened.workspace.parameters, [12])
    np.testing.assert_allclose(shape_on_screen(opened), expected.positions[0], atol=1e-5)
    type_into(qtbot, opened.timeline.end, "1e12")
    settle()
    assert "GiB" in opened.banner.message.text()
    assert opened.banner.isVisible()
    assert opened.workspace.subject.times[-1] == 8


def test_each_display_control_changes_the_view(opened, settle, qtbot):
    panel, views = opened.display_panel, opened.views
    opened.workspace.seek(4)
    steps = [
        lambda: pick(qtbot, panel.colour, "mean_curvature"),
        lambda: (type_into(qtbot, panel.low, "0"), type_into(qtbot, panel.high, "9")),
        lambda: click(qtbot, panel.walls),
        lambda: click(qtbot, panel.edges),
        lambda: pick(qtbot, panel.arrangement, "overlay"),
        lambda: type_into(qtbot, panel.instants, "0, 4; 8"),
        lambda: click_tool_bar(qtbot, opened, views.follow),
        lambda: click_tool_bar(qtbot, opened, views.section),
        lambda: click_tool_bar(qtbot, opened, views.views["rear"]),
        lambda: drag(qtbot, opened.viewport, QPoint(100, 100), QPoint(200, 130)),
        views.dark.trigger,
    ]
    for number, step in enumerate(steps):
        settle()
        before = picture(opened)
        step()
        settle()
        assert (abs(picture(opened) - before) > 12).mean() > 0.002, number
    assert opened.palette().window().color().lightness() < 80
    assert opened.banner.isHidden()


def test_colouring_by_each_field_and_by_a_solver_s_array(window, settle, qtbot, monkeypatch):
    run = synthetic.capsule()
    pressure = 100 + run.positions[..., 1]
    open_runs(window, settle, monkeypatch, [synthetic.changed(run, fields={"p <$a$>": pressure})])
    window.workspace.seek(8)
    for name, field in FIELDS.items():
        pick(qtbot, window.display_panel.colour, name)
        settle()
        assert field.label in written(window)
    pick(qtbot, window.display_panel.colour, "solver:p <$a$>")
    settle()
    shown = window.viewport.scene.panes[0].stage.membranes[0].mesh.GetPointData().GetScalars()
    assert np.corrcoef(shown, pressure[-1])[0, 1] == pytest.approx(1)


def test_a_mode_is_laid_over_the_capsule(opened, settle, qtbot, model):
    plain, panel = shape_on_screen(opened), opened.display_panel
    type_into(qtbot, panel.mode, "2")
    panel.amplitude.setValue(-30)
    settle()
    mode = model.spatial_modes[1]
    np.testing.assert_allclose(
        shape_on_screen(opened) - plain, -0.3 * mode / np.linalg.norm(mode, axis=1).max(), atol=1e-5
    )
    assert "ROM + spatial mode 2" in written(opened)
    for style in ("arrows", "colour"):
        before = picture(opened)
        pick(qtbot, panel.mode_style, style)
        settle()
        np.testing.assert_allclose(shape_on_screen(opened), plain, atol=1e-9)
        assert (picture(opened) != before).mean() > 0.01
    click(qtbot, panel.oscillate)
    drawn = opened.viewport.frames_drawn
    qtbot.waitUntil(lambda: opened.viewport.frames_drawn > drawn + 3, timeout=30_000)


def test_a_click_on_the_membrane_plots_that_vertex(opened, settle, qtbot):
    click_tool_bar(qtbot, opened, opened.views.views["side"])
    pick(qtbot, opened.display_panel.arrangement, "rom")
    settle()
    qtbot.mouseClick(opened.viewport, LEFT, pos=opened.viewport.rect().center() - QPoint(0, 15))
    settle()
    assert shape_on_screen(opened)[opened.workspace.display.vertex, 2] > 0.65  # the pole nearest the viewer
    assert opened.tools.names[opened.tools.currentIndex()] == "vertex"
    assert len(opened.tools.open("vertex").plot.frames) == 4


def test_every_setting_is_changed_without_reading_the_study_again(opened, settle, qtbot, monkeypatch, model):
    monkeypatch.delattr("capsule_viewer.gui.tasks.fit")
    panel = opened.model_panel
    opened.docks.model.raise_()
    pick(qtbot, panel.dynamics, "kernel")
    pick(qtbot, panel.kernel, "matern")
    pick(qtbot, panel.centre_choice, "greedy")
    for field, text in {
        panel.centres: "4",
        panel.sigma: "0.5",
        panel.tikhonov: "1e-8",
        panel.clusters: "2",
    }.items():
        type_into(qtbot, field, text)
    for box, rank in zip(panel.ranks, "433", strict=True):
        type_into(qtbot, box, rank)
    qtbot.keyClick(opened.timeline.slider, Qt.Key.Key_End)
    settle()
    expected = cv.Settings("kernel", "matern", 4, "greedy", 0.5, 1e-8, ranks=(4, 3, 3), clusters=2)
    assert opened.workspace.model.settings == expected
    rom = model.changed(**vars(expected)).predict(opened.workspace.parameters)
    np.testing.assert_allclose(shape_on_screen(opened), rom.positions[-1], atol=1e-4)
    pick(qtbot, panel.rule, "ric")
    type_into(qtbot, panel.threshold, "0.99")
    settle()
    assert opened.workspace.model.settings == replace(expected, ranks=None, ric=0.99)
    type_into(qtbot, panel.sigma, "-1")
    assert "sigma" in opened.banner.message.text()
    assert panel.sigma.text() == "0.5"


def test_comparing_two_dynamics_and_two_ranks(opened, settle, qtbot):
    panel = opened.model_panel
    pick(qtbot, panel.dynamics, "affine")
    pick(qtbot, panel.rival, "kernel")
    type_into(qtbot, panel.ranks[0], "3")
    settle()
    assert len(opened.viewport.scene.panes) == 3
    assert "ROM-A" in written(opened)
    assert "ROM-B" in written(opened)
    assert opened.workspace.models.rival.ranks[0] == 3
    pick(qtbot, panel.rival, "kept")
    type_into(qtbot, panel.ranks[0], "2")
    settle()
    assert "ROM-A (2, " in written(opened)
    assert "ROM-A (3, " in written(opened)


def test_every_tab_opens_and_fits_a_small_screen(opened, settle, qtbot):
    opened.resize(1358, 728)
    for index in reversed(range(opened.tools.count())):
        click_tab(qtbot, opened.tools, index)
        settle()
        assert opened.banner.isHidden(), opened.banner.message.text()
        assert (opened.width(), opened.height()) == (1358, 728)
        assert opened.viewport.height() > 230
    assert opened.tools.open("validation").plot.frames
    assert opened.tools.open("dynamics").plot.frames
    for dock in (opened.docks.study, opened.docks.display):
        area = dock.findChild(QScrollArea)
        assert area.widget().width() <= area.viewport().width()


def test_a_remeshed_run_plays(window, settle, qtbot, monkeypatch):
    coarse, fine = synthetic.capsule(times=[0, 1, 2], level=1), synthetic.capsule(times=[3, 4], level=2)
    open_runs(window, settle, monkeypatch, [RemeshedRun([coarse, fine])])
    assert window.banner.isHidden()
    assert "mesh changes" in window.model_panel.summary.text()
    assert len(shape_on_screen(window)) == coarse.positions.shape[1]
    pick(qtbot, window.display_panel.colour, "mean_curvature")
    qtbot.keyClick(window.timeline.slider, Qt.Key.Key_End)
    settle()
    np.testing.assert_allclose(shape_on_screen(window), fine.positions[-1], atol=1e-6)


def test_browsing_keeps_only_a_few_runs_in_memory(opened, settle, study):
    seen = []
    for source in study.sources:
        opened.workspace.move_to(source.parameters)
        settle()
        seen += [weakref.ref(opened.workspace.subject.fom), weakref.ref(opened.workspace.subject.rom)]
    gc.collect()
    assert sum(run() is not None for run in seen) <= 4


def test_a_plot_of_other_parameters_is_faded(opened, settle, qtbot):
    plot = opened.tools.open("error").plot
    opened.workspace.move_to({"Ca": 0.07, "a_over_l": 0.72})
    qtbot.waitUntil(lambda: plot.faded)
    settle()
    qtbot.waitUntil(lambda: not plot.faded)


def test_the_tabs_stay_put_as_each_takes_its_height(opened, settle, qtbot):
    bar = opened.tools.tabBar()
    before, height = bar.mapToGlobal(QPoint()), opened.tools.height()
    click_tab(qtbot, opened.tools, opened.tools.names.index("measures"))
    settle()
    assert opened.tools.height() > height
    assert bar.mapToGlobal(QPoint()) == before


def test_notes_name_the_window_s_fields_and_a_wall_mesh_has_no_half_width(window, settle, monkeypatch, study):
    run = study[0]
    channel = cv.Channel(1, wall=Wall(3 * run.positions[0], run.triangles))
    noted = cv.Study([run], channel).with_notes("Jumps were undone (--box gives it).")
    monkeypatch.setattr("capsule_viewer.gui.tasks.open_any", lambda *_, **__: noted)
    window.open("runs")
    settle()
    assert "“Periodic box” gives it" in window.study_panel.notes.text()
    assert not window.study_panel.half_width.isEnabled()
