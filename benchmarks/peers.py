"""Time and peak memory beside each peer, on the sample: python benchmarks/peers.py

Needs the dev extra, ezyrb and tensorly, and the reference runs in ../shared.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import _pyvista
import numpy as np
import tensorly
from _kit import Cost, cost, reference_runs, row
from _pydmd import Peer
from reading import reading_costs
from scipy.spatial import KDTree
from tensorly.decomposition import tucker

import capsule_viewer as cv

SOLVER_SECONDS = 40
RANKS = (40, 30, 25)


def compared(job: str, ours: Cost, name: str, peer: Cost, remark: str = "") -> None:
    row(job, ours, f"{name}: {peer}", f"{peer.seconds / ours.seconds:.1f}", remark)


def fitting(study: cv.Study, truth: cv.Run) -> None:
    peer, at = Peer(study), truth.parameters
    ours, theirs = cost(lambda: cv.fit(study).predict(at), 9), cost(lambda: peer.fit().snapshots(at), 9)
    errors = (cv.shape_error(truth, rom).max() for rom in (ours.result, peer.predict(at)))
    compared("Fit and first prediction", ours, "PyDMD", theirs, "ε {:.3%} against {:.3%}".format(*errors))
    usual = cost(lambda: peer.fit(tuned=False).snapshots(at))
    compared("The same", ours, "PyDMD, with its POD's default sketch", usual)
    row("Limit: one pass over the runs", cost(lambda: [run.positions.max() for run in study]), "", "", "")

    model, points = cv.fit(study), ({**at, "Ca": Ca} for Ca in np.linspace(0.05, 0.09, 99))
    ours, theirs = (
        cost(lambda: model.predict(next(points)), 30),
        cost(lambda: peer.snapshots(next(points)), 5),
    )
    compared(
        "All 251 frames at a new parameter",
        ours,
        "PyDMD",
        theirs,
        f"{SOLVER_SECONDS / ours.seconds:,.0f} times the solver",
    )
    coordinates, modes = np.ones((251, model.ranks[0])), np.ones((model.ranks[0], 3 * model.vertices))
    row("Limit: one matrix product", cost(lambda: coordinates @ modes, 30), "", "", "")


def decomposing(study: cv.Study) -> None:
    tensor = np.stack([(run.positions - run.positions[0]).reshape(len(run.times), -1).T for run in study], 1)
    tensor = np.ascontiguousarray(tensor)
    ours = cost(lambda: cv.hosvd(tensor, RANKS), 5)
    theirs = cost(lambda: tucker(tensor, RANKS, init="random", n_iter_max=2, random_state=0), 2)
    errors = (
        np.linalg.norm(tensorly.tucker_to_tensor(each) - tensor) / np.linalg.norm(tensor)
        for each in ((ours.result.core, list(ours.result.factors)), theirs.result)
    )
    compared(
        f"HOSVD at ranks {RANKS}", ours, "TensorLy", theirs, "error {:.3g} against {:.3g}".format(*errors)
    )


def by_trees(fom: cv.Run, rom: cv.Run) -> list[float]:
    return [
        max(KDTree(b).query(a, workers=-1)[0].mean(), KDTree(a).query(b, workers=-1)[0].mean())
        for a, b in zip(fom.positions, rom.positions, strict=True)
    ]


def measuring(job: str, fom: cv.Run, rom: cv.Run) -> None:
    ours, theirs = cost(lambda: cv.shape_error(fom, rom)), cost(lambda: by_trees(fom, rom), 2)
    compared(job, ours, "SciPy's KDTree", theirs, f"differ by {abs(ours.result - theirs.result).max():.0e}")


def filming(study: cv.Study, model: cv.Model, fom: cv.Run) -> None:
    """Neither's memory includes the encoder's."""
    at, film = fom.parameters, {"size": _pyvista.SIZE, "frames": _pyvista.FRAMES, "plot": False}
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        ours = cost(lambda: cv.render(study, path, at, model=model, **film), 2)
        for name, smooth in ("pyvista loop", True), ("the loop, with jagged edges", False):
            theirs = cost(lambda smooth=smooth: _pyvista.film(fom, model.predict(at), path, smooth), 1)
            compared(f"A 1080p film of {_pyvista.FRAMES} frames", ours, name, theirs)


if __name__ == "__main__":
    study, truth = cv.Study(list(cv.sample_study()), cv.Channel(1)), reference_runs("check")[0]
    row("Job", "Capsule Viewer", "Peer", "Times as fast", "")
    row(*["---"] * 5)
    fitting(study, truth)
    decomposing(study)
    model, fom = cv.fit(study), study[study.nearest({"Ca": 0.1, "a_over_l": 0.9})]
    measuring("ε(t) of a fitted run against its ROM", fom, model.predict(fom.parameters))
    measuring("ε(t) of an unsampled run against its ROM", truth, model.predict(truth.parameters))
    measuring("ε(t) of neighbouring runs", study[20], study[21])
    measuring("ε(t) of unlike runs", fom, study[0])
    ours, theirs = reading_costs(fom)
    compared("Reading one run of .vtp", ours, "pyvista", theirs)
    filming(study, model, fom)
