"""The report's 3D figures and its film."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.membrane.run import Run, centroids, mean_radius
from capsule_viewer.pipeline.appraisal import Appraisal
from capsule_viewer.views.camera import Camera
from capsule_viewer.views.display import PLAIN, Display, Mode
from capsule_viewer.views.framing import FOOTER
from capsule_viewer.views.hosvd_plots import MODES, SUBSCRIPTS
from capsule_viewer.views.mode_overlay import mode_scale
from capsule_viewer.views.output import Output
from capsule_viewer.views.picture import save_view
from capsule_viewer.views.sheet import open_sheet
from capsule_viewer.views.subject import Moment, Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DPI = 300
AMPLITUDE = 0.3  # of the rest radius
MODE_PICTURE = (640, 780)
HEADING = 2.2  # of one line, in heights of the text
FILM_SIZE, FILM_FRAMES, FILM_SECONDS = (1280, 720), 126, 5


def draw_instants(figure: "Figure", found: Appraisal, frames: list[int]) -> dict[str, Array]:
    """Returns the centroids."""
    fom, (width, height) = found.fom, np.round(DPI * figure.get_size_inches()).astype(int).tolist()
    display = Display("fom", PLAIN, instants=tuple(fom.times[frames]))
    subject = Subject(found.study.length, found.study.channel, fom=fom)
    with open_sheet(subject, display, Output((width, height), DPI, plot=False)) as sheet:
        pixels = sheet(Moment(subject, display, fom.times[0]))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.imshow(pixels, interpolation="none", aspect="auto")
    axes.set_axis_off()
    figure.set_layout_engine(None)
    places = centroids(fom.positions[frames]).T / subject.length
    return {"t": fom.times[frames]} | {f"centroid {a} / ℓ": x for a, x in zip("xyz", places, strict=True)}


def draw_spatial_modes(figure: "Figure", found: Appraisal) -> dict[str, Array]:
    """Seen with the flow to the right. Returns the rest shape and the modes, vertex by vertex."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    rest, length, turn = found.fom.positions[0], found.study.length, found.measures["FOM"].flow.axes.T
    modes = found.cluster.modes[:MODES].reshape(-1, *rest.shape)
    subject = Subject(length, None, fom=Run([rest @ turn], found.fom.triangles, [0]))
    output, amplitude = Output(MODE_PICTURE, DPI, plot=False), AMPLITUDE * mean_radius(rest) / length
    panels = figure.subplots(1, len(modes), squeeze=False)[0]
    columns = {f"rest {axis} / ℓ": values / length for axis, values in zip("xyz", rest.T, strict=True)}
    unlettered = slice(round(HEADING * output.em), -round(FOOTER * output.em))
    with open_sheet(subject, Display(), output) as sheet:
        for axes, mode, number in zip(panels, modes, SUBSCRIPTS, strict=False):
            display = Display("fom", mode=Mode(mode @ turn), amplitude=amplitude, camera=Camera(zoom=0.9))
            pixels = sheet(Moment(subject, display, 0))
            axes.imshow(pixels[unlettered], interpolation="none")
            axes.set(xmargin=0, ymargin=0, adjustable="datalim", autoscale_on=True)  # else titles are cut off
            axes.set_title(f"Spatial mode φ{number}", loc="center")
            axes.set_axis_off()
            columns |= {f"φ{number} {axis}": values for axis, values in zip("xyz", mode.T, strict=True)}
    scale = mode_scale(display)
    colours = ScalarMappable(Normalize(scale.low, scale.high), scale.colour_map)
    bar = figure.colorbar(colours, ax=panels, label=scale.label, location="bottom", shrink=0.4, aspect=30)
    bar.outline.set_visible(False)
    return columns


def save_film(found: Appraisal, film: Path, poster: Path) -> None:
    pair = found.comparison
    subject = Subject(pair.length, found.study.channel, found.model, pair.rom, pair.fom, pair)
    frames = min(len(pair.times), FILM_FRAMES)
    output = Output(FILM_SIZE, frames=frames, fps=max(frames // FILM_SECONDS, 1))
    last = Moment(subject, Display(), pair.times[-1])
    save_view(film, last, output, found.progress)
    save_view(poster, last, Output(FILM_SIZE), found.progress)
