"""Leave-one-out errors over the parameters, and the runs on an MDS map."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.pipeline.validation import Validation
from capsule_viewer.views.figures import ink
from capsule_viewer.views.sample_plots import draw_over_samples, sample_columns, shown_columns

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SMALLEST_PERCENT = 1e-6


def draw_validation(
    figure: "Figure", validation: Validation, proposals: Sequence[Parameters] = ()
) -> dict[str, ArrayLike]:
    errors, similarity = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_errors(errors, validation, proposals)
    _draw_similarity(similarity, validation)
    if any(axes.get_legend_handles_labels()[0] for axes in (errors, similarity)):
        figure.legend(loc="outside lower center", ncols=6, handletextpad=0.4, borderpad=0)
    return {
        **sample_columns(validation.model.space),
        "ε when left out, % of ℓ": 100 * validation.errors,
        "Its estimate, % of ℓ": 100 * validation.estimates,
        "Disagrees with its neighbours": validation.outliers.astype(int),
        "Cluster": validation.clusters + 1,
        "MDS 1, ℓ": validation.coordinates[:, 0],
        "MDS 2, ℓ": validation.coordinates[:, 1],
    }


def _draw_errors(axes: "Axes", validation: Validation, proposals: Sequence[Parameters]) -> None:
    space, percent = validation.model.space, (100 * validation.errors).clip(SMALLEST_PERCENT)
    places = draw_over_samples(axes, space, percent, "Worst ε, % of ℓ", "log")
    axes.set_title("Each run left out of the fit")
    if validation.outliers.any():
        x, y = places[validation.outliers].T
        axes.plot(x, y, "oC3", markersize=12, fillstyle="none", label="Disagrees with its neighbours")
    if proposals:
        points = np.array([space.point(each) for each in proposals])[:, shown_columns(space)]
        if points.shape[1] == 2:
            axes.plot(*points.T, "*C1", markersize=9, mec=ink(), mew=0.3, label="Run next")
        else:
            axes.vlines(points, 0, 1, "C1", ":", label="Run next", transform=axes.get_xaxis_transform())


def _draw_similarity(axes: "Axes", validation: Validation) -> None:
    clusters = validation.model.clusters
    for number, cluster in enumerate(clusters):
        label = f"Cluster {number + 1}" if len(clusters) > 1 else None
        axes.plot(*validation.coordinates[cluster.members].T, "osD^vP"[number % 6], label=label)
    axes.set(title="Runs by their deformation", xlabel="MDS 1 (ℓ)", ylabel="MDS 2 (ℓ)")
    axes.set_aspect("equal", "datalim")
