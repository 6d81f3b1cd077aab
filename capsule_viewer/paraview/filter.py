"""A filter that works on whole runs, and reads each input once."""

from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.membrane.study import Study
from capsule_viewer.paraview.recording import Recording
from capsule_viewer.paraview.run_algorithm import RunAlgorithm

INPUTS = ("Input", "Reference")


class Filter(RunAlgorithm):
    inputs = 1
    second_output = "vtkTable"

    def times(self) -> Array:
        return self.input_times()

    def recording(self) -> Recording:
        return self.input_recording()

    def input_times(self, port: int = 0) -> Array:
        self._link(port)
        return np.array(self.GetInputInformation(port, 0).Get(Pipeline.TIME_STEPS()) or ())

    def _link(self, port: int) -> Any:
        if not self.GetNumberOfInputConnections(port):
            raise InputError(f"{INPUTS[port]} is not set. Give it a surface from a reader or a filter.")
        return self.GetInputConnection(port, 0)

    def moving_recording(self) -> Recording:
        def checked() -> Recording:
            if len(recording.run.times) < 2:
                raise InputError(
                    "The input has one snapshot, and this needs a surface that moves. "
                    "Open the whole series, such as its .pvd file or its folder."
                )
            return recording

        recording = self.input_recording()
        return self.remembered("moving", recording, checked)

    def producer(self, port: int = 0) -> tuple[Any, int]:
        """The algorithm above and its output's number, past the converter that ParaView puts between."""
        link = self._link(port)
        while link.GetProducer().IsA("vtkPVPostFilter"):
            link = link.GetProducer().GetInputConnection(0, 0)
        return link.GetProducer(), link.GetIndex()

    def own_producer(self, port: int = 0) -> RunAlgorithm | None:
        """The reader or filter above, if it is one of ours and the input is its surface."""
        producer, output = self.producer(port)
        return producer if isinstance(producer, RunAlgorithm) and not output else None

    def input_recording(self, port: int = 0) -> Recording:
        def gather() -> Recording:
            from capsule_viewer.paraview.upstream import gathered

            return gathered(producer, output, self.input_times(port), self.progress)

        if ours := self.own_producer(port):
            return ours.recording()
        producer, output = self.producer(port)
        changed = producer.GetExecutive().GetPipelineMTime()
        recording = self.remembered(f"input {port}", (producer.__this__, output, changed), gather)
        self.warn(*recording.run.notes)
        return recording

    def placed(self, study: Study) -> Study:
        """With the length ℓ that the user has given, if any."""
        return study.with_geometry(None, self.values.get("Length") or None)

    def FillInputPortInformation(self, port: int, information: Any) -> int:
        """Optional to VTK, which would report a missing input at every request."""
        information.Set(self.INPUT_IS_OPTIONAL(), 1)
        return int(super().FillInputPortInformation(port, information))

    def RequestUpdateExtent(self, request: Any, inputs: Any, outputs: Any) -> int:
        """Ask each input for the time that it holds, so that it does not run again for each frame."""
        for port in filter(self.GetNumberOfInputConnections, range(self.inputs)):
            information = inputs[port].GetInformationObject(0)
            held = vtkDataObject.GetData(information).GetInformation()
            if held.Has(vtkDataObject.DATA_TIME_STEP()):
                information.Set(Pipeline.UPDATE_TIME_STEP(), held.Get(vtkDataObject.DATA_TIME_STEP()))
        return 1
