"""What happens at one vertex through a run."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.work import Progress
from capsule_viewer.membrane.channel import AXES
from capsule_viewer.membrane.run import centroids
from capsule_viewer.views.colouring import colour_label, values_at
from capsule_viewer.views.display import Display
from capsule_viewer.views.error_plot import shade_forecast
from capsule_viewer.views.figures import literal
from capsule_viewer.views.layers import Layer, layers_of
from capsule_viewer.views.subject import Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class History(NamedTuple):
    """`curves` holds (T,) values for each quantity."""

    layer: Layer
    curves: dict[str, Array]


def vertex_histories(subject: Subject, display: Display, vertex: int, progress: Progress) -> list[History]:
    """The place from the centroid, and the field that is shown, on each run that keeps its mesh."""
    histories = []
    for layer in layers_of(subject):
        run = layer.run
        if layer.elsewhere or len(run.segments) > 1 or vertex >= run.positions.shape[1]:
            continue
        place = (run.positions[:, vertex] - centroids(run.positions)) / subject.length
        curves = {f"{axis} from the centroid, ℓ": values for axis, values in zip(AXES, place.T, strict=True)}
        around, shown = (run.triangles == vertex).any(axis=1), np.full(len(run.times), np.nan)
        for frame in range(len(run.times)):
            progress(f"Following vertex {vertex}", frame, len(run.times))
            if (
                values := values_at(layer, frame, display.colour, display.material, subject.length)
            ) is not None:
                shown[frame] = (
                    values[vertex] if len(values) == run.positions.shape[1] else values[around].mean()
                )
        histories.append(
            History(
                layer, curves | ({colour_label(display.colour): shown} if np.isfinite(shown).any() else {})
            )
        )
    return histories


def draw_histories(
    subject: Subject, vertex: int, histories: list[History], figure: "Figure"
) -> dict[str, Array]:
    quantities = list(dict.fromkeys(name for _, curves in histories for name in curves))
    panels = dict(zip(quantities, figure.subplots(1, len(quantities)), strict=True))
    columns: dict[str, Array] = {}
    for layer, curves in histories:
        columns[f"t ({layer.name})"] = layer.run.times
        for name, values in curves.items():
            style = f"C{layer.series}" + ("--" if layer.model and len(histories) > 1 else "-")
            panels[name].plot(layer.run.times, values, style, label=literal(layer.name))
            columns[f"{name} ({layer.name})"] = values
    for name, axes in panels.items():
        axes.set_title(literal(name))
        axes.ticklabel_format(axis="y", scilimits=(-4, 5))
        shade_forecast(axes, subject)
    figure.legend(handles=figure.axes[0].lines, title=f"Vertex {vertex}", loc="outside right center")
    return columns
