"""`capsule-viewer info`."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from capsule_viewer.base.work import in_parallel
from capsule_viewer.cli.console import progress_bar, report, table
from capsule_viewer.cli.fit import describe_model
from capsule_viewer.cli.options import add_json, add_study, opened
from capsule_viewer.cli.reading import chosen_choices
from capsule_viewer.io.description import cells_and_closure, summary_of
from capsule_viewer.io.loading import save_answers
from capsule_viewer.io.run_names import gathered, short_names
from capsule_viewer.membrane.study import RunSource, Study


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--quick", action="store_true", help="check only each run's first and last snapshot")
    parser.add_argument("--save", metavar="study.json", help="keep the options, in a file to give as STUDY")
    add_json(parser)


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        found = opened(options.study, options, progress, quiet=True)
        if isinstance(found, Study):
            runs = in_parallel(partial(_summary, options.quick), found.sources, progress, "Checking runs")
            result, lines = _describe(found, list(runs))
        else:
            result, lines = describe_model(found)
    if options.save:
        save_answers(options.study, chosen_choices(options), options.save)
    report(result, lines, options.json)


def _summary(quick: bool, source: RunSource) -> dict[str, Any]:
    summary = {
        "name": source.name,
        "parameters": source.parameters,
        "vertices": source.vertices,
        "triangles": len(source.triangles),
        "times": source.times.tolist(),
    }
    if quick:
        return summary
    run = source.read()
    return summary | {"meshes": len(run.segments), "fields": list(run.segments[0].fields), "notes": run.notes}


def _describe(study: Study, runs: list[dict[str, Any]]) -> tuple[dict[str, Any], list[str]]:
    channel, (cells, closed) = study.channel, cells_and_closure(study)
    names = short_names([source.name for source in study.sources])
    own = {name: each.get("notes", ()) for name, each in zip(names, runs, strict=True)}
    notes = list(dict.fromkeys([*study.notes, *gathered(own)]))
    result = {
        "runs": runs,
        "cells": cells,
        "closed": closed,
        "channel": channel.settings | {"wall": bool(channel.wall)} if channel else None,
        "length": study.length,
        "length_origin": study.length_origin,
        "notes": notes,
    }
    rows = [["Run", *study.parameter_names, "Snapshots", "Times"]]
    for name, source, values in zip(names, study.sources, study.samples, strict=True):
        rows.append([name, *(f"{value:g}" for value in values), str(len(source.times)), source.span])
    summary = [
        ["Runs", str(len(study))],
        *map(list, summary_of(study).items()),
        *[["Fields", ", ".join(fields)] for fields in [runs[0].get("fields")] if fields],
        *(["Note", note] for note in notes),
    ]
    return result, [*table(rows), "", *table(summary)]
