"""An outline over its micrograph, with the model's best match, and the misfit over the parameters."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError, positive_number
from capsule_viewer.io.output import PathLike
from capsule_viewer.pipeline.identification import Identification
from capsule_viewer.pipeline.parameter_map import ParameterMap
from capsule_viewer.views.figures import muted
from capsule_viewer.views.measure_plot import draw_map
from capsule_viewer.views.style import SEQUENTIAL

if TYPE_CHECKING:
    from matplotlib.figure import Figure, FigureBase

IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp")
SURROUND = 0.04  # of the outline's size


@dataclass(frozen=True, eq=False)
class Micrograph:
    """As in ImageJ, the origin is the top left corner. `pixel_size` is in the outline's unit."""

    pixels: NDArray[Any]
    pixel_size: float


def load_micrograph(path: PathLike, pixel_size: float | None = None) -> Micrograph:
    from PIL import Image

    try:
        with Image.open(path) as image:
            pixels = np.asarray(image.convert("F" if image.mode[0] in "LIF1" else "RGB"))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as a picture. Give a PNG, TIFF or JPEG file.") from error
    return Micrograph(pixels, 1.0 if pixel_size is None else positive_number("The pixel size", pixel_size))


def micrograph_beside(outline: PathLike) -> Path | None:
    """The picture with the outline's name, if there is one."""
    file = Path(outline).expanduser()
    twins = (file.with_suffix(each) for suffix in IMAGE_SUFFIXES for each in (suffix, suffix.upper()))
    return next((twin for twin in twins if twin.is_file()), None)


def draw_match(
    found: Identification, micrograph: Micrograph | None, figure: "FigureBase"
) -> dict[str, Array]:
    axes = figure.add_subplot(xlabel="x (the outline's unit)", ylabel="y")
    if micrograph:
        height, width = micrograph.pixel_size * np.array(micrograph.pixels.shape[:2])
        axes.imshow(micrograph.pixels, "gray", extent=(0, width, height, 0))
    curve = np.pad(found.section, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
    axes.plot(*found.outline[~found.strays].T, "C0o", markersize=2.8, mec="white", mew=0.3, label="Outline")
    if found.strays.any():
        axes.plot(*found.outline[found.strays].T, "x", color=muted(), label="Left out")
    axes.plot(*curve.T, "C1-", linewidth=1, solid_capstyle="round", label="Best match")
    drawn = np.vstack([found.outline, *found.section])
    room = SURROUND * np.ptp(drawn, axis=0).max()
    axes.dataLim.set_points(np.array([drawn.min(axis=0) - room, drawn.max(axis=0) + room]))
    axes.set(xmargin=0, ymargin=0, autoscale_on=True)
    axes.yaxis.set_inverted(True)
    axes.set_aspect("equal", "datalim")  # a box of fixed aspect would push its labels off the page
    axes.autoscale_view()
    axes.set_title(f"Misfit {100 * found.misfit:.2g} % of ℓ" if found.determined else "Not determined")
    figure.legend(loc="outside right center", handlelength=1.2)
    return {
        "outline x": found.outline[:, 0],
        "outline y": found.outline[:, 1],
        "match x": curve[:, 0],
        "match y": curve[:, 1],
    }


def draw_misfit(found: Identification, misfit: ParameterMap, figure: "FigureBase") -> dict[str, Array]:
    return draw_map(misfit, figure, found.parameters if found.determined else None, f"{SEQUENTIAL}_r")


def draw_identification(
    found: Identification, micrograph: Micrograph | None, misfit: ParameterMap, figure: "Figure"
) -> dict[str, Array]:
    left, right = figure.subfigures(1, 2, squeeze=False)[0]
    return draw_match(found, micrograph, left) | draw_misfit(found, misfit, right)
