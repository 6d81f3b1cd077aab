"""What is drawn flat over a 3D view: text, colour bars and gutters."""

from pathlib import Path
from typing import Any

import matplotlib
import pyvista as pv
from vtkmodules.vtkCommonCore import VTK_FONT_FILE
from vtkmodules.vtkRenderingAnnotation import vtkScalarBarActor
from vtkmodules.vtkRenderingCore import (
    vtkActor2D,
    vtkCoordinate,
    vtkPolyDataMapper2D,
    vtkTextActor,
    vtkTextRenderer,
)

from capsule_viewer.views.display import INK, PAPER

FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")  # VTK's own fonts lack ε and ℓ
LEFT, CENTRE, RIGHT = range(3)


def add_text(renderer: Any, colour: str = INK, bold: bool = False, align: int = LEFT) -> vtkTextActor:
    """Text that hangs from its position, in pixels."""
    vtkTextRenderer.GetInstance().SetDefaultBackend(vtkTextRenderer.FreeType)  # $ and | stay text
    actor = vtkTextActor()
    style = actor.GetTextProperty()
    style.SetFontFamily(VTK_FONT_FILE)
    style.SetFontFile(str(FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")))
    style.SetColor(pv.Color(colour).float_rgb)
    style.SetVerticalJustificationToTop()
    style.SetJustification(align)
    style.SetLineSpacing(1.25)
    style.SetBackgroundColor(pv.Color(PAPER).float_rgb)
    style.SetBackgroundOpacity(0.8)
    renderer.AddViewProp(actor)
    return actor


def add_gutter(renderer: Any) -> vtkActor2D:
    """A blank strip down the right edge, hidden at first, that parts a pane from its neighbour."""
    mapper, actor, coordinate = vtkPolyDataMapper2D(), vtkActor2D(), vtkCoordinate()
    coordinate.SetCoordinateSystemToNormalizedViewport()
    mapper.SetInputData(pv.Plane(center=(1, 0.5, 0), i_size=0.04, j_size=1.1, i_resolution=1, j_resolution=1))
    mapper.SetTransformCoordinate(coordinate)
    actor.SetMapper(mapper)
    actor.VisibilityOff()
    renderer.AddViewProp(actor)
    return actor


def add_colour_bar(renderer: Any, colours: pv.LookupTable) -> vtkScalarBarActor:
    """The bar alone, placed in pixels. VTK's own labels can land on top of it."""
    bar = vtkScalarBarActor()
    bar.SetLookupTable(colours)
    bar.SetOrientationToHorizontal()
    bar.DrawTickLabelsOff()
    bar.DrawAnnotationsOff()
    bar.SetBarRatio(1)
    bar.SetMaximumNumberOfColors(256)
    for coordinate in (bar.GetPositionCoordinate(), bar.GetPosition2Coordinate()):
        coordinate.SetCoordinateSystemToViewport()
    renderer.AddViewProp(bar)
    return bar
