"""The window while its jobs run: cancelling, closing, and doing anything else."""

import random
import threading

import numpy as np
import pytest
from driving import (
    LEFT,
    along,
    choose_file,
    click,
    click_tab,
    click_tool_bar,
    drag,
    pick,
    shape_on_screen,
    type_into,
)
from PySide6.QtCore import QPoint

import capsule_viewer as cv
from capsule_viewer.gui import workspace as workspace_module


def start_fit(window, qtbot):
    window.open("sample")
    qtbot.waitUntil(lambda: "Compressing" in window.activity.stage.text(), timeout=30_000)


def cancel(window, qtbot):
    qtbot.waitUntil(window.activity.isVisible)
    click(qtbot, window.activity.cancel_button)


def test_a_cancelled_fit_shows_no_ranks_and_can_be_started_again(opened, settle, qtbot):
    start_fit(opened, qtbot)
    cancel(opened, qtbot)
    settle()
    assert opened.workspace.model is None
    assert [box.text() for box in opened.model_panel.ranks] == ["–"] * 3
    click(qtbot, opened.model_panel.fit_button)
    settle()
    assert opened.workspace.subject.comparison


def test_a_cancelled_change_leaves_the_controls_on_the_model_shown(opened, settle, qtbot, monkeypatch):
    def endless(study, models, choices, progress):
        while not threading.Event().wait(0.01):
            progress("Fitting", 0, 0)

    monkeypatch.setattr(workspace_module, "fitted_models", endless)
    panel, ranks = opened.model_panel, opened.workspace.model.ranks
    type_into(qtbot, panel.ranks[0], "1")
    pick(qtbot, panel.dynamics, "affine")
    cancel(opened, qtbot)
    settle()
    assert tuple(box.value() for box in panel.ranks) == ranks
    assert (panel.dynamics.currentData(), panel.rule.currentData()) == ("auto", "tolerance")


def test_closing_during_a_fit_leaves_no_thread(window, qtbot):
    before = set(threading.enumerate())
    start_fit(window, qtbot)
    window.close()
    qtbot.wait(50)
    assert set(threading.enumerate()) <= before
    assert window.workspace.model is None


def random_actions(window, qtbot, chance, sources, folder):
    study, model, display, views = window.study_panel, window.model_panel, window.display_panel, window.views
    one, number = chance.choice, lambda high: f"{chance.uniform(0, high):.3g}"

    def spot(widget):
        return QPoint(chance.randrange(widget.width()), chance.randrange(widget.height()))

    def pick_any(box):
        if box.isEnabled() and box.count():
            pick(qtbot, box, box.itemData(chance.randrange(box.count())))

    return [
        lambda: window.open(str(one(sources)), one([None, cv.Channel(1)])),
        lambda: click(qtbot, one([window.activity.cancel_button, model.fit_button])),
        lambda: click(qtbot, window.timeline.play_button),
        lambda: click(qtbot, one([display.walls, display.edges, display.oscillate])),
        lambda: click_tab(qtbot, window.tools, chance.randrange(window.tools.count())),
        lambda: click_tool_bar(
            qtbot, window, one([views.follow, views.section, views.instants, *views.views.values()])
        ),
        lambda: (
            drag(qtbot, study.plane, spot(study.plane), spot(study.plane))
            if study.plane.isVisible()
            else None
        ),
        lambda: drag(qtbot, window.viewport, spot(window.viewport), spot(window.viewport)),
        lambda: qtbot.mouseClick(window.viewport, LEFT, pos=along(window.viewport, one([0.25, 0.75]))),
        lambda: qtbot.mouseClick(window.timeline.slider, LEFT, pos=spot(window.timeline.slider)),
        lambda: pick_any(one([model.dynamics, model.rival, model.rule, model.kernel])),
        lambda: pick_any(one([display.arrangement, display.colour, display.mode_style])),
        lambda: type_into(
            qtbot, one([*model.ranks, model.clusters, display.mode]), str(chance.randint(1, 12))
        ),
        lambda: type_into(
            qtbot, one([window.timeline.end, window.timeline.clock, display.instants]), number(14)
        ),
        lambda: type_into(qtbot, one([model.sigma, model.tikhonov, display.high]), one([number(2), "", "x"])),
        lambda: type_into(
            qtbot, one([study.half_width, *(c.field for c in study.controls.values())]), number(1.2)
        ),
        lambda: (
            window.files.save_workspace.isEnabled()
            and choose_file(window.files.save_workspace, folder / "saved.workspace")
        ),
        lambda: window.resize(chance.randint(900, 1500), chance.randint(600, 900)),
    ]


@pytest.mark.filterwarnings("ignore::capsule_viewer.ExtrapolationWarning")
@pytest.mark.parametrize("seed", range(3))
def test_after_any_actions_the_view_agrees_with_the_controls(
    seed, window, settle, qtbot, study_folder, model_file, tmp_path, caplog
):
    chance, workspace = random.Random(seed), window.workspace
    sources = [
        study_folder,
        study_folder,
        model_file,
        min(study_folder.iterdir()),
        tmp_path / "saved.workspace",
    ]
    actions = random_actions(window, qtbot, chance, sources, tmp_path)
    window.open(str(study_folder))
    qtbot.waitUntil(lambda: workspace.subject is not None, timeout=30_000)
    for _ in range(70):
        chance.choice(actions)()
        qtbot.wait(chance.choice([0, 1, 5, 30]))
    window.timeline.pause()
    settle()  # a study that is still opening brings its own display
    workspace.change_display(mode=None, section=False, instants=(), layout="rom", colour="none")
    settle()
    assert not caplog.records
    assert not workspace.lagging
    assert {
        name: control.field.value() for name, control in window.study_panel.controls.items()
    } == workspace.parameters
    if model := workspace.model:
        assert window.model_panel.dynamics.currentData() == model.settings.dynamics
        assert tuple(box.value() for box in window.model_panel.ranks) == model.ranks
        expected = model.predict(workspace.parameters, [workspace.time]).positions[0]
        np.testing.assert_allclose(shape_on_screen(window, 0), workspace.subject.placed(expected), 1e-5, 1e-5)
