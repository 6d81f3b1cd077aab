"""`capsule-viewer pack`."""

from argparse import ArgumentParser, Namespace

from capsule_viewer.cli.console import progress_bar, tell
from capsule_viewer.cli.options import add_output, add_study, opened_study
from capsule_viewer.io.hdf5 import checked_hdf5_target
from capsule_viewer.io.study_file import pack


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    add_output(parser, "study.h5")


def run(options: Namespace) -> None:
    target = checked_hdf5_target(options.output, "study")
    with progress_bar() as progress:
        pack(opened_study(options, progress), target, progress=progress)
    tell(f"Wrote {target} ({target.stat().st_size / 1e6:.1f} MB).")
