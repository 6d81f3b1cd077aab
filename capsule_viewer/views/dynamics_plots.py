"""Residuals, eigenvalues, errors and the σ sweep of named dynamics."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from capsule_viewer.base.arrays import Array
from capsule_viewer.pipeline.comparison import Comparison
from capsule_viewer.pipeline.diagnosis import Diagnosis
from capsule_viewer.pipeline.settings import DYNAMICS
from capsule_viewer.views.figures import muted, time_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Columns = dict[str, ArrayLike]
COLOURS = {"affine": "C1", "kernel": "C2", "linear": "C3", "koopman": "C4"}
WIDEST_LINEAR = 20  # ratio of errors, beyond which the scale is logarithmic
MARKERS = {"affine": "o", "kernel": "s", "linear": "^", "koopman": "D"}


def draw_diagnoses(figure: "Figure", diagnoses: Sequence[Diagnosis]) -> Columns:
    plots = [draw_residuals, draw_eigenvalues, draw_sigma_sweep][: 2 + any(each.sigma for each in diagnoses)]
    columns: Columns = {}
    for draw, axes in zip(plots, figure.subplots(1, len(plots)), strict=True):
        columns |= draw(axes, diagnoses)
    return columns


def draw_residuals(axes: "Axes", diagnoses: Sequence[Diagnosis]) -> Columns:
    columns: Columns = {"t": diagnoses[0].times[1:]}
    for each in diagnoses:
        name = DYNAMICS[each.dynamics]
        axes.plot(each.times[1:], each.residuals, color=COLOURS[each.dynamics], label=name)
        columns[f"{name} log10 residual"] = each.residuals
    time_axis(axes)
    axes.set(title="One-step residual", ylabel="log₁₀ (‖residual‖² / ‖a⁺‖²)")
    axes.legend()
    return columns


def draw_eigenvalues(axes: "Axes", diagnoses: Sequence[Diagnosis]) -> Columns:
    circle = np.exp(2j * np.pi * np.linspace(0, 1, 361))
    axes.plot(circle.real, circle.imag, color=muted(), linewidth=0.6)
    columns: Columns = {}
    for each in diagnoses:
        name, values, before = DYNAMICS[each.dynamics], each.eigenvalues, each.unstabilised_eigenvalues
        style: dict[str, Any] = {"color": COLOURS[each.dynamics], "linestyle": "none"}
        axes.plot(
            values.real, values.imag, marker=MARKERS[each.dynamics], fillstyle="none", label=name, **style
        )
        columns |= {f"{name} Re λ": values.real, f"{name} Im λ": values.imag}
        if not np.array_equal(values, before):
            axes.plot(before.real, before.imag, marker="+", label="unstabilised", **style)
            columns |= {f"{name} Re λ before": before.real, f"{name} Im λ before": before.imag}
    axes.set(title="Eigenvalues", xlabel="Re λ", ylabel="Im λ")
    axes.set_aspect("equal", "datalim")
    axes.update_datalim([(-1.9, 0)])  # room for the legend, away from the eigenvalues
    axes.legend(loc="upper left", handletextpad=0, handlelength=1.5, borderpad=0, borderaxespad=0.2)
    return columns


def draw_sigma_sweep(axes: "Axes", diagnoses: Sequence[Diagnosis]) -> Columns:
    columns: Columns = {}
    for each in diagnoses:
        name, colour, worst = DYNAMICS[each.dynamics], COLOURS[each.dynamics], 100 * each.errors.max()
        if not each.sigma:
            axes.axhline(worst, color=colour, linestyle="--", label=name)
            continue
        sigmas, errors = each.sigma_sweep
        axes.loglog(sigmas, 100 * errors, color=colour, label=name)
        axes.plot(each.sigma, worst, "o", color=colour)
        columns |= {"σ / max ‖a‖": sigmas, f"{name} worst error, % of ℓ": 100 * errors}
    axes.set(title="Distance from the HOSVD", xlabel="σ / max ‖a‖", ylabel="Worst over time, % of ℓ")
    axes.legend()
    return columns


def draw_rival_errors(
    figure: "Figure", pairs: Mapping[str, Comparison], sweep: tuple[Array, Array]
) -> Columns:
    """ε(t) by the name of the dynamics, and the worst ε of ROM-B at each σ of the `sweep`."""
    history, widths = figure.subplots(1, 2)
    columns: Columns = {}
    for (dynamics, pair), dashes in zip(pairs.items(), ("-", "--"), strict=False):
        name, percent = DYNAMICS[dynamics], 100 * pair.error
        history.plot(pair.times, percent, dashes, color=COLOURS[dynamics], label=name)
        columns |= {"t": pair.times, f"{name} ε, % of ℓ": percent}
    history.set(title="Shape error", ylabel="ε, % of ℓ", ylim=(0, None))
    time_axis(history)
    sigmas, percent = sweep[0], 100 * sweep[1]
    if "affine" in pairs:
        widths.axhline(100 * pairs["affine"].error.max(), color=COLOURS["affine"])
    widths.plot(sigmas, percent, "s--", color=COLOURS["kernel"], markersize=2.5)
    high = np.nanmax([*percent, *(100 * each.error.max() for each in pairs.values())])
    widths.set(
        title="Against the kernel's width", xlabel="σ / max ‖a‖", ylabel="Worst ε, % of ℓ", xscale="log"
    )
    widths.set(
        **(
            {"yscale": "log"}
            if high > WIDEST_LINEAR * np.nanmin(percent) > 0
            else {"ylim": (0, 1.1 * high or 1)}
        )
    )
    figure.legend(loc="outside lower center", ncols=2)
    return columns | {"σ / max ‖a‖": sigmas, "ROM-B worst ε, % of ℓ": percent}
