"""A scene in a plotter of its own, which needs no display."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyvista as pv
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkUnsignedCharArray

from capsule_viewer.views.scene import Scene, plotter_options

Pixels = NDArray[np.uint8]
MOST_SMOOTHED = 4096**2  # pixels. More would take gigabytes, for steps too small to see


@contextmanager
def offscreen_scene(size: tuple[int, int]) -> Iterator[Scene]:
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_ERROR)  # it warns of no display, and then does without
    plotter = pv.Plotter(off_screen=True, window_size=list(size), **plotter_options())
    try:
        scene = Scene(plotter)
        scene.set_smooth(size[0] * size[1] <= MOST_SMOOTHED)
        plotter.render_window.SwapBuffersOff()  # nobody sees the front buffer
        yield scene
    finally:
        plotter.close()


def rendered(scene: Scene, transparent: bool = False) -> Pixels:
    """RGBA rows, from the top. Transparent ones have their colour multiplied by their opacity."""
    window = scene.plotter.render_window
    for renderer in scene.plotter.renderers if transparent else ():
        renderer.SetBackground(0, 0, 0)
    for renderer in scene.plotter.renderers:
        renderer.SetBackgroundAlpha(not transparent)
    window.Render()
    width, height = window.GetSize()
    window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, pixels := vtkUnsignedCharArray())
    return vtk_to_numpy(pixels).reshape(height, width, 4)[::-1]
