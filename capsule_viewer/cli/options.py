"""Options that several commands share."""

from argparse import ArgumentParser, Namespace

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.cli.console import tell
from capsule_viewer.cli.reading import add_geometry, chosen_channel, chosen_reading
from capsule_viewer.io.loading import open_any
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.model import Model

STUDY_HELP = "a solver's folder or file, a study file, or `sample`"


def add_study(parser: ArgumentParser) -> None:
    parser.add_argument("study", metavar="STUDY", help=STUDY_HELP)
    add_geometry(parser)


def add_output(parser: ArgumentParser, example: str) -> None:
    parser.add_argument("-o", "--output", required=True, metavar=example, help="the file to write")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_parameters(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--at", action="append", default=[], metavar="NAME=VALUE", help="one for each parameter"
    )


def chosen_parameters(options: Namespace) -> Parameters:
    values = {}
    for text in options.at:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if name in values:
            raise InputError(f"--at gives {name} twice. Give it once.")
        try:
            values[name] = float(value if name else "")
        except ValueError:
            raise InputError(
                f"--at is {text!r}. Give one name and number each time, such as --at Ca=0.07."
            ) from None
    return Parameters(values)


def opened(name: str, options: Namespace, progress: Progress, quiet: bool = False) -> Study | Model:
    """Unless `quiet`, a study's notes go to standard error."""
    found = open_any(
        name, chosen_channel(options), options.length, progress=progress, **chosen_reading(options)
    )
    if isinstance(found, Study) and not quiet:
        tell(*(f"Note: {note}" for note in found.notes))
    return found


def opened_study(options: Namespace, progress: Progress) -> Study:
    study = opened(options.study, options, progress)
    if isinstance(study, Model):
        raise InputError(f"{options.study} is a model file. Give {STUDY_HELP}.")
    return study
