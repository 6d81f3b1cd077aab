"""Reading a run beside pyvista's PVD reader, and writing one: python benchmarks/reading.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

import _pyvista
import numpy as np
from _kit import Cost, command, cost, row
from _studies import sample_model, sized_study
from layouts import surface, write_index
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

import capsule_viewer as cv
from capsule_viewer.io.formats import vtk_xml

ENCODINGS = {"zlib, base64": ("Binary", "ZLib"), "raw": ("Appended", "None"), "ascii": ("Ascii", "None")}
CASES = [  # levels of the sphere's subdivision, snapshots, encoding
    (4, 251, "raw"),
    (4, 251, "ascii"),
    (3, 20, "zlib, base64"),
    (3, 5000, "zlib, base64"),
    (6, 20, "zlib, base64"),
]


def written(run: cv.Run, folder: Path, encoding: str = "zlib, base64") -> Path:
    """As VTK writes a series. Returns its index."""
    writer, (mode, compressor) = vtkXMLPolyDataWriter(), ENCODINGS[encoding]
    getattr(writer, f"SetDataModeTo{mode}")()
    getattr(writer, f"SetCompressorTypeTo{compressor}")()
    writer.EncodeAppendedDataOff()
    for frame, points in enumerate(run.positions):
        writer.SetInputData(surface(points, run.triangles))
        writer.SetFileName(folder / f"capsule_{frame}.vtp")
        writer.Write()
    write_index(index := folder / "run.pvd", [(t, f"capsule_{n}.vtp") for n, t in enumerate(run.times)])
    return index


def reading_costs(run: cv.Run, encoding: str = "zlib, base64") -> tuple[Cost, Cost]:
    """Ours and pyvista's."""

    def read() -> np.ndarray:
        vtk_xml._recent.clear()  # nothing is kept from the call before
        return cv.load(index)[0].positions

    with TemporaryDirectory() as folder:
        index = written(run, Path(folder), encoding)
        ours, theirs = cost(read, 5), cost(lambda: _pyvista.positions(index), 5)
    last_digit = 1e-15 if encoding == "ascii" else 0  # the two parsers may round it differently
    np.testing.assert_allclose(ours.result, theirs.result, rtol=last_digit)
    return ours, theirs


if __name__ == "__main__":
    for level, snapshots, encoding in CASES:
        ours, theirs = reading_costs(run := sized_study(1, snapshots, level)[0], encoding)
        size = f"{run.positions.shape[1]:,} × {snapshots:,}, {encoding}"
        row(size, ours.duration, theirs.duration, f"{theirs.seconds / ours.seconds:.1f}")
    with TemporaryDirectory() as folder:
        sample_model().save(model := Path(folder, "model.h5"))
        at = "--at", "Ca=0.07", "--at", "a_over_l=0.82"
        for *options, name in (
            ("--until=0", "first.pvd"),
            ("all.pvd",),
            ("all.vtkhdf",),
            ("--fields", "fields.pvd"),
        ):
            row(f"`predict` {name}", command("predict", model, *at, *options, "-o", Path(folder, name)))
