"""`capsule-viewer render`."""

import re
from argparse import ArgumentParser, Namespace

from capsule_viewer.base.errors import InputError
from capsule_viewer.cli import options as shared
from capsule_viewer.cli.console import progress_bar, tell
from capsule_viewer.cli.model_options import add_settings, chosen_settings
from capsule_viewer.io.model_file import load_model
from capsule_viewer.io.output import checked_target
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.views.display import LAYOUTS, PICTURE_SIZE, PICTURE_SUFFIXES, Display, check_size


def add_options(parser: ArgumentParser) -> None:
    shared.add_study(parser)
    shared.add_parameters(parser)
    shared.add_output(parser, "out.png")
    parser.add_argument("--model", help="a model file to show, in place of a new fit")
    group = parser.add_argument_group("picture")
    group.add_argument("--time", type=float, help="the time to show (default: the last)")
    group.add_argument("--size", default="{}x{}".format(*PICTURE_SIZE), help="pixels (default: %(default)s)")
    group.add_argument("--layout", choices=LAYOUTS, default=Display.layout, help="(default: %(default)s)")
    group.add_argument("--whole-channel", action="store_true", help="show the whole path, not a close view")
    group.add_argument("--no-error-colours", action="store_true", help="give the ROM a plain colour")
    group.add_argument("--mode", type=int, help="lay this spatial mode over the capsule, counting from 1")
    group.add_argument(
        "--amplitude",
        type=float,
        default=Display.amplitude,
        help="of the mode, over ℓ (default: %(default)s)",
    )
    add_settings(parser)


def run(options: Namespace) -> None:
    target, size = checked_target(options.output, *PICTURE_SUFFIXES), _size(options.size)
    at, settings = shared.chosen_parameters(options), chosen_settings(options)
    display = Display(
        options.layout,
        not options.no_error_colours,
        not options.whole_channel,
        options.mode,
        options.amplitude,
    )
    with progress_bar() as progress:
        source = shared.opened(options.study, options, progress)
        if isinstance(source, Study) and not options.model:
            model = fit(source, progress=progress, **settings)
        else:
            model = load_model(options.model) if isinstance(source, Study) else source
            model = model.with_dynamics(**{"dynamics": model.settings.dynamics, **settings})
        from capsule_viewer.views.picture import render

        shown = source if isinstance(source, Study) else model
        render(
            shown, target, at, time=options.time, model=model, display=display, size=size, progress=progress
        )
    tell(*model.notes, f"Wrote {target}.")


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)[xX×](\d+)", text)):
        raise InputError(f"--size is {text!r}. Give WIDTHxHEIGHT, such as 1920x1080.")
    size = int(match[1]), int(match[2])
    check_size(size)
    return size
