"""Every choice in a fit, with the defaults that all front ends share."""

from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

from capsule_viewer.base.errors import InputError, finite_number, positive_number
from capsule_viewer.reduction.hosvd import Ranks, checked_ranks

DYNAMICS = {
    "auto": "HOSVD, then forecast",
    "tensor": "truncated HOSVD",
    "affine": "ROM-A",
    "kernel": "ROM-B",
}
DEFAULT_TOLERANCE = 5e-5


@dataclass(frozen=True)
class Settings:
    """At most one of `ranks`, `ric` and `tolerance` is given; docs/models.md explains each."""

    dynamics: str = "auto"
    ranks: Ranks | None = None
    ric: float | None = None
    tolerance: float | None = None
    centres: int = 5
    sigma: float | None = None
    tikhonov: float | None = None

    def __post_init__(self) -> None:
        if self.dynamics not in list(DYNAMICS):
            raise InputError(f"dynamics is {self.dynamics!r}. Choose one of {', '.join(DYNAMICS)}.")
        if sum(choice is not None for choice in self.truncation) > 1:
            raise InputError("ranks, ric and tolerance each decide the ranks. Give only one of them.")
        if self.ranks is not None:
            vars(self)["ranks"] = checked_ranks(self.ranks)
        for name in ("ric", "tolerance", "sigma"):
            if (value := getattr(self, name)) is not None:
                vars(self)[name] = positive_number(name, value)
        if self.ric is not None and self.ric > 1:
            raise InputError(f"ric is {self.ric:g}. Give a share up to 1, such as 0.9999.")
        if self.tikhonov is not None:
            vars(self)["tikhonov"] = finite_number("tikhonov", self.tikhonov)
            if self.tikhonov < 0:
                raise InputError(f"tikhonov is {self.tikhonov:g}. Give zero or more.")
        if not isinstance(self.centres, Integral) or self.centres < 1:
            raise InputError(f"centres is {self.centres!r}. Give a whole number above zero.")
        vars(self)["centres"] = int(self.centres)

    @property
    def truncation(self) -> tuple[Ranks | None, float | None, float | None]:
        """The choices that need another decomposition when they change."""
        return self.ranks, self.ric, self.tolerance

    def changed(self, **choices: Any) -> "Settings":
        names = [field.name for field in fields(self)]
        if unknown := sorted(choices.keys() - names):
            raise InputError(f"There is no setting {unknown[0]!r}. Choose from {', '.join(names)}.")
        return replace(self, **choices)
