"""`capsule-viewer fit`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from capsule_viewer.base.errors import InputError
from capsule_viewer.cli.console import percent, progress_bar, report, table, tell
from capsule_viewer.cli.model_options import add_settings, chosen_settings
from capsule_viewer.cli.options import add_json, add_output, add_study, opened_study
from capsule_viewer.cli.scheduler import add_scheduler, chosen_executor
from capsule_viewer.io.hdf5 import checked_hdf5_target
from capsule_viewer.io.model_file import load_model
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.adding import add_runs
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import DYNAMICS, Settings


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    add_output(parser, "model.h5")
    parser.add_argument(
        "--add-to", metavar="MODEL", help="start from this model, and read only the runs that it lacks"
    )
    add_json(parser)
    add_scheduler(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    target, choices = checked_hdf5_target(options.output, "model"), chosen_settings(options)
    settings, earlier = Settings(**choices), options.add_to and load_model(options.add_to)
    with progress_bar() as progress, chosen_executor(options) as executor:
        study = opened_study(options, progress)
        if earlier:
            model = add_runs(
                earlier.changed(**choices), _lacking(earlier, study), progress=progress, executor=executor
            )
        else:
            model = fit(study, settings, progress=progress, executor=executor)
    result, lines = describe_model(model)
    model.save(target)
    size, runs = target.stat().st_size, 24 * len(model.times) * model.vertices * len(model.end_times)
    tell(*model.notes)
    lines.append(f"Wrote {target}: {size / 1e6:.3g} MB, for runs of {runs / 1e6:.3g} MB.")
    report(result | {"file": str(target), "bytes": size}, lines, options.json)


def _lacking(model: Model, study: Study) -> Study:
    model.space.check_names(study.parameter_names, study.sources[0].name)
    new = [source for source in study.sources if model.space.index(source.parameters) is None]
    if not new:
        raise InputError(
            "The model already has a run at each of these parameters. To replace one, fit afresh."
        )
    tell(f"Adding {len(new)} of the {len(study)} runs: those at parameters that the model lacks.")
    return Study(new, study.channel, study.given_length, study.notes)


def describe_model(model: Model) -> tuple[dict[str, Any], list[str]]:
    dynamics, errors, worst = model.settings.dynamics, model.errors, int(model.errors.argmax())
    result = {
        "dynamics": dynamics,
        "ranks": model.ranks,
        "clusters": [{"runs": c.members.tolist(), "ranks": c.hosvd.ranks} for c in model.clusters],
        "parameters": model.space.ranges,
        "length": model.length,
        "errors": errors.tolist(),
        "notes": model.notes,
    }
    where = f", at {model.space.sample(worst).label}" if len(errors) > 1 else ""
    rows = [
        ["Dynamics", f"{dynamics} ({DYNAMICS[dynamics]})"],
        *(["Ranks", "{} spatial, {} parameter, {} time".format(*c.hosvd.ranks)] for c in model.clusters),
        ["Runs", f"{len(errors)}, t = {model.times[0]:g} to {model.times[-1]:g}"],
        *([name, f"{low:g} to {high:g}"] for name, (low, high) in model.space.ranges.items()),
        ["Length ℓ", f"{model.length:g}, {model.length_origin}"],
        ["Worst ε", f"at most {percent(errors[worst])} of ℓ on the fitted runs{where}"],
    ]
    return result, table(rows)
