import json
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest
import synthetic

import capsule_viewer as cv
from capsule_viewer.cli.main import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the reference runs and third-party samples in ../shared are absent")
    return folder


@pytest.fixture(scope="session")
def reference(shared):
    """The solver's runs in a folder of ../shared/study, decoded by that folder's own code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(shared / "study")
        patch.setattr(sys, "dont_write_bytecode", True)
        decoder = import_module("study")
    return lambda folder: (cv.Run(*run) for run in decoder.runs(folder))


@pytest.fixture(scope="session")
def sample_model():
    return cv.fit(cv.sample_study())


@pytest.fixture(scope="session")
def study():
    return synthetic.study()


@pytest.fixture(scope="session")
def model(study):
    return cv.fit(study)


@pytest.fixture(scope="session")
def model_file(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("model") / "model.h5")
    return path


@pytest.fixture(scope="session")
def study_folder(study, tmp_path_factory):
    return synthetic.write_study(study, tmp_path_factory.mktemp("solver") / "study")


@pytest.fixture
def spoilable_folder(study_folder, tmp_path):
    return shutil.copytree(study_folder, tmp_path / "study")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    """Run the command line in a scratch folder. What C++ libraries print is captured too."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        capfd.readouterr()
        return Outcome(main([str(word) for word in words]), *capfd.readouterr())

    return run


@pytest.fixture
def window(qtbot, qapp, tmp_path_factory):
    from PySide6.QtCore import QSettings

    from capsule_viewer.gui.window import MainWindow

    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("user"))
    )
    window = MainWindow()
    qtbot.addWidget(window)
    with qtbot.waitExposed(window):
        window.show()
    qtbot.waitUntil(lambda: window.viewport.plotter is not None, timeout=60_000)
    return window


@pytest.fixture
def settle(qtbot, window):
    """Wait until the window's background work is done and drawn."""

    def wait():
        for _ in range(2):  # a new layout redraws the plots
            qtbot.waitUntil(lambda: not window.workspace.busy and window.viewport.up_to_date, timeout=90_000)
            qtbot.wait(10)

    return wait


@pytest.fixture
def opened(window, settle, study_folder):
    """The window on the synthetic study, fitted."""
    window.open(str(study_folder), cv.Channel(1))
    settle()
    return window
