"""Algorithms whose surface is a run, which filters then take whole and not frame by frame."""

import weakref
from typing import Any

from vtkmodules.vtkCommonCore import vtkDataArraySelection

from capsule_viewer.membrane.fields import FIELDS
from capsule_viewer.membrane.material import Material
from capsule_viewer.paraview.algorithm import Algorithm
from capsule_viewer.paraview.recording import Recording


class RunAlgorithm(Algorithm):
    def recording(self) -> Recording:
        """The same object, for as long as the run stays the same."""
        raise NotImplementedError


class FieldAlgorithm(RunAlgorithm):
    """Adds the membrane's fields that the user has ticked."""

    def __init__(self) -> None:
        super().__init__()
        self._fields = vtkDataArraySelection()
        for name in FIELDS:
            self._fields.AddArray(name)
        owner = weakref.ref(self)  # a cycle through VTK would keep a deleted filter's runs in memory
        self._fields.AddObserver("ModifiedEvent", lambda *_: (alive := owner()) and alive.Modified())

    def GetFields(self) -> Any:
        return self._fields

    def material(self) -> Material:
        names = {"law": "Law", "reference": "Inflation", "C": "SkalakC", "nu": "PoissonRatio"}
        chosen = {ours: self.values[name] for ours, name in names.items() if name in self.values}
        return self.remembered("material", chosen, lambda: Material(**chosen))

    def surface_with_fields(self, recording: Recording, time: float) -> Any:
        surface = recording.surface(time)
        recording.add_fields(surface, time, self._ticked(), self.material())
        return surface

    def _ticked(self) -> list[str]:
        """ParaView never unticks a name that it does not list, so refusing one would be for good."""
        listed = map(self._fields.GetArrayName, range(self._fields.GetNumberOfArrays()))
        for name in filter(self._fields.ArrayIsEnabled, listed):
            if name not in FIELDS:
                self.warn(f"There is no field {name!r}. Choose among {', '.join(FIELDS)}.")
        return list(filter(self._fields.ArrayIsEnabled, FIELDS))
