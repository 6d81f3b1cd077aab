"""A run's parameters, by name."""

import math
from collections.abc import Mapping
from typing import Any, NoReturn

from capsule_viewer.base.errors import InputError, finite_number

SAME_VALUE = 1e-9  # relative difference below which two parameter values are one


class Parameters(dict[str, float]):
    """A dictionary of finite numbers that cannot be changed."""

    def __init__(self, values: Mapping[str, float] | None = None) -> None:
        if not isinstance(values, Mapping | None):
            raise InputError(f'parameters is {values!r}. Give names and values, such as {{"Ca": 0.1}}.')
        super().__init__({str(k): finite_number(f"Parameter {k}", v) for k, v in (values or {}).items()})

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("Parameters cannot be changed. Make a copy: {**parameters, name: value}.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Parameters, (dict(self),)

    def includes(self, values: Mapping[str, float]) -> bool:
        return all(k in self and math.isclose(self[k], v, rel_tol=SAME_VALUE) for k, v in values.items())

    @property
    def label(self) -> str:
        return ", ".join(f"{name} = {value:g}" for name, value in self.items())
