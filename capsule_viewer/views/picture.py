"""A picture of FOM against ROM, with or without a display."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyvista as pv
from numpy.typing import NDArray
from PIL import Image

from capsule_viewer.base.errors import InputError, finite_number
from capsule_viewer.base.work import Progress, silent
from capsule_viewer.io.output import PathLike, checked_target, replacing
from capsule_viewer.membrane.study import Study
from capsule_viewer.membrane.timing import nearest_frames, slack
from capsule_viewer.pipeline.fitting import fit
from capsule_viewer.pipeline.model import Model
from capsule_viewer.views.display import PICTURE_SIZE, PICTURE_SUFFIXES, Display, check_size
from capsule_viewer.views.error_plot import draw_errors
from capsule_viewer.views.figures import drawn
from capsule_viewer.views.scene import PLOTTER_OPTIONS, Scene
from capsule_viewer.views.style import THEMES
from capsule_viewer.views.subject import Subject, predicted

PLOT_SHARE = 0.22  # of the picture's height


def render(
    source: Study | Model,
    path: PathLike,
    at: Mapping[str, float] | None = None,
    *,
    time: float | None = None,
    model: Model | None = None,
    display: Display | None = None,
    size: tuple[int, int] = PICTURE_SIZE,
    progress: Progress = silent,
) -> Path:
    """Picture a study against its `model` (by default, fitted now), or a model alone.

    It shows the snapshot nearest to `time` (the last) at the parameters `at` (the central run).
    """
    target = checked_target(path, *PICTURE_SUFFIXES)
    check_size(size)
    study = source if isinstance(source, Study) else None
    model = source if isinstance(source, Model) else model or fit(source, progress=progress)
    until = None if time is None else finite_number("time", time)
    subject = predicted(model, study, at or model.space.central(), until)
    if study and subject.rom:
        subject = subject.against(study[study.nearest(subject.rom.parameters)], progress)
    times = subject.times
    if until is not None and until < times[0] - slack(times):
        raise InputError(f"t = {until:g} is before the first snapshot. Ask for t ≥ {times[0]:g}.")
    frame = -1 if until is None else int(nearest_frames(times, np.array(until)))
    save_picture(target, subject, display or Display(), float(times[frame]), size)
    return target


def save_picture(
    path: PathLike,
    subject: Subject,
    display: Display,
    time: float,
    size: tuple[int, int] = PICTURE_SIZE,
    view: tuple[Any, ...] | None = None,
) -> None:
    """The scene from `view` (see `Scene.view`), above ε(t) where there is a comparison."""
    target, (width, height) = checked_target(path, *PICTURE_SUFFIXES), size
    em = min(width / 85, height / 45)
    plot_height = round(PLOT_SHARE * height) if subject.comparison else 0
    with pv.vtk_verbosity("error"):  # VTK warns of a missing X server before it finds EGL or OSMesa
        pixels = _scene_pixels(subject, display, time, (width, height - plot_height), em, view)
    if subject.comparison:
        plot = drawn(lambda figure: draw_errors(subject, figure), (width, plot_height), em, THEMES["light"])
        pixels = np.vstack([pixels, plot.pixels[..., :3]])
    with replacing(target) as draft:
        Image.fromarray(pixels).save(draft)


def _scene_pixels(
    subject: Subject, display: Display, time: float, size: tuple[int, int], em: float, view: Any
) -> NDArray[np.uint8]:
    plotter = pv.Plotter(off_screen=True, window_size=list(size), **PLOTTER_OPTIONS)
    try:
        scene = Scene(plotter)
        scene.show(subject, display, time, em)
        if view:
            scene.look(view)
        return np.array(plotter.screenshot(transparent_background=False))
    finally:
        plotter.close()
