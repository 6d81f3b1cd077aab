"""What the product raises and warns of."""

import math
from collections.abc import Iterable
from numbers import Integral, Real


class InputError(ValueError):
    """Input that cannot be used. The message names the file or argument, the cause and the way out."""


class ExtrapolationWarning(UserWarning):
    """A prediction lies outside the hull of the sampled parameters."""


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""


def one_of(name: str, value: object, choices: Iterable[str]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} is {value!r}. Choose one of {', '.join(choices)}.")


def whole_number(name: str, value: object, least: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number from {least}.")
    return int(value)


def finite_number(name: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} is {value!r}. Give a finite number.")
    return float(value)


def positive_number(name: str, value: object) -> float:
    number = finite_number(name, value)
    if number <= 0:
        raise InputError(f"{name} is {number:g}. Give a number above zero.")
    return number
