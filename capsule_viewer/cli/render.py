"""`capsule-viewer render`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from dataclasses import fields, replace
from typing import Any

from capsule_viewer.cli import options as shared
from capsule_viewer.cli.console import progress_bar, tell
from capsule_viewer.cli.material_options import add_material, chosen_material
from capsule_viewer.cli.model_options import add_settings, chosen_settings
from capsule_viewer.io.model_file import load_model
from capsule_viewer.io.output import checked_target
from capsule_viewer.membrane.fields import FIELDS
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.settings import DYNAMICS
from capsule_viewer.views.camera import VIEWS, Camera
from capsule_viewer.views.display import LAYOUTS, MODE_STYLES, Display
from capsule_viewer.views.output import FILMS, PICTURES, Output
from capsule_viewer.views.style import THEMES

EXAMPLES = """
examples:
  capsule-viewer render sample --at Ca=0.1 --at a_over_l=0.85 -o film.mp4 --size 1920x1080
  capsule-viewer render sample --colour tension_max --size 2008x1300 --dpi 600 -o column.tif
  capsule-viewer render sample --layout overlay --section --instants 0 2 4 -o outlines.png
  capsule-viewer render sample --dynamics affine --rival kernel --ranks 10,10,10 -o a_b.png
  capsule-viewer render model.h5 --over Ca --size 800x450 -o sweep.gif"""


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s STUDY or MODEL -o FILE [options]"
    parser.description = f"{parser.description}\n{EXAMPLES}"
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.add_argument("study", metavar="STUDY or MODEL", help=f"a model file, or {shared.STUDY_HELP}")
    shared.add_geometry(parser)
    shared.add_parameters(parser)
    shared.add_output(parser, "out.png")
    parser.add_argument("--model", help="a model file to show, in place of a new fit")
    parser.add_argument("--rival", metavar="DYNAMICS or MODEL", help="a second model to compare")
    parser.add_argument("--time", type=float, help="the time to show (default: the last)")
    parser.add_argument("--until", type=float, help="forecast to this time")
    _add_display(parser.add_argument_group("view").add_argument)
    add = parser.add_argument_group("picture (.png, .tif, .jpg) or film (.mp4, .gif)").add_argument
    add("--size", type=_size, metavar="WxH", help="pixels (default: {}x{})".format(*Output.size))
    add("--dpi", type=float, help="the printed resolution, at which text is 8 points high")
    add("--transparent", action="store_true", help="no background, in a PNG or TIFF")
    add("--no-plot", dest="plot", action="store_false", help="leave out the plot of ε(t)")
    add("--over", help="what a film runs over: time (default), orbit, mode, or a parameter's name")
    add("--frames", type=int, help="in a film (default: one for each snapshot, or 100)")
    add("--fps", type=float, help=f"frames a second (default: {Output.fps:g})")
    add_material(parser)
    add_settings(parser)


def _add_display(add: Any) -> None:
    add("--layout", choices=LAYOUTS, help=f"which capsules are shown, and how (default: {Display.layout})")
    add("--colour", metavar="FIELD", help=f"error (default), none, solver:NAME, {', '.join(FIELDS)}")
    add("--colour-range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="(default: from the whole run)")
    add("--camera", choices=VIEWS, help="a standard view (default: oblique)")
    add("--angles", type=float, nargs=2, metavar=("AZIMUTH", "ELEVATION"), help="any view; 0 0 is the side")
    add("--zoom", type=float, help="(default: 1)")
    add("--whole-channel", dest="follow", action="store_false", help="show the whole path, not a close view")
    add("--section", action="store_true", help="cut the capsule in its mid-plane")
    add("--instants", type=float, nargs="+", metavar="T", help="show these times at once")
    add("--no-walls", dest="walls", action="store_false", help="leave out the channel")
    add("--edges", action="store_true", help="draw the triangles")
    add("--mode", type=int, help="lay this spatial mode over the capsule, counting from 1")
    add("--mode-style", choices=MODE_STYLES, help=f"(default: {Display.mode_style})")
    add("--amplitude", type=float, help=f"of the mode, over ℓ (default: {Display.amplitude})")
    add("--oscillate", action="store_true", help="swing the mode during a film over time")
    add("--theme", choices=THEMES, help=f"(default: {Display.theme})")


def run(options: Namespace) -> None:
    target, output = checked_target(options.output, *PICTURES, *FILMS), Output(**_given(options, Output))
    at, settings = shared.chosen_parameters(options), chosen_settings(options)
    display = Display(**_given(options, Display), material=Material(**chosen_material(options)))
    if options.angles or options.zoom is not None:
        angles = dict(zip(("azimuth", "elevation"), options.angles or (), strict=False))
        display = replace(display, camera=replace(display.eye, **angles | _given(options, Camera)))
    with progress_bar() as progress:
        source = shared.opened(options.study, options, progress)
        model = rival = None
        if not isinstance(source, Study):
            source = model = source.changed(**settings)
        elif options.model:
            model = load_model(options.model).changed(**settings)
        elif display.layout != "fom":
            model = fit(source, progress=progress, **settings)
        if model and options.rival:
            rival = (
                model.changed(dynamics=options.rival)
                if options.rival in DYNAMICS
                else load_model(options.rival)
            )
        from capsule_viewer.views.picture import render  # slow to import, so bad options are refused first

        times = {"time": options.time, "until": options.until}
        render(
            source,
            target,
            at,
            model=model,
            rival=rival,
            display=display,
            progress=progress,
            **times,
            **vars(output),
        )
    tell(*(model.notes if model else ()), f"Wrote {target}.")


def _given(options: Namespace, kind: Any) -> dict[str, Any]:
    values = {field.name: getattr(options, field.name, None) for field in fields(kind)}
    return {name: value for name, value in values.items() if value is not None}


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)[xX×](\d+)", text)):
        raise ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT, such as 1920x1080")
    return int(match[1]), int(match[2])
