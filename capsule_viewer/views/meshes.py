"""A run as meshes for ParaView, with every field that the view can show."""

import numpy as np

from capsule_viewer.base.work import Progress
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.series import save_series
from capsule_viewer.membrane.material import Material
from capsule_viewer.views.subject import Subject


def save_meshes(path: PathLike, subject: Subject, rom: bool, material: Material, progress: Progress) -> None:
    run = subject.run if rom or not subject.fom else subject.fom
    fields = {}
    if rom and subject.comparison:  # it is not known in a forecast
        errors = subject.comparison.vertex_errors
        fields["vertex_error"] = np.pad(
            errors, [(0, len(run.times) - len(errors)), (0, 0)], constant_values=np.nan
        )
    save_series(
        run, path, subject.channel, subject.length, material=material, fields=fields, progress=progress
    )
