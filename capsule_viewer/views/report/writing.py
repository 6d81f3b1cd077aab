"""Writing the report's folder."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.resources import RESOURCES
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.output_folder import replacing_folder
from capsule_viewer.io.table import write_csv
from capsule_viewer.membrane.fields import DEFAULT_MATERIAL
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.appraisal import Appraisal
from capsule_viewer.pipeline.fitting import as_model, as_study
from capsule_viewer.pipeline.model import Model
from capsule_viewer.pipeline.space import central_sample
from capsule_viewer.views.figures import save_figure_as
from capsule_viewer.views.report.pictures import DPI, save_film
from capsule_viewer.views.report.plates import SECTIONS, Entry
from capsule_viewer.views.report.record import record, script
from capsule_viewer.views.report.tables import run_table, summary
from capsule_viewer.views.report.units import Units
from capsule_viewer.views.session import Session
from capsule_viewer.views.ticks import numeral

PAGE, FILM, POSTER, RUNS, RECORD, SCRIPT = FILES = (
    "index.html",
    "film.mp4",
    "film.png",
    "runs.csv",
    "report.json",
    "reproduce.py",
)
FORMATS = ("png", "pdf", "svg", "csv")
ENTRIES = [entry for entries in SECTIONS.values() for entry in entries]


@one_blas_thread()
def report(
    study: Study | Run,
    folder: PathLike,
    at: Mapping[str, float] | None = None,
    *,
    model: Model | None = None,
    material: Material = DEFAULT_MATERIAL,
    units: Sequence[str] | None = None,
    title: str | None = None,
    origin: Session | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Path:
    """Write every figure, its numbers, a film and a page into `folder`. Returns the page.

    The run `at` these parameters, by default the central one, is shown in detail. The `model` is by default
    fitted now, with the `settings`. `units` name those of length and time. `origin` tells the script how
    the study was opened.
    """
    study = as_study(study)
    if not isinstance(material, Material):
        raise InputError(f"material is {material!r}. Give Material(law, reference).")
    index, named = _chosen_run(study, Parameters(at)), Units.of(study, units)
    title = title or (Path(origin.source).expanduser().absolute().name if origin else "Capsule study")
    figures = [_file(entry, suffix) for entry in ENTRIES for suffix in FORMATS]
    with replacing_folder(folder, [*FILES, *figures]) as draft:
        material.stress_free(study[index])  # a wrong shape is refused before the long work
        found = Appraisal(study, _model(study, model, settings, progress), index, material, progress)
        headings, rows = run_table(found, named)
        write_csv(draft / RUNS, headings, rows)
        page = {
            "title": title,
            "summary": summary(found, named),
            "figures": {entry.name: _figure(entry, found, named, draft) for entry in ENTRIES},
            "record": record(found, named),
            "script": script(found, origin, title, named),
        }
        save_film(found, draft / FILM, draft / POSTER)
        html = _html(**page, found=found, sections=SECTIONS, formats=FORMATS, headings=headings, rows=rows)
        texts = {PAGE: html, SCRIPT: str(page["script"]), RECORD: json.dumps(page["record"], indent=1)}
        for name, text in texts.items():
            (draft / name).write_text(text, encoding="utf-8", errors="replace")
        progress("Writing the page", 1, 1)
    return Path(folder).expanduser() / PAGE


def _chosen_run(study: Study, at: Parameters) -> int:
    runs = [n for n, source in enumerate(study.sources) if source.parameters.includes(at)]
    if not runs:
        raise InputError(f"The study has no run at {at.label}. A report needs the solver's run: choose one.")
    return runs[central_sample(study.samples[runs])]


def _model(study: Study, model: Model | None, settings: dict[str, Any], progress: Progress) -> Model:
    if model is not None and not (
        isinstance(model, Model)
        and model.vertices == study.sources[0].vertices
        and model.space.samples.tolist() == study.samples.tolist()
    ):
        raise InputError("model was not fitted to this study. Give its own model, or none.")
    return as_model(model or study, progress, **settings)


def _file(entry: Entry, suffix: str) -> str:
    return f"figures/{entry.name}.{suffix}"


def _figure(entry: Entry, found: Appraisal, units: Units, draft: Path) -> dict[str, Any]:
    """Writes it, and returns what the page needs."""
    found.progress("Drawing figures", ENTRIES.index(entry), len(ENTRIES))
    try:
        draw, size, caption = entry.make(found, units)
    except InputError as reason:
        return {"caption": str(reason), "size": None}
    save_figure_as(partial(units.labelled, draw), [draft / _file(entry, each) for each in FORMATS], size, DPI)
    return {"caption": caption, "size": size}


def _html(**values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(RESOURCES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["numeral"] = lambda value: numeral(value, 4) if value == value else ""
    return environment.get_template("report.html").render(values)
