"""The options that choose the membrane's law and its stress-free shape."""

from argparse import ArgumentParser, Namespace
from typing import Any

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.loading import load
from capsule_viewer.membrane.material import CONSTANTS, LAWS, Material


def add_material(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("membrane")
    group.add_argument("--law", type=str.lower, choices=LAWS, help=f"default: {Material.law}")
    group.add_argument("--C", type=float, help=f"of Skalak's law (default: {Material.C:g})")
    group.add_argument("--nu", type=float, help=f"Poisson's ratio in Hooke's law (default: {Material.nu:g})")
    add = group.add_mutually_exclusive_group().add_argument
    add("--reference", metavar="MESH", help="the stress-free shape (default: the first snapshot)")
    add("--inflation", type=float, metavar="RATIO", help="of a pre-inflated capsule, such as 1.03")


def chosen_material(options: Namespace) -> dict[str, Any]:
    """The arguments of `Material`."""
    chosen = {name: value for name in ("law", "C", "nu") if (value := getattr(options, name)) is not None}
    for constant, law in CONSTANTS.items():
        if constant in chosen and options.law != law:
            raise InputError(f"--{constant} belongs to another law. Add --law {law}.")
    return chosen | {"reference": load(options.reference) if options.reference else options.inflation}
