"""One VTKHDF file of PolyData with time steps. Each mesh's triangles are stored once."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.work import Progress
from capsule_viewer.io.hdf5_draft import Draft, drafting
from capsule_viewer.io.writers.stretch import SIGNATURE, Stretch

TOPOLOGIES = ("Vertices", "Lines", "Polygons", "Strips")


def write_vtkhdf(
    path: Path, stretches: Sequence[Stretch], labels: Mapping[str, float], progress: Progress
) -> None:
    if path.exists() and path.stat().st_size and not _is_ours(path):
        raise InputError(
            f"{path} exists and was not written by Capsule Viewer, so it is kept. Choose another name."
        )
    runs = [each.run for each in stretches]
    mesh = np.repeat(np.arange(len(runs)), [len(run.times) for run in runs])  # of each step
    points, cells = np.array([[run.positions.shape[1], len(run.triangles)] for run in runs]).T
    with drafting(path, track_order=True) as file:
        file.attrs.update({"origin": SIGNATURE, **labels})
        root = file.create_group("VTKHDF")
        root.attrs.update(Version=(2, 0), Type=np.bytes_("PolyData"))
        root["NumberOfPoints"] = points
        for name in TOPOLOGIES:
            counts = cells * (name == "Polygons")
            root[f"{name}/NumberOfCells"], root[f"{name}/NumberOfConnectivityIds"] = counts, 3 * counts
            root[f"{name}/Offsets"] = np.concatenate([3 * np.arange(count + 1) for count in counts])
            root[f"{name}/Connectivity"] = np.concatenate(
                [run.triangles[:n].ravel() for run, n in zip(runs, counts, strict=True)]
            )
        steps = root.create_group("Steps")
        steps.attrs["NSteps"] = len(mesh)
        steps["Values"] = np.concatenate([run.times for run in runs])
        steps["PartOffsets"], steps["NumberOfParts"], steps["PointOffsets"] = (
            mesh,
            np.ones_like(mesh),
            _starts(points[mesh]),
        )
        steps["CellOffsets"] = first_cells = np.outer(
            _starts(cells)[mesh], [name == "Polygons" for name in TOPOLOGIES]
        )
        steps["ConnectivityIdOffsets"] = 3 * first_cells
        _write_arrays(file, stretches, {"PointData": points[mesh], "CellData": cells[mesh]}, progress)


def _write_arrays(
    file: Draft, stretches: Sequence[Stretch], sizes: dict[str, NDArray[Any]], progress: Progress
) -> None:
    """`sizes` are each step's counts of points and cells. Rows that a mesh lacks are NaN, or 0."""
    root, step, places = file["VTKHDF"], 0, {("PointData", ""): "Points"}
    for batch in (batch for stretch in stretches for batch in stretch.batches()):
        progress("Writing snapshots", step, len(sizes["PointData"]))
        holders = {"PointData": {"": batch.points} | batch.point_data, "CellData": batch.cell_data}
        for kind, name, values in ((k, *each) for k, own in holders.items() for each in own.items()):
            if (kind, name) not in places:
                allowed = re.sub("[/.]", "_", name)
                while f"{kind}/{allowed}" in root:
                    allowed += "_"
                places[kind, name] = f"{kind}/{allowed}"
                root[f"Steps/{kind}Offsets/{allowed}"] = _starts(sizes[kind])
            if (place := places[kind, name]) not in root:
                blank = np.nan if values.dtype.kind == "f" and len(stretches) > 1 else None
                root.create_dataset(
                    place, (sizes[kind].sum(), *values.shape[2:]), values.dtype, fillvalue=blank
                )
            start, rows = sizes[kind][:step].sum(), values.reshape(-1, *values.shape[2:])
            root[place][start : start + len(rows)] = rows
        file.check()
        step += len(batch.times)


def _starts(sizes: NDArray[Any]) -> NDArray[Any]:
    return sizes.cumsum() - sizes


def _is_ours(path: Path) -> bool:
    with suppress(OSError), h5py.File(path) as file:
        return str(file.attrs.get("origin")) == SIGNATURE
    return False
