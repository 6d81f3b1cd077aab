"""The spectra and the modes of a HOSVD."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.pipeline.cluster import Cluster
from capsule_viewer.pipeline.space import ParameterSpace
from capsule_viewer.views.figures import ink, muted, time_axis
from capsule_viewer.views.sample_plots import draw_heat_maps

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FLATTENINGS = ("Spatial", "Parameter", "Time")
MODES = 4
ROUNDING = 1e-14  # of the largest singular value
SUBSCRIPTS = "₁₂₃₄"


def draw_information(figure: "Figure", cluster: Cluster, own: Array) -> dict[str, Array]:
    """1 − RIC in both forms, for each flattening and for one run, whose singular values are `own`."""
    spectra = {"The run alone": (own, float(np.linalg.norm(own)), 0)}
    if len(cluster.members) > 1:
        kept = zip(FLATTENINGS, cluster.singular_values, cluster.hosvd.ranks, strict=True)
        spectra = {name: (values, cluster.norm, rank) for name, values, rank in kept} | spectra
    columns, last = {}, 1.5 * max(cluster.hosvd.ranks) + 2
    for axes, form, power in zip(figure.subplots(1, 2), ("sum", "energy"), (1, 2), strict=True):
        for name, (values, norm, rank) in spectra.items():
            tails = np.append(np.cumsum(values[::-1] ** power)[::-1], 0)
            dropped = norm**2 - tails[0] if power == 2 else 0
            tails += dropped if dropped > ROUNDING * norm**2 else 0
            left = columns[f"1 − RIC, {form} ({name})"] = tails[1:] / tails[0]
            ranks = np.flatnonzero(left[: int(last)] > ROUNDING**power) + 1
            style = {"markevery": (ranks == rank) | (len(ranks) == 1), "marker": "o"}
            style |= {} if rank else {"color": ink(), "ls": "--", "markersize": 2}
            axes.plot(ranks, left[ranks - 1], label=name if power == 1 else None, **style)
        title = "Of the singular values" + (", squared (energy)" if power == 2 else "")
        _rank_axes(axes, title, "Rank", "1 − RIC")
    figure.legend(loc="outside lower center", ncols=len(spectra))
    return {"rank": np.arange(1.0, 1 + max(map(len, columns.values())))} | columns


def draw_spectrum(axes: "Axes", cluster: Cluster, flattening: int) -> dict[str, Array]:
    """Over ℓ, and filled where the model keeps the mode."""
    values, rank = cluster.singular_values[flattening] / cluster.length, cluster.hosvd.ranks[flattening]
    numbers = np.arange(1.0, 1 + len(values))
    shown = (values > ROUNDING * values[0]) & (numbers <= 3 * rank + 10)
    for part, label, fill in ((numbers <= rank, "Kept", "full"), (numbers > rank, "Dropped", "none")):
        if (part := part & shown).any():
            axes.plot(numbers[part], values[part], "C0o", fillstyle=fill, ms=3, mew=0.6, label=label)
    _rank_axes(axes, f"{FLATTENINGS[flattening]} flattening", "Mode", "Singular value (ℓ)")
    axes.legend(handletextpad=0.2, frameon=True, edgecolor="none", framealpha=1)
    return {"mode": numbers, "singular value (ℓ)": values}


def draw_parameter_modes(figure: "Figure", cluster: Cluster, space: ParameterSpace) -> dict[str, Array]:
    modes = {
        f"Parameter mode ψ{n}": mode for n, mode in zip(SUBSCRIPTS, cluster.hosvd.factors[1].T, strict=False)
    }
    return draw_heat_maps(figure, replace(space, samples=space.samples[cluster.members]), modes)


def draw_time_modes(figure: "Figure", cluster: Cluster) -> dict[str, Array]:
    """Times at which some run has been extended by its dynamics are tinted."""
    axes, spectrum = figure.subplots(1, 2, width_ratios=(3, 2))
    if (extended := cluster.times[np.isnan(cluster.truncation_errors).any(axis=0)]).size:
        axes.axvspan(extended[0], extended[-1], color=muted(), alpha=0.12, linewidth=0)
    modes = {f"ω{n}": mode for n, mode in zip(SUBSCRIPTS, cluster.hosvd.factors[2].T, strict=False)}
    axes.axhline(0, color=muted(), linewidth=0.4)
    for (name, mode), dashes in zip(modes.items(), ("-", "--", "-.", ":"), strict=False):
        axes.plot(cluster.times, mode, dashes, label=name)
    axes.set(title="Time modes", ylabel="ω, of unit norm")
    time_axis(axes)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=MODES, borderaxespad=0, columnspacing=1)
    return {"t": cluster.times} | modes | draw_spectrum(spectrum, cluster, 2)


def _rank_axes(axes: "Axes", title: str, x: str, y: str) -> None:
    axes.set(
        title=title,
        xlabel=x,
        ylabel=y,
        yscale="log" if any(np.size(a.get_xydata()) for a in axes.lines) else "linear",
    )
    axes.set_xlim(0, max(axes.get_xlim()[1], 2))
    axes.locator_params(axis="x", integer=True)
    axes.grid(axis="y")
