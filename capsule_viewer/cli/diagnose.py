"""`capsule-viewer diagnose`."""

from argparse import ArgumentParser, Namespace

from capsule_viewer.cli.console import percent, progress_bar, report, table
from capsule_viewer.cli.model_options import add_figure, add_settings, chosen_figure, chosen_settings
from capsule_viewer.cli.options import add_json, add_parameters, add_study, chosen_parameters, opened
from capsule_viewer.pipeline.diagnosis import Diagnosis, diagnose
from capsule_viewer.pipeline.fitting import as_model
from capsule_viewer.pipeline.settings import DYNAMICS


def add_options(parser: ArgumentParser) -> None:
    add_study(parser)
    add_parameters(parser)
    add_figure(parser, "the residuals, the eigenvalues and the σ sweep")
    add_json(parser)
    add_settings(parser)


def run(options: Namespace) -> None:
    figure, choices = chosen_figure(options), chosen_settings(options)
    with progress_bar() as progress:
        model = as_model(opened(options.study, options, progress), progress, **choices)
    at = model.space.complete(chosen_parameters(options) or model.space.central())
    found = diagnose(model, at)
    if figure:
        from capsule_viewer.views.dynamics_plots import draw_diagnoses
        from capsule_viewer.views.figures import PAGE, save_figure

        save_figure(lambda blank: draw_diagnoses(blank, [found]), figure, PAGE)
    eigenvalues = {name: getattr(found, name) for name in ("eigenvalues", "unstabilised_eigenvalues")}
    result = {
        "parameters": at,
        **{name: getattr(found, name) for name in ("dynamics", "sigma", "tikhonov")},
        **{name: getattr(found, name).tolist() for name in ("times", "errors", "residuals")},
        **{name: [[each.real, each.imag] for each in values] for name, values in eigenvalues.items()},
        "sigma_sweep": [[sigma, min(error, 1e300)] for sigma, error in zip(*found.sigma_sweep, strict=True)],
    }
    report(result, table([["Parameters", at.label or "none"], *_rows(found)]), options.json)


def _rows(found: Diagnosis) -> list[list[str]]:
    largest, before = abs(found.eigenvalues[0]), abs(found.unstabilised_eigenvalues[0])
    return [
        ["Dynamics", f"{found.dynamics} ({DYNAMICS[found.dynamics]})"],
        ["Operator", "{} × {}, Tikhonov weight {:g}".format(*found.operator_shape, found.tikhonov)],
        *([["σ", f"{found.sigma:g} of the largest ‖a‖"]] if found.sigma else []),
        ["log10 residuals", f"{found.residuals.min():.1f} to {found.residuals.max():.1f}"],
        ["Largest |λ|", f"{largest:.9f}, and {before:.9f} before stabilising"],
        ["Strays from the HOSVD by", f"{percent(found.errors.max())} of ℓ"],
    ]
