"""The options that say how to read a solver's files, and where the channel is."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.choices import Choices
from capsule_viewer.membrane.channel import AXES, SECTIONS, Channel


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.replace("x", ",").split(",")))


def assignment(text: str) -> list[str]:
    if "=" not in text:
        raise ArgumentTypeError(f"{text!r} is not like positions=coord")
    return text.split("=", 1)


def add_geometry(parser: ArgumentParser) -> None:
    """With the other options of reading, as every command that opens a study needs them all."""
    add = parser.add_argument_group("channel and length, in the units of the files").add_argument
    add("--channel", type=numbers, metavar="HALF_WIDTH", help="or a radius, or HALF_WIDTHxHALF_HEIGHT")
    add("--channel-section", choices=SECTIONS, help="(default: square)")
    add("--channel-axis", choices=AXES, help="(default: the way that the capsule travels)")
    add("--channel-centre", type=numbers, metavar="X,Y,Z", help="a point on its axis")
    add("--wall", metavar="FILE", help="the channel as a mesh, or `none`")
    add("--length", type=float, help="ℓ, which errors are divided by (default: half-width, else radius)")
    add = parser.add_argument_group("reading a solver's files").add_argument
    add("--files", metavar="PATTERN", help="read only these, such as 'rbc_*'")
    add("--leave-out", action="append", metavar="RUN", help="a run's name or a pattern; may be repeated")
    add("--skip-bad", action="store_const", const=True, help="check every run, and leave out the bad ones")
    add("--time-step", type=float, metavar="DT", help="the time from one number in the names to the next")
    add("--end-time", type=float, metavar="T", help="leave out later snapshots")
    add("--parameter-table", metavar="FILE", help="CSV or xlsx with a row for each run, or `none`")
    add("--cell", type=int, metavar="N", help="one of several cells, from 1")
    add("--displacement", metavar="ARRAY", help="add it to the points, or `none`")
    add("--box", type=numbers, metavar="LENGTH", help="of the periodic box, or X,Y,Z")
    add("--mesh", metavar="FILE", help="the triangles of snapshots that are bare arrays")
    add(
        "--array", action="append", type=assignment, metavar="ROLE=NAME", help="positions, triangles or times"
    )


def chosen_channel(options: Namespace) -> Channel | None:
    given = {name: getattr(options, f"channel_{name}") for name in ("section", "axis", "centre")}
    given = {name: value for name, value in given.items() if value}
    if options.channel is None and not given:
        return None
    if len(options.channel or ()) not in (1, 2):
        raise InputError(
            "--channel takes the channel's half-width, or its half-width and half-height, as in 2x1."
        )
    return Channel(*options.channel, **given)


def chosen_reading(options: Namespace) -> dict[str, Any]:
    """The keywords of `open_any`, less the channel and the length."""
    names = vars(Choices()).keys() - {"channel", "length", "parameters", "arrays"}
    given = {name: getattr(options, name) for name in names} | {"arrays": dict(options.array or ())}
    return {name: value for name, value in given.items() if value is not None}


def chosen_choices(options: Namespace) -> Choices:
    return Choices(channel=chosen_channel(options), length=options.length, **chosen_reading(options))
