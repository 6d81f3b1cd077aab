"""The options that choose a model's settings, and a figure of it."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from capsule_viewer.base.errors import InputError
from capsule_viewer.dynamics.kernels import CENTRE_CHOICES, KERNELS
from capsule_viewer.dynamics.named import CENTRES
from capsule_viewer.io.output import checked_target
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, DYNAMICS, Settings


def add_settings(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in DYNAMICS.items())
    add("--dynamics", choices=DYNAMICS, help=f"{meanings} (default: {Settings.dynamics})")
    add("--ranks", nargs="+", metavar="K,L,M", help="spatial, parameter and time ranks")
    add("--ric", type=float, help="choose ranks by relative information content, such as 0.9999")
    add(
        "--tolerance",
        type=float,
        help=f"choose ranks by vertex error over ℓ (default: {DEFAULT_TOLERANCE:g})",
    )
    add(
        "--clusters", type=int, help=f"groups of runs, each with its own HOSVD (default: {Settings.clusters})"
    )
    add("--kernel", choices=KERNELS, help=f"(default: {Settings.kernel})")
    add("--centres", type=int, help="(default: {kernel} for kernel, {koopman} for koopman)".format(**CENTRES))
    add("--centre-choice", choices=CENTRE_CHOICES, help=f"(default: {Settings.centre_choice})")
    add("--sigma", type=float, help="the kernel's width, over the largest ‖a‖ (default: automatic)")
    add("--tikhonov", type=float, help="the Tikhonov weight, over the largest ‖a‖ (default: automatic)")


def chosen_settings(options: Namespace) -> dict[str, Any]:
    chosen = {field.name: getattr(options, field.name) for field in fields(Settings)}
    if options.ranks:
        text = " ".join(options.ranks)
        if not re.fullmatch(r"\d+([, ]+\d+){2}", text):
            raise InputError(f"--ranks is {text!r}. Give three whole numbers, such as 10,1,10.")
        chosen["ranks"] = tuple(map(int, re.findall(r"\d+", text)))
    return {name: value for name, value in chosen.items() if value is not None}


def add_figure(parser: ArgumentParser, shown: str) -> None:
    parser.add_argument("-o", "--output", metavar="figure.pdf", help=f"draw {shown}: PDF, SVG, PNG or CSV")


def chosen_figure(options: Namespace) -> Path | None:
    if not options.output:
        return None
    from capsule_viewer.views.figures import FIGURE_SUFFIXES

    return checked_target(options.output, *FIGURE_SUFFIXES)
