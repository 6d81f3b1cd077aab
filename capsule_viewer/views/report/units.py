"""The names of a study's units, which its files do not give."""

from collections.abc import Mapping, Sequence
from math import isclose
from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from capsule_viewer.base.errors import InputError
from capsule_viewer.io.sample import is_sample
from capsule_viewer.membrane.measures import MEASURES
from capsule_viewer.membrane.study import Study
from capsule_viewer.views.figures import TIME, Draw, literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Units(NamedTuple):
    length: str
    time: str

    @classmethod
    def of(cls, study: Study, given: Sequence[str] | None) -> "Units":
        if given is None:
            length = "ℓ" if isclose(study.length, 1, rel_tol=1e-5) else "L"
            return DIMENSIONLESS if length == "ℓ" and is_sample(study) else cls(length, "T")
        if isinstance(given, str) or len(given) != len(cls._fields):
            raise InputError(f'units is {given!r}. Name those of length and time, such as ("µm", "s").')
        return cls(*map(str, given))

    def title(self, name: str) -> str:
        """Of a measure. A report does not know V, so velocities are in the run's units."""
        per_time = f"/({self.time})" if "/" in self.time else f"/{self.time}"
        speed = "V" if self == DIMENSIONLESS else self.length + per_time
        named = {"V": speed, "time": self.time, "radians/time": "radians" + per_time}
        measure = MEASURES[name]
        return measure._replace(
            unit=named.get(measure.unit, measure.unit.replace("length", self.length))
        ).title

    def labelled(self, draw: Draw, figure: "Figure") -> Mapping[str, ArrayLike]:
        """Draw, and add the unit to each axis of time."""
        columns = draw(figure)
        for axes in (axes for axes in figure.axes if axes.get_gid() == TIME):
            axes.set_xlabel(f"{axes.get_xlabel()} ({literal(self.time)})")
        return columns


DIMENSIONLESS = Units("ℓ", "ℓ/V")
