"""`capsule-viewer measure`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.cli.console import progress_bar, report, table, tell
from capsule_viewer.cli.material_options import add_material, chosen_material
from capsule_viewer.cli.options import add_geometry, add_json, add_parameters, chosen_parameters, opened
from capsule_viewer.io.output import checked_target
from capsule_viewer.io.table import write_csv
from capsule_viewer.membrane.measures import MEASURES, Measures, measure
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.maps import measure_map
from capsule_viewer.pipeline.model import Model
from capsule_viewer.views.figures import FIGURE_SUFFIXES, save_figure
from capsule_viewer.views.measure_plot import draw_map, draw_measure

SETTINGS = ("plane", "flow_speed")
SUMMARY = ("area", "taylor", "parachute_depth", "peak_tension", "tank_treading_period", "steady_time")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="STUDY-or-MODEL", help="every run of a study, or those --at values")
    add_parameters(parser)
    parser.add_argument("--until", type=float, metavar="TIME", help="a model's last time, and a map's time")
    parser.add_argument("-o", "--output", metavar="out.csv", help="a table; or a figure: .png, .pdf or .svg")
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--plot", choices=MEASURES, metavar="MEASURE", help=f"one of {', '.join(MEASURES)}")
    shown.add_argument("--map", choices=MEASURES, metavar="MEASURE", help="map it over a model's parameters")
    parser.add_argument("--over", nargs="+", metavar="NAME", help="the map's one or two parameters")
    parser.add_argument("--points", type=int, help="the map's points along each parameter")
    add_material(parser)
    parser.add_argument("--plane", metavar="xy", help="the flow's axis and one across it (default: as found)")
    parser.add_argument(
        "--flow-speed", type=float, metavar="V", help="in the run's units; velocity is over it"
    )
    add_geometry(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    target = options.output and checked_target(options.output, *FIGURE_SUFFIXES)
    if target and target.suffix.lower() != ".csv" and not (options.plot or options.map):
        raise InputError(f"{target} is a figure. Say what to draw, with --plot MEASURE or --map MEASURE.")
    settings = {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}
    settings |= chosen_material(options)
    with progress_bar() as progress:
        source = opened(options.source, options, progress)
        result, lines = (_map if options.map else _runs)(source, settings, target, options, progress)
    report(result, [*lines, *([f"Wrote {target}."] if target else [])], options.json)


def _map(
    source: Study | Model,
    settings: dict[str, Any],
    target: Path | None,
    options: Namespace,
    progress: Progress,
) -> tuple[dict[str, Any], list[str]]:
    from capsule_viewer.pipeline.fitting import fit

    model = fit(source, progress=progress) if isinstance(source, Study) else source
    grid = {"over": options.over, "at": chosen_parameters(options), "points": options.points}
    found = measure_map(model, options.map, options.until, **grid, **settings, progress=progress)
    tell(found.assumptions)
    if target:
        save_figure(partial(draw_map, found), target)
    columns = {name: values.tolist() for name, values in found.columns.items()}
    rows = [
        list(columns),
        *([f"{value:.6g}" for value in row] for row in zip(*columns.values(), strict=True)),
    ]
    return {"measure": options.map, "columns": columns}, [] if target else table(rows)


def _runs(
    source: Study | Model,
    settings: dict[str, Any],
    target: Path | None,
    options: Namespace,
    progress: Progress,
) -> tuple[dict[str, Any], list[str]]:
    def measured(read: Callable[[], Run]) -> Measures:
        run = read()
        if run.times[-1] > run.forecast_after:
            tell(run.notes[-1])
        return measure(run, channel=source.channel, **settings)

    runs = list(in_parallel(measured, _readers(source, options), progress, "Measuring runs"))
    tell(*dict.fromkeys(note for each in runs for note in each.notes))
    if target and options.plot:
        if not any(options.plot in each for each in runs):
            reason = runs[0].absent.get(options.plot, "It is one number for each run: map it with --map.")
            raise InputError(f"There is no {options.plot} to plot against time. {reason}")
        labelled = {each.parameters.label or f"Run {number}": each for number, each in enumerate(runs)}
        save_figure(partial(draw_measure, options.plot, labelled), target)
    elif target:
        _write(target, runs)
    return {"runs": [_described(each) for each in runs]}, table(
        _one(runs[0]) if len(runs) == 1 else _many(runs)
    )


def _readers(source: Study | Model, options: Namespace) -> list[Callable[[], Run]]:
    at = chosen_parameters(options)
    if isinstance(source, Model):
        return [
            partial(source.predict, at, None if options.until is None else source.times_until(options.until))
        ]
    if options.until is not None:
        raise InputError("--until needs a model. Fit one, or leave it out to measure the whole runs.")
    if readers := [each.read for each in source.sources if each.parameters.includes(at)]:
        return readers
    raise InputError(f"The study has no run at {at.label}. Fit a model to measure between its runs.")


def _write(target: Path, runs: list[Measures]) -> None:
    names = [name for name in MEASURES if any(name not in each.absent for each in runs)]
    keys = list(runs[0].parameters)
    rows = (
        [*(each.parameters[key] for key in keys), time, *(each.at(name, frame) for name in names)]
        for each in runs
        for frame, time in enumerate(each.times.tolist())
    )
    write_csv(target, [*keys, "time", *names], rows)


def _described(run: Measures) -> dict[str, Any]:
    return {
        "parameters": run.parameters,
        "times": run.times.tolist(),
        "measures": {name: values.tolist() for name, values in run.items()},
        "overall": run.overall,
        "absent": run.absent,
        "assumptions": run.assumptions,
    }


def _one(run: Measures) -> list[list[str]]:
    rows = [["Measure", f"At t = {run.times[-1]:g}", "Least", "Most"]]
    rows += [
        [MEASURES[name].title, *(_shown(x, v) for x in (v[-1], v.min(), v.max()))] for name, v in run.items()
    ]
    return rows + [[MEASURES[name].title, f"{value:.5g}", "", ""] for name, value in run.overall.items()]


def _many(runs: list[Measures]) -> list[list[str]]:
    names = [name for name in SUMMARY if any(name not in each.absent for each in runs)]
    rows = ([each.parameters.label, *(_shown(each.at(name, -1)) for name in names)] for each in runs)
    return [["At the last time", *names], *rows]


def _shown(value: float, among: ArrayLike = 0) -> str:
    """Rounding error is shown as zero."""
    return "" if np.isnan(value) else f"{value if abs(value) > 1e-12 * np.abs(among).max() else 0:.5g}"
