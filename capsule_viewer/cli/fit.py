"""`capsule-viewer fit`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from capsule_viewer.cli.console import percent, progress_bar, report, table, tell
from capsule_viewer.cli.model_options import add_settings, chosen_settings
from capsule_viewer.cli.options import add_json, add_output, add_study, opened_study
from capsule_viewer.io.hdf5 import checked_hdf5_target
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.settings import DYNAMICS, Settings


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    add_output(parser, "model.h5")
    add_json(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    target, settings = checked_hdf5_target(options.output, "model"), Settings(**chosen_settings(options))
    with progress_bar() as progress:
        study = opened_study(options, progress)
        model = fit(study, settings, progress=progress)
    result, lines = describe_model(model)
    model.save(target)
    size, runs = target.stat().st_size, sum(24 * len(s.times) * s.vertices for s in study.sources)
    tell(*model.notes)
    lines.append(f"Wrote {target}: {size / 1e6:.3g} MB, for runs of {runs / 1e6:.3g} MB.")
    report(result | {"file": str(target), "bytes": size}, lines, options.json)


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
