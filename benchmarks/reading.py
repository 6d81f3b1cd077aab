"""Reading one run beside pyvista's PVD reader, and writing one: python benchmarks/reading.py

With --cpu, times are the processor's, which suits a busy machine. Each is the least of three.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyvista as pv
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

import capsule_viewer as cv
from capsule_viewer.io.formats import vtk_xml

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
import layouts
import synthetic

ENCODINGS = {"zlib, base64": ("Binary", "ZLib"), "raw": ("Appended", "None"), "ascii": ("Ascii", "None")}
CASES = [  # levels of the sphere's subdivision, snapshots, encoding, with a solver's array
    *((4, 251, encoding, False) for encoding in ENCODINGS),
    (4, 251, "zlib, base64", True),
    (3, 20, "zlib, base64", False),
    (3, 1000, "zlib, base64", False),
    (6, 20, "zlib, base64", False),
]


def processor_time() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


clock = processor_time if "--cpu" in sys.argv else time.perf_counter


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def write(folder: Path, level: int, snapshots: int, encoding: str, with_array: bool) -> Path:
    run, writer = synthetic.capsule(times=np.linspace(0, 10, snapshots), level=level), vtkXMLPolyDataWriter()
    mode, compressor = ENCODINGS[encoding]
    getattr(writer, f"SetDataModeTo{mode}")()
    getattr(writer, f"SetCompressorTypeTo{compressor}")()
    writer.EncodeAppendedDataOff()
    for frame, points in enumerate(run.positions):
        mesh = layouts.surface(points, run.triangles)
        mesh.point_data.update({"force": np.sin(points)} if with_array else {})
        writer.SetInputData(mesh)
        writer.SetFileName(folder / f"capsule_{frame}.vtp")
        writer.Write()
    layouts.write_index(folder / "run.pvd", [(t, f"capsule_{n}.vtp") for n, t in enumerate(run.times)])
    return folder / "run.pvd"


def with_pyvista(index: Path) -> np.ndarray:
    """At its best: no array but the points is unpacked."""
    reader, frames = pv.PVDReader(index), []
    for frame in range(reader.number_time_points):
        reader.set_active_time_point(frame)
        reader.active_readers[0].disable_all_point_arrays()
        frames.append(reader.read()[0].points)
    return np.array(frames)


def with_ours(index: Path) -> np.ndarray:
    vtk_xml._recent.clear()  # nothing is kept from the call before
    return cv.load(index)[0].positions


def compare_reading() -> None:
    print("| Vertices × snapshots | Encoding | pyvista | Capsule Viewer | Ratio |\n|---|---|---|---|---|")
    for case in CASES:
        with TemporaryDirectory() as folder:
            index = write(Path(folder), *case)
            np.testing.assert_array_equal(positions := with_ours(index), with_pyvista(index))
            theirs, ours = (seconds(partial(read, index)) for read in (with_pyvista, with_ours))
        size, kind = f"{positions.shape[1]:,} × {len(positions):,}", case[2] + ", with an array" * case[3]
        print(f"| {size} | {kind} | {theirs:.3f} s | {ours:.3f} s | {theirs / ours:.1f} |", flush=True)


def time_predicting() -> None:
    print("\n| `predict`, 2,562 vertices × 251, from start to end | Time |\n|---|---|")
    with TemporaryDirectory() as folder:
        cv.fit(cv.sample_study()).save(Path(folder, "model.h5"))
        command = [sys.executable, "-m", "capsule_viewer", "predict", "model.h5"]
        command += ["--at", "Ca=0.07", "--at", "a_over_l=0.82"]
        for options in ("-o out.pvd", "-o out.vtkhdf", "--fields -o out.pvd"):
            run = partial(
                subprocess.run, command + options.split(), cwd=folder, check=True, capture_output=True
            )
            print(f"| `{options}` | {seconds(run):.2f} s |", flush=True)


if __name__ == "__main__":
    compare_reading()
    time_predicting()
