"""`capsule-viewer predict`."""

from argparse import ArgumentParser, Namespace

from capsule_viewer.cli.console import percent, progress_bar, report, tell
from capsule_viewer.cli.options import add_json, add_output, add_parameters, chosen_parameters
from capsule_viewer.io.model_file import load_model
from capsule_viewer.membrane.material import LAWS, Material


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file that `fit` wrote")
    add_parameters(parser)
    parser.add_argument("--until", type=float, metavar="TIME", help="the last time (default: the study's)")
    parser.add_argument(
        "--fields",
        nargs="?",
        const=Material.law,
        choices=LAWS,
        help=f"add velocity, curvature, strain and tension, by this law (default: {Material.law})",
    )
    add_output(parser, "out.pvd")
    add_json(parser)


def run(options: Namespace) -> None:
    from capsule_viewer.io.series import save_series

    model = load_model(options.model)
    times = None if options.until is None else model.times_until(options.until)
    rom = model.predict(chosen_parameters(options), times)
    material = Material(options.fields) if options.fields else None
    with progress_bar() as progress:
        save_series(rom, options.output, model.channel, model.length, material=material, progress=progress)
    tell(*model.notes)
    if rom.times[-1] > rom.forecast_after:
        tell(rom.notes[-1])
    result = {
        "file": options.output,
        "parameters": rom.parameters,
        "times": rom.times.tolist(),
        "error_estimate": rom.error_estimate.tolist(),
        "notes": rom.notes,
    }
    line = f"Wrote {options.output}: {len(rom.times)} snapshots, t = {rom.times[0]:g} to {rom.times[-1]:g}."
    estimate = f"Estimated ε: below {percent(rom.error_estimate.max())} of ℓ, nine times in ten."
    report(result, [line, estimate], options.json)
