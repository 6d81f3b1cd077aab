"""A run as meshes for ParaView, with every field that the view can show."""

from capsule_viewer.base.work import Progress
from capsule_viewer.io.output import PathLike
from capsule_viewer.io.series import save_series
from capsule_viewer.membrane.material import Material
from capsule_viewer.views.subject import Subject


def save_meshes(path: PathLike, subject: Subject, rom: bool, material: Material, progress: Progress) -> None:
    run = subject.run if rom or not subject.fom else subject.fom
    save_series(run, path, subject.channel, subject.length, material=material, progress=progress)
