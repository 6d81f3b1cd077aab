"""ROM-B drawn as a recurrent network."""

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.pipeline.diagnosis import Diagnosis
from capsule_viewer.views.figures import ink, muted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_NODES, PITCH = 5, 0.36
INPUT, FEATURES, OUTPUT = 0.9, 3.4, 6.1


def draw_network(figure: "Figure", diagnosis: Diagnosis) -> dict[str, Array]:
    """Returns the columns of A."""
    from matplotlib.collections import LineCollection

    matrix = diagnosis.identified.operator.matrix
    states, centres = len(matrix), matrix.shape[1] - len(matrix) - 1
    axes = figure.add_subplot(xlim=(0, 7), ylim=(-2.75, 2.5))
    axes.set_axis_off()
    now = _layer(axes, INPUT, 0, states, "C0", f"State a(t)\n{states} coordinates")
    features = _layer(axes, FEATURES, 0.95, centres, "C2", f"Features κ(a)\n{centres} centres")
    passed = _layer(axes, FEATURES, -1.05, states, "C0")
    bias = _layer(axes, FEATURES, -2.2, 1, muted())
    after = _layer(axes, OUTPUT, 0, states, "C1", f"Next state a(t + Δt)\n{states} coordinates")
    for pairs, colour in (
        (product(now, features), "C2"),
        (zip(now, passed, strict=True), "C0"),
        (product([*features, *passed, *bias], after), "C1"),
    ):
        axes.add_collection(LineCollection(list(pairs), colors=colour, linewidths=0.4, alpha=0.6))
    for x, y, text in (
        (2.0, 1.65, f"Kernel: {diagnosis.motion.choices.kernel}\nσ = {diagnosis.sigma:.2g} max ‖a‖"),
        (2.0, -1.75, "a itself"),
        (4.85, 1.65, f"Matrix A\n{states} × {matrix.shape[1]}"),
        (FEATURES - 0.45, -2.2, "Bias 1"),
    ):
        axes.text(x, y, text, ha="center", va="center")
    top, loop = after[-1][1] - 0.2, -2.65
    axes.plot([OUTPUT, OUTPUT, INPUT], [top, loop, loop], color=ink(), linewidth=0.8)
    arrow = {"arrowstyle": "-|>", "color": ink(), "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (INPUT, top), (INPUT, loop), arrowprops=arrow)
    axes.text(OUTPUT - 0.08, loop + 0.08, "Fed back at each step", ha="right", va="bottom")
    names = [*(f"a{n + 1}" for n in range(states)), *(f"κ{n + 1}" for n in range(centres)), "bias"]
    return dict(zip(names, matrix.T, strict=True))


def _layer(axes: "Axes", x: float, middle: float, count: int, colour: str, title: str = "") -> Array:
    """Returns the nodes from the top. Dots stand for those of a long layer that are left out."""
    slots = min(count, MOST_NODES)
    nodes = np.column_stack([np.full(slots, x), middle - PITCH * (np.arange(slots) - (slots - 1) / 2)])
    if count > slots:
        axes.plot([x] * 3, nodes[-2, 1] + np.array([-0.08, 0, 0.08]), ".", color=ink(), markersize=2)
        nodes = np.delete(nodes, -2, axis=0)
    axes.plot(*nodes.T, "o", color=colour, markersize=9, mec="white", zorder=3)
    axes.text(x, nodes[0, 1] + 0.25, title, ha="center", va="bottom")
    return nodes
