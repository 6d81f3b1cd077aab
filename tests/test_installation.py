"""A wheel and a git URL each give a product that works away from the checkout."""

import os
import subprocess
import sys

import paraviews
import pytest
from conftest import ROOT
from PIL import Image


def run(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True, **options)


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_main_job_with_no_display(source, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, source(tmp_path))
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    away = {"cwd": tmp_path, "env": environment | {"PYTHONPATH": str(site)}}
    script = "from capsule_viewer.io.sample import SAMPLE_FILE; print(SAMPLE_FILE)"
    assert run(sys.executable, "-c", script, **away).stdout.startswith(str(site))
    outcome = run(site / "bin" / "capsule-viewer", **away)
    assert str(tmp_path / "comparison.png") in outcome.stdout
    assert outcome.stderr == "There is no display, so the window cannot open.\n"
    assert Image.open(tmp_path / "comparison.png").size == (1600, 900)
    if source is wheel:
        run(site / "bin" / "capsule-viewer", "paraview-plugin", "-o", "plugin", **away)
        site.rename(tmp_path / "gone")
        script = "from paraview.simple import *; LoadPlugin('plugin/CapsuleViewerPlugin.py', ns=globals()); "
        script += "print(len(CapsuleStudyReader(FileName='sample').TimestepValues))"
        assert paraviews.run(paraviews.program("pvpython"), "-c", script, cwd=tmp_path).stdout.split() == [
            "251"
        ]
