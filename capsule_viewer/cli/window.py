"""`capsule-viewer window`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from itertools import count
from pathlib import Path

from capsule_viewer.cli.console import progress_bar, tell
from capsule_viewer.cli.options import add_geometry, opened
from capsule_viewer.cli.reading import chosen_choices
from capsule_viewer.io.hdf5 import check_exists
from capsule_viewer.io.loading import SAMPLE


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", default=SAMPLE, metavar="STUDY or MODEL", help="(default: sample)"
    )
    add_geometry(parser)


def run(options: Namespace) -> None:
    if options.source != SAMPLE:
        check_exists(Path(options.source).expanduser())
    if sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        from capsule_viewer.gui.application import run_window

        run_window(options.source, chosen_choices(options))
    else:
        _write_picture(options)


def _write_picture(options: Namespace) -> None:
    from capsule_viewer.views.picture import render

    names = (Path(f"comparison-{number}.png" if number > 1 else "comparison.png") for number in count(1))
    target = next(name for name in names if not name.exists()).absolute()
    with progress_bar() as progress:
        render(opened(options.source, options, progress), target, progress=progress)
    tell("There is no display, so the window cannot open.")
    print(f"Wrote the comparison picture to {target}")
