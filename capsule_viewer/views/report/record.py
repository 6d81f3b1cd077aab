"""What a report was made from, and the script that makes it again."""

import platform
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

from capsule_viewer import __version__
from capsule_viewer.io.loading import SAMPLE
from capsule_viewer.io.sample import is_sample
from capsule_viewer.membrane.material import Material
from capsule_viewer.membrane.run import Run
from capsule_viewer.membrane.study import Study
from capsule_viewer.pipeline.appraisal import Appraisal
from capsule_viewer.views.report.units import Units
from capsule_viewer.views.script import python_call
from capsule_viewer.views.session import Session, unusual_fields

LIBRARIES = ("numpy", "scipy", "h5py", "matplotlib", "vtk", "pyvista", "imageio-ffmpeg", "jinja2")


def run_names(study: Study) -> list[str]:
    """Without the folders that all share, since a report is handed on."""
    paths = [PurePath(source.name).parts for source in study.sources]
    shared = next((n for n, parts in enumerate(zip(*paths, strict=False)) if len(set(parts)) > 1), None)
    if shared is None:  # one run, whose file may be named less tellingly than its folder
        shared = -2 if PurePath(study.sources[0].name).suffix[1:].isalpha() else -1
    return ["/".join(parts[shared:]) for parts in paths]


def record(found: Appraisal, units: Units) -> dict[str, Any]:
    study, model = found.study, found.model
    runs = zip(run_names(study), study.sources, strict=True)
    return {
        "shown": found.fom.parameters,
        "settings": asdict(model.settings),
        "ranks": [cluster.hosvd.ranks for cluster in model.clusters],
        "material": found.material.label,
        "length": study.length,
        "channel": study.channel.settings if study.channel else None,
        "units": units._asdict(),
        "notes": list(dict.fromkeys([*study.notes, *model.notes])),
        "runs": [{"name": name, "parameters": s.parameters, "snapshots": len(s.times)} for name, s in runs],
        "versions": {"capsule-viewer": __version__, "Python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
    }


def script(found: Appraisal, origin: Session | None, title: str, units: Units) -> str:
    material = found.material
    if isinstance(material.reference, Run):
        material = replace(material, reference=material.stress_free(found.fom))
    choices = {
        "at": dict(found.fom.parameters) or None,
        "material": material if material.label != Material().label else None,
        "units": tuple(units),
        "title": title,
        **unusual_fields(found.model.settings),
    }
    lines = [*_opening(found.study, origin), python_call("cv.report", "study", '"report"', **choices)]
    return "\n".join(["import capsule_viewer as cv", *lines, ""])


def _opening(study: Study, origin: Session | None) -> list[str]:
    if origin is None:
        hint = "cv.sample_study()" if is_sample(study) else "..."
        return ["", f"study = {hint}  # the {len(study)} runs that report.json lists"]
    options = {"channel": origin.channel, "length": origin.length, **origin.reading}
    if origin.source != SAMPLE:
        return ["", f"study = {python_call('cv.load', repr(origin.source), **options)}"]
    if not any(options.values()):
        return ["", "study = cv.sample_study()"]
    opening = python_call("open_any", repr(SAMPLE), **options)
    return ["from capsule_viewer.io.loading import open_any", "", f"study = {opening}"]
