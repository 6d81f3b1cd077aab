"""A run that a model made."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from capsule_viewer.base.arrays import Array, locked
from capsule_viewer.membrane.run import Run


class Prediction(Run):
    def __init__(self, estimate_error: Callable[[bool], Array], *run: Any, **more: Any) -> None:
        super().__init__(*run, **more)
        vars(self)["_estimate_error"] = estimate_error

    @cached_property
    def error_estimate(self) -> Array:
        """What ε(t) stays below nine times in ten, (T,), as a fraction of ℓ."""
        return locked(vars(self)["_estimate_error"](False))

    @cached_property
    def aligned_error_estimate(self) -> Array:
        """The same, with the centroids put together."""
        return locked(vars(self)["_estimate_error"](True))
