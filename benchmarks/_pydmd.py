"""PyDMD's ParametricDMD, at the best settings that we found for the sample. Needs pydmd and ezyrb."""

import warnings
from collections.abc import Mapping

import numpy as np
from ezyrb import POD, RBF
from pydmd import DMD, ParametricDMD

import capsule_viewer as cv

warnings.filterwarnings("ignore", "Input data condition number")


class Peer:
    """Arranging the runs as one array is not timed."""

    def __init__(self, study: cv.Study) -> None:
        self.study, self.first = study, study[0]
        self.data = np.array([run.positions.reshape(len(run.times), -1).T for run in study], order="C")

    def fit(self, tuned: bool = True) -> "Peer":
        pod = POD("randomized_svd", rank=40, **({"omega_rank": 50, "subspace_iteration": 0} if tuned else {}))
        self.model = ParametricDMD(DMD(svd_rank=14), pod, RBF(kernel="quintic", degree=2), light=True)
        self.model.fit(self.data, self._scaled(self.study.samples))
        return self

    def snapshots(self, parameters: Mapping[str, float]) -> np.ndarray:
        self.model.parameters = self._scaled(np.array([list(parameters.values())]))
        return self.model.reconstructed_data[0]

    def predict(self, parameters: Mapping[str, float], times: np.ndarray | None = None) -> cv.Run:
        """`times` go on at the study's step."""
        times = self.first.times if times is None else times
        self.model.dmd_time["tend"] = len(times) - 1
        return cv.Run(
            self.snapshots(parameters).real.T.reshape(len(times), -1, 3), self.first.triangles, times
        )

    def _scaled(self, points: np.ndarray) -> np.ndarray:
        return (points - self.study.samples.min(axis=0)) / np.ptp(self.study.samples, axis=0)
