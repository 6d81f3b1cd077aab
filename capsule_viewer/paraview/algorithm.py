"""What every reader and filter shares: properties, times, progress, remembered work and messages."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkOutputWindow
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import Cancelled, ExtrapolationWarning, InputError
from capsule_viewer.membrane.timing import nearest_frames
from capsule_viewer.paraview.choices import in_own_words

Result = TypeVar("Result")
REFUSALS = (InputError, ImportError, MemoryError)


class Algorithm(VTKPythonAlgorithmBase):
    """The first output is a surface that follows the time. The second stands still."""

    inputs = 0
    second_output = "vtkPolyData"

    def __init__(self) -> None:
        super().__init__(nInputPorts=self.inputs, nOutputPorts=2, inputType="vtkDataObject")
        self.values: dict[str, Any] = {}
        self._remembered: dict[str, tuple[object, Any]] = {}
        self._notes: list[str] = []
        self._said: list[str] = []
        self._refused: tuple[int, str] | None = None

    def times(self) -> Array:
        """For the time bar, and so without long work."""
        raise NotImplementedError

    def outputs(self, time: float) -> tuple[Any, Any]:
        raise NotImplementedError

    def set(self, name: str, value: Any) -> None:
        if name not in self.values or self.values[name] != value:
            self.values[name] = value
            self.Modified()

    def given(self, **names: str) -> dict[str, Any]:
        """The properties' values under the package's names. Zero and empty ones leave its defaults."""
        return {ours: value for ours, name in names.items() if (value := self.values.get(name))}

    def remembered(self, name: str, key: object, work: Callable[[], Result]) -> Result:
        """`work` is done once for each new `key`, and so is refused once."""
        if name not in self._remembered or self._remembered[name][0] != key:
            self._remembered.pop(name, None)
            try:
                self._remembered[name] = key, work()
            except REFUSALS as refusal:
                self._remembered[name] = key, refusal
            finally:
                self.SetProgressText(None)
        if isinstance(result := self._remembered[name][1], REFUSALS):
            raise result.with_traceback(None)
        return result

    def progress(self, stage: str, done: int, total: int) -> None:
        self.SetProgressText(stage)
        self.UpdateProgress(min(done / total, 0.99) if total else done / (done + 20))
        if self.GetAbortExecute():
            raise Cancelled

    def warn(self, *notes: str) -> None:
        """If this update succeeds, and unless the last one had the same note."""
        self._notes += notes

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A refusal becomes one message, however many frames and filters meet it."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ExtrapolationWarning)  # the notes say it
                yield
        except Cancelled:
            pass
        except REFUSALS as refusal:
            refused = self.GetMTime(), self._signed(_explained(refusal))
            if not hasattr(refusal, "reported") and refused != self._refused:
                vtkOutputWindow.GetInstance().DisplayErrorText(refused[1])
            vars(refusal)["reported"], self._refused = True, refused

    def _signed(self, message: str) -> str:
        return f"{type(self).__name__}: {in_own_words(message)}\n"

    def GetTimestepValues(self) -> list[float] | None:
        with self.reporting():
            return self.times().tolist() or None
        return None

    def Reload(self) -> None:
        self._remembered.clear()
        self.Modified()

    def FillOutputPortInformation(self, port: int, information: Any) -> int:
        information.Set(vtkDataObject.DATA_TYPE_NAME(), self.second_output if port else "vtkPolyData")
        return 1

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        for port in range(2):
            outputs.GetInformationObject(port).Remove(Pipeline.TIME_STEPS())
            outputs.GetInformationObject(port).Remove(Pipeline.TIME_RANGE())
        if times := self.GetTimestepValues():
            outputs.GetInformationObject(0).Set(Pipeline.TIME_STEPS(), times, len(times))
            outputs.GetInformationObject(0).Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        """A refusal leaves the outputs empty. Returning 0 would add an error of VTK's own."""
        ports = [outputs.GetInformationObject(port) for port in range(2)]
        asking = [ports[max(request.Get(Pipeline.FROM_OUTPUT_PORT()), 0)], ports[0]]
        wanted = (
            each.Get(Pipeline.UPDATE_TIME_STEP()) for each in asking if each.Has(Pipeline.UPDATE_TIME_STEP())
        )
        if asking[0].Get(Pipeline.UPDATE_PIECE_NUMBER()):  # of several processes, the first does it all
            return 1
        self._notes = []
        with self.reporting():
            time, times = next(wanted, -np.inf), self.times()
            time = float(times[frame_at(times, time)]) if times.size else time
            for port, result in zip(ports, self.outputs(time), strict=True):
                vtkDataObject.GetData(port).ShallowCopy(result)
            if times.size:
                vtkDataObject.GetData(ports[0]).GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)
            if fresh := [note for note in dict.fromkeys(self._notes) if note not in self._said]:
                vtkOutputWindow.GetInstance().DisplayWarningText(self._signed("\n".join(fresh)))
            self._said, self._refused = self._notes, None
        return 1


def frame_at(times: Array, time: float) -> int:
    return int(nearest_frames(times, np.array([time]))[0])


def _explained(refusal: BaseException) -> str:
    if isinstance(refusal, ImportError):
        return (
            f"This needs {str(refusal.name).partition('.')[0]}, which this ParaView's Python lacks. "
            "Use a build that has it, such as the .zip for Windows, or the capsule-viewer command."
        )
    if isinstance(refusal, MemoryError):
        return "Out of memory. Close other programs, or use fewer snapshots."
    return str(refusal)
