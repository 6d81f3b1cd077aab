"""Parameters spelled in the names of folders and files."""

import re
from collections.abc import Sequence

from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.parameters import Parameters

PAIR = re.compile(r"([^\W\d_][^\W\d]*?)[ _]*(= *)?(-?(?:\d+(?:[.,p]\d+)?|\.\d+)(?:[eE][-+]?\d+)?)")
COUNTERS = {"run", "case", "job", "sim", "simulation"}


def parameters_in(names: Sequence[str]) -> list[Parameters]:
    """The parameters in each of a study's names, such as Ca0.1_a_over_l0.9, Ca=0.1 or Ca_0p1."""
    found = [[pair for pair in PAIR.findall(name) if pair[0].lower() not in COUNTERS] for name in names]
    # Ca-0.1 has a hyphen if every run has one there, and a minus sign if only some do.
    signed = {key for pairs in found for key, equals, text in pairs if equals or not text.startswith("-")}
    studies = []
    for name, pairs in zip(names, found, strict=True):
        values: dict[str, float] = {}
        for key, _, text in pairs:
            value = float(re.sub("[,p]", ".", text if key in signed else text[1:]))
            if values.setdefault(key, value) != value:
                raise InputError(f"The name {name} gives two values of {key}. Rename it to give one.")
        studies.append(Parameters(values))
    return studies
