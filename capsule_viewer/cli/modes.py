"""`capsule-viewer modes`."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.cli.console import progress_bar, report, table, tell
from capsule_viewer.cli.options import add_geometry, add_json, add_parameters, chosen_parameters, opened
from capsule_viewer.io.output import checked_target, replacing
from capsule_viewer.io.signals import SIGNAL_SUFFIXES, read_signals
from capsule_viewer.membrane.run import Run
from capsule_viewer.modal.analysis import METHODS, Analysis, ModeSettings, analyse_run, analyse_table
from capsule_viewer.modal.prior import KERNELS
from capsule_viewer.modal.results import SwitchingModes
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import central_sample
from capsule_viewer.views.figures import FIGURE_SUFFIXES, PAGE, save_figure
from capsule_viewer.views.mode_plots import draw_modes

MOST_SPANS = 4


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="STUDY-or-TABLE",
        help="a run, a study, a model, `sample`, or a CSV, xlsx or NPY table with a row for each snapshot",
    )
    parser.add_argument("--method", choices=METHODS, default=ModeSettings.method, help="default: %(default)s")
    parser.add_argument("--rank", type=int, help="modes, counting a conjugate pair as two (default: chosen)")
    parser.add_argument("--kernel", choices=KERNELS, help="of the switches' prior (default: chosen)")
    parser.add_argument("--time-scale", type=float, help="of the switches' prior (default: chosen)")
    add_parameters(parser)
    add_geometry(parser)
    tables = parser.add_argument_group("tables")
    tables.add_argument("--dt", type=float, help="the time between rows (default: from the time column)")
    tables.add_argument("--time-column", metavar="NAME", help="default: t, time, or an evenly rising first")
    tables.add_argument("--delays", type=int, help="later snapshots joined to each (default: chosen)")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="a plot (.pdf, .svg, .png), its numbers (.csv), or all (.npz)"
    )
    add_json(parser)


def run(options: Namespace) -> None:
    settings = ModeSettings(options.method, options.rank, options.kernel, options.time_scale)
    source = Path(options.source).expanduser()
    target = checked_target(options.output, *FIGURE_SUFFIXES, ".npz") if options.output else None
    if target and target.exists() and source.exists() and target.samefile(source):
        raise InputError(f"{target} is the input. Give the output another name.")
    with progress_bar() as progress:
        if source.suffix.lower() in SIGNAL_SUFFIXES:
            if options.at:
                raise InputError("--at is for runs. Leave it out for a table.")
            data, times, notes = read_signals(source, options.dt, options.time_column)
            analysis = analyse_table(data, times, settings, delays=options.delays, progress=progress)
        else:
            chosen, notes = _chosen_run(options, progress)
            analysis = analyse_run(chosen, settings, progress=progress)
    analysis = replace(analysis, notes=notes + analysis.notes)
    tell(*analysis.notes)
    if target:
        _save(analysis, target)
    report(_summary(analysis), _lines(analysis), options.json)


def _chosen_run(options: Namespace, progress: Progress) -> tuple[Run, tuple[str, ...]]:
    if options.dt is not None or options.time_column or options.delays is not None:
        raise InputError("--dt, --time-column and --delays are for tables. Leave them out for a run.")
    found, at = opened(options.source, options, progress), chosen_parameters(options)
    if isinstance(found, Model):
        rom = found.predict(at or found.space.central())
        return rom, (f"This is the model's run at {rom.parameters.label}.", *rom.notes)
    matching = [n for n, source in enumerate(found.sources) if source.parameters.includes(at)]
    if not matching:
        raise InputError(f"The study has no run at {at.label}. `capsule-viewer info` lists its runs.")
    chosen = found[matching[central_sample(found.samples[matching])]]
    note = f"This is the run at {chosen.parameters.label}, one of {len(matching)}. Choose another with --at."
    return chosen, (note, *chosen.notes) if len(matching) > 1 else chosen.notes


def _save(analysis: Analysis, target: Path) -> None:
    result = analysis.result
    if target.suffix.lower() != ".npz":
        save_figure(partial(draw_modes, analysis), target, PAGE)
        return
    names = [field.name for field in fields(result)] + ["frequencies", "growth_rates"]
    arrays = {name: value for name in names if (value := getattr(result, name)) is not None}
    with replacing(target) as draft, draft.open("wb") as file:
        np.savez(file, times=analysis.times, **arrays)


def _summary(analysis: Analysis) -> dict[str, Any]:
    result = analysis.result
    summary = {
        "method": analysis.method,
        **{
            name: getattr(result, name)
            for name in ("rank", "delays", "dt", "converged", "iterations", "noise")
        },
        "error": analysis.error,
        "eigenvalues": np.column_stack([result.eigenvalues.real, result.eigenvalues.imag]).tolist(),
        **{name: getattr(result, name).tolist() for name in ("frequencies", "growth_rates", "strengths")},
        "times": analysis.times.tolist(),
        "notes": analysis.notes,
    }
    if isinstance(result, SwitchingModes):
        summary |= {"kernel": result.kernel, "time_scale": result.time_scale}
        summary["activation"] = result.activation.tolist()
        summary["on"] = [analysis.spans(mode).tolist() for mode in range(result.rank)]
    return summary


def _lines(analysis: Analysis) -> list[str]:
    result, rows = analysis.result, [["Mode", "Frequency", "Period", "Growth rate", "Strength", "On"]]
    measures = np.column_stack([result.frequencies, result.growth_rates, result.strengths])
    for row, mode in enumerate(result.distinct):
        frequency, growth, strength = measures[mode]
        sign = "±" if result.real and result.eigenvalues[mode].imag else ""
        period = f"{1 / abs(frequency):.4g}" if frequency else ""
        numbers = [f"{sign}{frequency:.4g}", period, f"{growth:.3g}", f"{strength:.3g}"]
        rows.append([str(row + 1), *numbers, _when(analysis, mode)])
    lines = [*table(rows), "", analysis.description]
    if isinstance(result, SwitchingModes):
        lines.append(f"The switches' prior: {result.kernel} kernel, time scale {result.time_scale:.3g}.")
    return lines


def _when(analysis: Analysis, mode: int) -> str:
    spans = analysis.spans(mode)
    if (analysis.activation[:, mode] > 0.5).all():
        return "always"
    more = f" and {len(spans) - MOST_SPANS} more" if len(spans) > MOST_SPANS else ""
    digits = max(6, 2 + int(np.log10(np.abs(analysis.times).max() / analysis.result.dt)))  # for clock times
    return (
        ", ".join(f"{start:.{digits}g} to {end:.{digits}g}" for start, end in spans[:MOST_SPANS]) + more
        or "never"
    )
