"""The `capsule-viewer` command."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any, NoReturn

from capsule_viewer import __version__
from capsule_viewer.base.errors import ExtrapolationWarning, InputError
from capsule_viewer.cli.console import tell

COMMANDS = {
    "window": "Open the window on a study or a model. With no display, write a picture instead.",
    "info": "Check a study and say what it holds, or describe a model.",
    "pack": "Write a study as one HDF5 file that opens at once.",
    "fit": "Fit a reduced model to a study, and print its ranks, size and errors.",
    "validate": "Leave each run out in turn, and propose where to run the solver next.",
    "diagnose": "Print the residuals and eigenvalues of a named dynamics.",
    "predict": "Predict a run from a model, as a series for ParaView.",
    "modes": "Find the modes of a run or a table by DMD, and when each is on.",
    "compare": "Print the shape error ε(t) between two runs, or between runs and a model.",
    "measure": "Measure the membrane against time, or map a measure over the parameters.",
    "identify": "Find Ca, the size and the modulus of a capsule from its outline.",
    "render": "Draw FOM against ROM as a picture or a film. Needs no display.",
    "paraview-plugin": "Write the ParaView plugin, as a folder that works by itself.",
    "report": "Write every figure of a study, its numbers, a film and an index.html.",
}
OWN_OPTIONS = ("-h", "--help", "--version")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no ε
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in (*COMMANDS, *OWN_OPTIONS):
        words.insert(0, "window")
    try:
        _check_spelling(words)
        options = _parser(words[0]).parse_args(words)
        with warnings.catch_warnings():
            warnings.simplefilter("always", ExtrapolationWarning)
            warnings.showwarning = _show_warning
            options.run(options)
    except InputError as error:
        tell(f"capsule-viewer: error: {error}")
        return 2
    except MemoryError:
        tell("capsule-viewer: error: Out of memory. Close other programs, or use fewer snapshots.")
        return 1
    except KeyboardInterrupt:
        tell("Cancelled.")
        return 130
    except BrokenPipeError:
        return 141
    return 0


def _check_spelling(words: list[str]) -> None:
    """A word that is no command is taken for a path, unless it is nearly a command and no path."""
    if words[0] == "window" and words[1:] and words[1] != "sample" and not Path(words[1]).exists():
        for command in get_close_matches(words[1], COMMANDS, n=1, cutoff=0.75):
            raise InputError(f"{words[1]} is neither a command nor a file. Did you mean `{command}`?")


def _parser(chosen: str) -> Parser:
    """Only the chosen command's module is imported, so that --help answers at once."""
    parser = Parser(
        prog="capsule-viewer",
        usage="%(prog)s [STUDY or MODEL]\n       %(prog)s COMMAND ...",
        description="Reduced models of capsule simulations. With no command, opens the window.",
        epilog="A STUDY is a solver's folder or file, a .json or .h5 study file, or the word `sample`.",
    )
    parser.add_argument("--version", action="version", version=f"capsule-viewer {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", prog=parser.prog)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"capsule_viewer.cli.{name.replace('-', '_')}")
            module.add_options(command)
            command.set_defaults(run=module.run)
    return parser


def _show_warning(message: Warning | str, *details: Any, **more: Any) -> None:
    tell(f"Warning: {message}")
