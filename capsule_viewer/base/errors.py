"""What the product raises and warns of."""

import math
from numbers import Real


class InputError(ValueError):
    """Input that cannot be used. The message names the file or argument, the cause and the way out."""


class ExtrapolationWarning(UserWarning):
    """A prediction lies outside the hull of the sampled parameters."""


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""


def finite_number(name: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} is {value!r}. Give a finite number.")
    return float(value)


def positive_number(name: str, value: object) -> float:
    number = finite_number(name, value)
    if number <= 0:
        raise InputError(f"{name} is {number:g}. Give a number above zero.")
    return number
