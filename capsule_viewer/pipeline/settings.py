"""Every choice in a fit, with the defaults that all front ends share."""

from dataclasses import dataclass, fields, replace
from typing import Any

from capsule_viewer.base.errors import InputError, positive_number, whole_number
from capsule_viewer.dynamics.named import DYNAMICS as DYNAMICS
from capsule_viewer.dynamics.named import Dynamics
from capsule_viewer.reduction.hosvd import Ranks, checked_ranks

DEFAULT_TOLERANCE = 5e-5
RANK_RULES = ("ranks", "ric", "tolerance")


@dataclass(frozen=True, kw_only=True)
class Settings(Dynamics):
    """At most one of `ranks`, `ric` and `tolerance` is given; docs/models.md explains each."""

    ranks: Ranks | None = None
    ric: float | None = None
    tolerance: float | None = None
    clusters: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(getattr(self, rule) is not None for rule in RANK_RULES) > 1:
            raise InputError("ranks, ric and tolerance each decide the ranks. Give only one of them.")
        if self.ranks is not None:
            vars(self)["ranks"] = checked_ranks(self.ranks)
        for name in ("ric", "tolerance"):
            if (value := getattr(self, name)) is not None:
                vars(self)[name] = positive_number(name, value)
        if self.ric is not None and self.ric > 1:
            raise InputError(f"ric is {self.ric:g}. Give a share up to 1, such as 0.9999.")
        vars(self)["clusters"] = whole_number("clusters", self.clusters, 1)

    @property
    def truncation(self) -> tuple[Ranks | None, float | None, float | None, int]:
        """The choices that shape the HOSVD. The others only matter while predicting."""
        return self.ranks, self.ric, self.tolerance, self.clusters

    def changed(self, **choices: Any) -> "Settings":
        """A new rule for the ranks replaces the old one."""
        names = [field.name for field in fields(self)]
        if unknown := sorted(choices.keys() - names):
            raise InputError(f"There is no setting {unknown[0]!r}. Choose from {', '.join(names)}.")
        cleared: dict[str, Any] = dict.fromkeys(RANK_RULES) if choices.keys() & RANK_RULES else {}
        return replace(self, **cleared | choices)
