"""`capsule-viewer compare`."""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from capsule_viewer.base.errors import ExtrapolationWarning, InputError
from capsule_viewer.base.work import in_parallel
from capsule_viewer.cli.console import percent, progress_bar, report, table, tell
from capsule_viewer.cli.options import add_geometry, add_json, add_parameters, chosen_parameters, opened
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import RunSource, Study
from capsule_viewer.pipeline.comparison import compare
from capsule_viewer.pipeline.model import Model

Pair = tuple[RunSource, Callable[[], Run]]
ERRORS = {"error": "ε", "aligned_error": "Centroids aligned", "centroid_error": "Centroid alone"}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="a run or a study")
    parser.add_argument("second", metavar="B", help="a run, a study or a model")
    add_parameters(parser)
    add_geometry(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    warnings.simplefilter("ignore", ExtrapolationWarning)  # the notes say it
    with progress_bar() as progress:
        study, other = (opened(name, options, progress) for name in (options.first, options.second))
        if isinstance(study, Model):
            study, other = other, study
        if isinstance(study, Model):
            raise InputError(
                "A and B are both models. Predict a run from one, and compare that with the other."
            )
        scale = study if study.channel or study.given_length else other
        scale = scale if isinstance(scale, Model) or scale.channel or scale.given_length else study
        pairs = _pairs(study, other, chosen_parameters(options))
        runs = list(in_parallel(lambda pair: _measure(pair, scale.length), pairs, progress, "Comparing runs"))
    tell(*dict.fromkeys(note for each in runs for note in each["notes"]))
    worst = max(each["worst"] for each in runs)
    lines = table(_by_time(runs[0]) if len(runs) == 1 else _by_run(runs))
    lines += ["", f"Worst ε = {percent(worst)} of ℓ = {scale.length:g} ({scale.length_origin})."]
    report({"length": scale.length, "worst": worst, "runs": runs}, lines, options.json)


def _pairs(study: Study, other: Study | Model, at: Parameters) -> list[Pair]:
    """Each chosen run of the study, with how to get its counterpart."""
    sources = _chosen(study, at)
    if isinstance(other, Model):
        return [(source, _prediction(other, source, at)) for source in sources]
    counterparts = _chosen(other, at)
    if len(sources) == len(counterparts) == 1:
        return [(sources[0], counterparts[0].read)]
    pairs = [
        (a, b.read) for a in sources for b in counterparts if a.parameters and b.parameters == a.parameters
    ]
    if not pairs:
        raise InputError("A and B have no run at the same parameters. Choose one run of the study with --at.")
    if len(pairs) < max(len(sources), len(counterparts)):
        tell(f"A and B have {len(pairs)} of their {len(sources)} and {len(counterparts)} runs in common.")
    return pairs


def _chosen(study: Study, at: Parameters) -> list[RunSource]:
    sources = [source for source in study.sources if len(study) == 1 or source.parameters.includes(at)]
    if not sources:
        raise InputError(f"The study has no run at {at.label}. `capsule-viewer info` lists its runs.")
    return sources


def _prediction(model: Model, source: RunSource, at: Parameters) -> Callable[[], Run]:
    """A model of one run stands for that run, whatever the other's name says."""
    own = source.parameters if len(model.space.samples) > 1 else {}
    if own and not own.keys() | at.keys() >= {
        n for n, (low, high) in model.space.ranges.items() if low < high
    }:
        model.space.check_names(list(own), source.name)
    parameters = model.space.complete({k: v for k, v in own.items() if k in model.space.names} | at)
    if not own and source.parameters and not parameters.includes(source.parameters):
        tell(f"The model is of one run, which is not at {source.parameters.label}.")
    return lambda: model.predict(parameters, source.times)


def _measure(pair: Pair, length: float) -> dict[str, Any]:
    source, counterpart = pair
    comparison = compare(source.read(), counterpart(), length)
    return {
        "parameters": source.parameters or comparison.rom.parameters,
        "times": comparison.times.tolist(),
        **{name: getattr(comparison, name).tolist() for name in ERRORS},
        "worst": float(comparison.error.max()),
        "notes": comparison.notes + comparison.rom.notes,
    }


def _by_time(run: dict[str, Any]) -> list[list[str]]:
    rows = zip(run["times"], *(run[name] for name in ERRORS), strict=True)
    return [["t", *ERRORS.values()], *([f"{time:g}", *map(percent, errors)] for time, *errors in rows)]


def _by_run(runs: list[dict[str, Any]]) -> list[list[str]]:
    rows = ([run["parameters"].label, *(percent(max(run[name])) for name in ERRORS)] for run in runs)
    return [["Worst over time at", *ERRORS.values()], *rows]
