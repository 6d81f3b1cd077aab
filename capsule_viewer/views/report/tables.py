"""The report's summary, and its table of runs."""

from typing import Any

import numpy as np

from capsule_viewer.membrane.measures import MEASURES
from capsule_viewer.pipeline.appraisal import RIVALS, Appraisal
from capsule_viewer.pipeline.settings import DYNAMICS
from capsule_viewer.views.report.record import run_names
from capsule_viewer.views.report.units import Units


def summary(found: Appraisal, units: Units) -> dict[str, str]:
    study, model, source = found.study, found.model, found.study.sources[0]
    ranges = (
        f"{name} from {low:g} to {high:g}" if low < high else f"{name} = {low:g}"
        for name, (low, high) in model.space.ranges.items()
    )
    ranks = (
        "{} spatial, {} parameter and {} time modes".format(*each.hosvd.ranks) for each in model.clusters
    )
    facts = {
        "Runs": f"{len(study)}, from t = {model.times[0]:g} to {model.times[-1]:g}",
        "Units": f"the solver's own, written {units.length} for length and {units.time} for time",
        "Parameters": "; ".join(ranges) or "none",
        "Mesh": f"{source.vertices} vertices, {len(source.triangles)} triangles",
        "Channel": study.channel.label if study.channel else "none",
        "Length ℓ": f"{study.length:g}, {study.length_origin}",
        "Model": f"{DYNAMICS[model.settings.dynamics]}; {'; '.join(ranks)}",
        "ε on the fitted runs": f"at most {100 * model.errors.max():.2g} % of ℓ",
    }
    if len(study) > 1:
        errors = 100 * found.validation.errors
        worst = f"worst {errors.max():.2g} %, at {model.space.sample(int(errors.argmax())).label}"
        odd = (model.space.sample(run).label for run in np.flatnonzero(found.validation.outliers).tolist())
        facts |= {
            "ε on a run left out": f"median {np.median(errors):.2g} % of ℓ; {worst}",
            "Unlike their neighbours": "; ".join(odd),
            "Run the solver next at": "; ".join(each.label for each in found.proposals),
        }
    return {name: text for name, text in facts.items() if text}


def run_table(found: Appraisal, units: Units) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The headings, and a row for each run. Measures are the solver's, at the run's last time."""
    columns: list[tuple[str, Any]] = [("Run", run_names(found.study))]
    columns += zip(found.study.parameter_names, found.study.samples.T, strict=True)
    columns.append(("Bound on ε when fitted, % of ℓ", 100 * found.model.errors))
    if len(found.study) > 1:
        columns.append(("ε when left out, % of ℓ", 100 * found.validation.errors))
    last = 100 * np.array([run.last_errors for run in found.runs]).T
    columns += [
        (f"Last ε of {DYNAMICS[name]}, % of ℓ", each) for name, each in zip(RIVALS, last, strict=True)
    ]
    for name in MEASURES:
        if np.isfinite(values := [run.measures.at(name, -1) for run in found.runs]).any():
            columns.append((units.title(name), values))
    cells = (np.asarray(values).tolist() for _, values in columns)
    return [heading for heading, _ in columns], list(zip(*cells, strict=True))
