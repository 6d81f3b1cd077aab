"""`capsule-viewer validate`."""

from argparse import ArgumentParser, Namespace

import numpy as np

from capsule_viewer.cli.console import percent, progress_bar, report, table, tell
from capsule_viewer.cli.model_options import add_figure, add_settings, chosen_figure, chosen_settings
from capsule_viewer.cli.options import add_json, add_study, opened
from capsule_viewer.cli.scheduler import add_scheduler, chosen_executor
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.fitting import as_model
from capsule_viewer.pipeline.proposals import PROPOSALS
from capsule_viewer.pipeline.validation import Validation, validate


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--propose", type=int, default=PROPOSALS, metavar="N", help="runs to propose (default: %(default)s)"
    )
    add_figure(parser, "maps of the errors and the clusters")
    add_json(parser)
    add_scheduler(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    figure, choices = chosen_figure(options), chosen_settings(options)
    with progress_bar() as progress, chosen_executor(options) as executor:
        model = as_model(opened(options.study, options, progress), progress, executor, **choices)
        validation = validate(model, progress=progress)
    proposals = validation.proposals(options.propose)
    if figure:
        from capsule_viewer.views.figures import PAGE, save_figure
        from capsule_viewer.views.validation_plots import draw_validation

        save_figure(lambda blank: draw_validation(blank, validation, proposals), figure, PAGE)
    tell(*model.notes)
    result = {
        "parameters": [model.space.sample(run) for run in range(len(validation.errors))],
        **{
            name: getattr(validation, name).tolist()
            for name in ("errors", "estimates", "outliers", "clusters")
        },
        "coordinates": validation.coordinates.tolist(),
        "proposals": proposals,
        "length": model.length,
    }
    report(result, _lines(validation, proposals), options.json)


def _lines(validation: Validation, proposals: list[Parameters]) -> list[str]:
    model, errors = validation.model, validation.errors
    rows = [[*model.space.names, "ε when left out", "Estimate", "Cluster" * (len(model.clusters) > 1), ""]]
    for run, sample in enumerate(validation.samples):
        cluster = f"{validation.clusters[run] + 1}" * (len(model.clusters) > 1)
        flag = "disagrees with its neighbours" * bool(validation.outliers[run])
        rows.append(
            [
                *(f"{v:g}" for v in sample),
                percent(errors[run]),
                percent(validation.estimates[run]),
                cluster,
                flag,
            ]
        )
    summary = [
        ["Median ε", f"{percent(float(np.median(errors)))} of ℓ = {model.length:g} ({model.length_origin})"],
        ["Worst ε", f"{percent(errors.max())}, at {model.space.sample(int(errors.argmax())).label}"],
        ["Below the estimate", f"{(errors <= validation.estimates).sum()} of {len(errors)} runs"],
        *(["Run next" * (number == 0), proposal.label] for number, proposal in enumerate(proposals)),
    ]
    return [*table(rows), "", *table(summary)]
