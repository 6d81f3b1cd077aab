"""`capsule-viewer info`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from capsule_viewer.base.work import in_parallel
from capsule_viewer.cli.console import progress_bar, report, table
from capsule_viewer.cli.fit import describe_model
from capsule_viewer.cli.options import add_json, add_study, opened
from capsule_viewer.membrane.study import RunSource, Study


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--quick", action="store_true", help="check only the first snapshot of each run")
    add_json(parser)


def run(options: Namespace) -> None:
    with progress_bar() as progress:
        found = opened(options.study, options, progress)
        if isinstance(found, Study) and not options.quick:
            list(
                in_parallel(lambda source: len(source.read().times), found.sources, progress, "Checking runs")
            )
    report(*(_describe(found) if isinstance(found, Study) else describe_model(found)), options.json)


def _describe(study: Study) -> tuple[dict[str, Any], list[str]]:
    first, channel = study.sources[0], study.channel
    result = {
        "runs": [_run_summary(source) for source in study.sources],
        "channel": {"half_width": channel.half_width} if channel else None,
        "length": study.length,
    }
    rows = [["Run", *study.parameter_names, "Snapshots", "Times"]]
    for source, values in zip(study.sources, study.samples, strict=True):
        times = f"{source.times[0]:g} to {source.times[-1]:g}"
        rows.append([source.name, *(f"{value:g}" for value in values), str(len(source.times)), times])
    summary = [
        ["Runs", str(len(study))],
        ["Mesh", f"{first.vertices} vertices, {len(first.triangles)} triangles"],
        [
            "Channel",
            f"square, half-width {channel.half_width:g}" if channel else "none (--channel gives one)",
        ],
        ["Length ℓ", f"{study.length:g}, {study.length_origin}"],
    ]
    return result, [*table(rows), "", *table(summary)]


def _run_summary(source: RunSource) -> dict[str, Any]:
    return {
        "name": source.name,
        "parameters": source.parameters,
        "vertices": source.vertices,
        "triangles": len(source.triangles),
        "times": source.times.tolist(),
    }
