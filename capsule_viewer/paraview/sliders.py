"""Keeping a proxy's sliders equal to its list `Parameters`, which ParaView's XML cannot express.

This runs in the client. So the panel shows what a script has set, and a script reads what the panel has.
"""

from functools import partial
from typing import Any

import numpy as np

from capsule_viewer.paraview.predicting import UNSET
from capsule_viewer.paraview.properties import SLIDERS

LINKED = "capsule_viewer_linked"


def link_new_proxies() -> None:
    from paraview.modules.vtkRemotingServerManager import vtkSMProxyIterator, vtkSMProxyManager

    if vtkSMProxyManager.IsInitialized():  # in a client, and not in pvserver
        vtkSMProxyManager.GetProxyManager().AddObserver("RegisterEvent", partial(_look, vtkSMProxyIterator))


def _look(iterator: Any, manager: Any, *_: Any) -> None:
    """An observer must not hold what it observes: Python would collect both, while VTK still calls it."""
    if session := manager.GetActiveSessionProxyManager():
        walk = iterator()
        walk.SetSessionProxyManager(session)
        walk.SetModeToOneGroup()
        walk.Begin("sources")
        while not walk.IsAtEnd():
            _link(walk.GetProxy())
            walk.Next()


def _link(proxy: Any) -> None:
    listed = proxy.GetXMLName().startswith("Capsule") and proxy.GetProperty("Parameters")
    if not listed or hasattr(proxy, LINKED):
        return
    setattr(proxy, LINKED, True)
    if not listed.GetNumberOfElements():
        found = (proxy.GetProperty(f"Parameter{n + 1}Info") for n in range(SLIDERS))
        first = [value for each in found for value in _values(each) if value != UNSET]
        _set(listed, first * (len(first) < SLIDERS))  # a model may have more parameters than sliders
        for index, value in enumerate(first):
            _set(_slider(proxy, index), [value])
    _list_changed(listed)
    listed.AddObserver("ModifiedEvent", _list_changed)
    for index in range(SLIDERS):
        _slider(proxy, index).AddObserver("ModifiedEvent", partial(_slider_moved, index))
    proxy.UpdateVTKObjects()


def _list_changed(listed: Any, *_: Any) -> None:
    for index, value in enumerate(_values(listed)[:SLIDERS]):
        _set(_slider(listed.GetParent(), index), [value])


def _slider_moved(index: int, slider: Any, *_: Any) -> None:
    values = _values(listed := slider.GetParent().GetProperty("Parameters"))
    if index < len(values):
        _set(listed, [*values[:index], slider.GetElement(0), *values[index + 1 :]])


def _slider(proxy: Any, index: int) -> Any:
    return proxy.GetProperty(f"Parameter{index + 1}")


def _values(vector: Any) -> list[float]:
    return [vector.GetElement(index) for index in range(vector.GetNumberOfElements())]


def _set(vector: Any, values: list[float]) -> None:
    if not np.array_equal(_values(vector), values, equal_nan=True):
        vector.SetElements(values, len(values))
