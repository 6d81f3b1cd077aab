"""The options that choose a model's settings."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from capsule_viewer.base.errors import InputError
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, DYNAMICS, Settings


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    meanings = "; ".join(f"{name}: {meaning}" for name, meaning in DYNAMICS.items())
    group.add_argument("--dynamics", choices=DYNAMICS, help=f"{meanings} (default: {Settings.dynamics})")
    group.add_argument("--ranks", nargs="+", metavar="K,L,M", help="spatial, parameter and time ranks")
    group.add_argument(
        "--ric", type=float, help="choose ranks by relative information content, such as 0.9999"
    )
    group.add_argument(
        "--tolerance",
        type=float,
        help=f"choose ranks by vertex error over ℓ (default: {DEFAULT_TOLERANCE:g})",
    )
    group.add_argument("--centres", type=int, help=f"kernel centres of ROM-B (default: {Settings.centres})")
    group.add_argument("--sigma", type=float, help="kernel width of ROM-B (default: the largest ‖a‖)")
    group.add_argument("--tikhonov", type=float, help="weight of the Tikhonov term (default: automatic)")


def chosen_settings(options: Namespace) -> dict[str, Any]:
    chosen = {field.name: getattr(options, field.name) for field in fields(Settings)}
    if options.ranks:
        text = " ".join(options.ranks)
        if not re.fullmatch(r"\d+([, ]+\d+){2}", text):
            raise InputError(f"--ranks is {text!r}. Give three whole numbers, such as 10,1,10.")
        chosen["ranks"] = tuple(map(int, re.findall(r"\d+", text)))
    return {name: value for name, value in chosen.items() if value is not None}
