"""`capsule-viewer identify`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.cli.console import progress_bar, report, table
from capsule_viewer.cli.options import add_geometry, add_json, add_parameters, chosen_parameters, opened
from capsule_viewer.io.outline import load_outline, outline_files
from capsule_viewer.io.output import checked_target
from capsule_viewer.io.table import write_csv
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.identification import TOLERANCE, Identification, identify
from capsule_viewer.views.figures import FIGURE_SUFFIXES, PAGE, save_figure
from capsule_viewer.views.outline_plot import draw_identification, load_micrograph, micrograph_beside

SETTINGS: dict[str, tuple[type, str, str]] = {
    "width": (float, "WIDTH", "the channel's full width in the outline's unit (default: that unit is ℓ)"),
    "viscosity": (float, "PA_S", "of the liquid around the capsule; with one speed, it gives Gs"),
    "flow_speed": (float, "M_PER_S", "the mean speed V of the undisturbed flow"),
    "capsule_speed": (float, "M_PER_S", "the capsule's own speed, if V is not known"),
    "model_speed": (float, "V", "V in the model's units, if they are not ℓ and ℓ/V"),
    "capillary": (str, "NAME", "the parameter that is Ca, if it has another name"),
    "size": (str, "NAME", "the parameter that is a/ℓ, if it is not a_over_l"),
    "time": (float, "TIME", "match the model's shape at this time (default: its last)"),
    "tolerance": (
        float,
        "SHARE",
        f"of ℓ: the largest difference of shape in a match (default: {TOLERANCE:g})",
    ),
}
RESULTS = (
    "determined",
    "reason",
    "parameters",
    "uncertainty",
    "modulus",
    "modulus_uncertainty",
    "radius",
    "misfit",
)
Record = dict[str, Any]


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file; or a study, which is fitted first")
    parser.add_argument(
        "outline", metavar="OUTLINE", help="a table of points with x along the flow, or a folder"
    )
    for name, (kind, metavar, text) in SETTINGS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=text)
    add_parameters(parser)
    parser.add_argument(
        "-o", "--output", metavar="out.csv", help="a table; or one match as .png, .pdf or .svg"
    )
    parser.add_argument(
        "--image", help="the figure's micrograph (default: the picture with the outline's name)"
    )
    parser.add_argument("--pixel-size", type=float, help="in the outline's unit, if that is not the pixel")
    add_geometry(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    source = Path(options.outline).expanduser()
    suffixes = (".csv",) if source.is_dir() else FIGURE_SUFFIXES
    target = options.output and checked_target(options.output, *suffixes)
    files = _without(target, outline_files(source) if source.is_dir() else [source])
    outline = None if source.is_dir() else load_outline(source)
    with progress_bar() as progress:
        match = _matcher(options, progress)
        if outline is None:
            records = [_tried(match, file, progress, done, len(files)) for done, file in enumerate(files)]
            result, lines = {"outlines": records}, table([_text(row) for row in _rows(records)])
        else:
            found = match(outline)
            records = [result := _record(source, found)]
            lines = found.lines
        if target and target.suffix.lower() == ".csv":
            heading, *rows = _rows(records)
            write_csv(target, heading, rows)
        elif target:
            image = options.image or micrograph_beside(source)
            micrograph = load_micrograph(image, options.pixel_size) if image else None
            save_figure(
                partial(draw_identification, found, micrograph, found.misfit_map(progress=progress)),
                target,
                PAGE,
            )
    report(result, [*lines, *([f"Wrote {target}."] if target else [])], options.json)


def _without(target: Path | None, files: list[Path]) -> list[Path]:
    """An earlier table of results is passed over, but an outline is never overwritten."""
    others = [file for file in files if not (target and file.resolve() == target.resolve())]
    if target and others != files:
        with suppress(InputError):
            others = [] if load_outline(target).size else others
    if not others:
        raise InputError(f"{target} is among the outlines. Give the result another name.")
    return others


def _matcher(options: Namespace, progress: Progress) -> Callable[[Array], Identification]:
    model = opened(options.model, options, progress)
    if isinstance(model, Study):
        from capsule_viewer.pipeline.fitting import fit

        model = fit(model, progress=progress)
    settings = {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}
    return partial(identify, model, known=chosen_parameters(options), **settings)


def _tried(
    match: Callable[[Array], Identification], file: Path, progress: Progress, done: int, total: int
) -> Record:
    """A file that cannot be read gets its row like any other."""
    progress("Matching outlines", done, total)
    try:
        outline = load_outline(file)
    except InputError as error:
        return dict.fromkeys(RESULTS) | {"file": file.name, "determined": False, "reason": str(error)}
    return _record(file, match(outline))


def _record(file: Path, found: Identification) -> Record:
    return {"file": file.name} | {name: getattr(found, name) for name in RESULTS}


def _rows(records: list[Record]) -> list[list[Any]]:
    """With a heading. Numbers that are not determined are left out."""
    numbers = [_numbers(record) if record["determined"] else {} for record in records]
    names = list(dict.fromkeys(name for own in numbers for name in own))
    rows = (
        [
            record["file"],
            "yes" if record["determined"] else "no",
            *(own.get(n, "") for n in names),
            record["reason"],
        ]
        for record, own in zip(records, numbers, strict=True)
    )
    return [["file", "determined", *names, "reason"], *rows]


def _numbers(record: Record) -> dict[str, float]:
    numbers: dict[str, float] = {}
    for name, value in record["parameters"].items():
        numbers |= {name: value, f"{name}_sd": record["uncertainty"][name]}
    numbers |= {"Gs (N/m)": record["modulus"], "Gs_sd (N/m)": record["modulus_uncertainty"]}
    numbers |= {"radius": record["radius"], "misfit": record["misfit"]}
    return {name: value for name, value in numbers.items() if value is not None}


def _text(row: list[Any]) -> list[str]:
    return [cell if isinstance(cell, str) else f"{cell:.4g}" for cell in row]
