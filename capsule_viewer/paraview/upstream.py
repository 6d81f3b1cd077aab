"""The whole run behind a filter's input, whichever reader or filter makes it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.io import labels
from capsule_viewer.io.formats.shot import Hints, Shot, single
from capsule_viewer.io.formats.vtk_readers import raw_mesh
from capsule_viewer.io.run_reader import Frame, RunReader
from capsule_viewer.membrane.cleaning.raw import RawMesh
from capsule_viewer.membrane.run import check_run_size
from capsule_viewer.membrane.study import Study
from capsule_viewer.paraview.recording import Recording


@dataclass(frozen=True, eq=False)
class HeldReader(RunReader):
    """Cleans and checks meshes in memory as it would files. A frame's path is its mesh's number."""

    held: tuple[RawMesh, ...] = ()

    def opener(self) -> Callable[[Path], list[Shot]]:
        return lambda path: single(self.held[int(path.name)])


def gathered(producer: Any, port: int, times: Array, progress: Progress) -> Recording:
    """Run the pipeline above at each of the `times`, or once if there are none."""
    meshes = _meshes(producer, port, times, progress)
    stated = meshes[0].labels
    reader = HeldReader(
        [
            Frame(time, ((Path(str(number)), 0),), f"The input at t = {time:g}")
            for number, time in enumerate(times.tolist() or [0.0])
        ],
        Hints(),
        parameters=labels.parameters_in(stated),
        forecast_after=labels.forecast_in(stated),
        held=tuple(meshes),
    )
    run = reader()
    if producer.GetNumberOfInputPorts():  # a filter may have scaled or turned the mesh, but not its labels
        return Recording(run, Study([run]))
    return Recording(
        run, Study([run], labels.channel_in(stated), stated.get(labels.LENGTH), (), labels.LENGTH_ORIGIN)
    )


def _meshes(producer: Any, port: int, times: Array, progress: Progress) -> list[RawMesh]:
    request, key = producer.GetOutputInformation(port), Pipeline.UPDATE_TIME_STEP()
    shown, meshes = request.Get(key), list[RawMesh]()
    try:
        for time in times.tolist() or [shown]:
            progress("Reading the input", len(meshes), len(times))
            request.Set(key, time)
            producer.Update(port)
            mesh = raw_mesh(producer.GetOutputDataObject(port))
            if not np.size(mesh.points):
                raise InputError(
                    f"The input holds no surface at t = {time:g}. Give a mesh of triangles, quads or solids."
                )
            check_run_size("The input", len(times), len(mesh.points))
            same = meshes and mesh.has_elements_of(meshes[-1])
            blocks = meshes[-1].blocks if same else mesh.blocks
            meshes.append(replace(mesh, points=np.asarray(mesh.points, float), blocks=blocks))
    finally:
        request.Set(key, shown)
        producer.Update(port)
    return meshes
