"""Parameters as a reader would write them."""

import re
from collections.abc import Mapping

from capsule_viewer.views.ticks import numeral


def symbol(name: str) -> str:
    """A folder's name cannot hold a slash, so a ratio such as a/ℓ comes as `a_over_l`."""
    return re.sub("_over_l$", "/ℓ", name).replace("_over_", "/")


def in_symbols(parameters: Mapping[str, float]) -> str:
    return ", ".join(f"{symbol(name)} = {numeral(value)}" for name, value in parameters.items())
