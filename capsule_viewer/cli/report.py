"""`capsule-viewer report`."""

from argparse import ArgumentParser, Namespace

from capsule_viewer.cli.console import progress_bar, tell
from capsule_viewer.cli.material_options import add_material, chosen_material
from capsule_viewer.cli.model_options import add_settings, chosen_settings
from capsule_viewer.cli.options import add_parameters, add_study, chosen_parameters, opened_study
from capsule_viewer.cli.reading import chosen_channel, chosen_reading
from capsule_viewer.membrane.material import Material


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="the folder to write")
    add_parameters(parser)
    parser.add_argument("--title", help="the page's heading (default: the study's name)")
    parser.add_argument(
        "--units", nargs=2, metavar=("LENGTH", "TIME"), help="those of the files, such as µm s"
    )
    add_material(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    at, settings = chosen_parameters(options), chosen_settings(options)
    material = Material(**chosen_material(options))
    with progress_bar() as progress:
        study = opened_study(options, progress)
        from capsule_viewer.views.report.writing import (
            report,
        )  # slow to import, so bad input is refused first
        from capsule_viewer.views.session import Session

        reading = {name: value for name, value in chosen_reading(options).items() if value != {}}
        origin = Session(options.study, chosen_channel(options), options.length, reading=reading)
        choices = {"material": material, "units": options.units, "title": options.title, "origin": origin}
        page = report(study, options.output, at, progress=progress, **choices, **settings)
    tell(f"Wrote {page}.")
