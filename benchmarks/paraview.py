"""Updates, fits and ε(t) through ParaView: python benchmarks/paraview.py

It runs `pvpython`, or the one that CAPSULE_VIEWER_PVPYTHON names.
Updates are the median and the worst of 20, without drawing.
"""

import json
import shutil
import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

MOVES = 20
RESULTS = "rows.json"
rows: list[list[str]] = []


def prepare_and_launch() -> None:
    from _kit import row, synthetic  # not at the top: ParaView's Python runs this file too

    import capsule_viewer as cv
    from capsule_viewer.paraview.folder import write_plugin

    paraviews = import_module("paraviews")
    with TemporaryDirectory() as scratch:
        write_plugin(scratch)
        sample = cv.sample_study()
        cv.fit(sample).save(Path(scratch, "sample.h5"))
        cv.save_series(sample[sample.nearest({"Ca": 0.1, "a_over_l": 0.9})], Path(scratch, "run.pvd"))
        for level in (5, 6):
            cv.fit(synthetic.study(radii=(0.7, 0.9), level=level)).save(Path(scratch, f"{level}.h5"))
        inside = shutil.copy(__file__, Path(scratch, "inside.py"))  # this file's name would hide ParaView
        paraviews.run(paraviews.program("pvpython"), inside, "inside", cwd=scratch)
        for cells in json.loads(Path(scratch, RESULTS).read_text()):
            row(*cells)


def timed(proxy: object, when: float, **values: object) -> tuple[float, float]:
    """Milliseconds by the clock, and of the processor."""
    start = time.perf_counter(), time.process_time()
    for name, value in values.items():
        setattr(proxy, name, value)
    proxy.UpdatePipeline(when)
    assert proxy.GetDataInformation().GetNumberOfPoints()
    return 1e3 * (time.perf_counter() - start[0]), 1e3 * (time.process_time() - start[1])


def show(what: str, *trials: tuple[float, float]) -> None:
    clock, processor = zip(*trials, strict=True)
    rows.append([what, *(f"{each:.0f} ms" for each in (median(clock), max(clock), median(processor)))])


def move(what: str, reader: object, when: float) -> None:
    timed(reader, when)
    what += f", {reader.GetDataInformation().GetNumberOfPoints():,} vertices"
    show(f"{what}: a parameter", *(timed(reader, when, Parameter1=0.06 + 0.003 * n) for n in range(MOVES)))
    show(f"{what}: the time", *(timed(reader, when * n / MOVES) for n in range(MOVES)))


def measure() -> None:
    from paraview import simple

    simple.LoadPlugin("CapsuleViewerPlugin.py", ns=vars(simple))
    rows.append([simple.GetParaViewSourceVersion(), "Median", "Worst", "Processor"])
    move("Sample", model := simple.CapsuleModelReader(FileName="sample.h5"), 8)
    move("Sample, forecast to 20", simple.CapsuleModelReader(FileName="sample.h5", EndTime=20), 20)
    for level in (5, 6):
        move("Synthetic", simple.CapsuleModelReader(FileName=f"{level}.h5"), 8)
    move("Synthetic, no fields", simple.CapsuleModelReader(FileName="6.h5", Fields=[]), 8)

    study = simple.CapsuleStudyReader(FileName="sample", Run="Ca0.1_a_over_l0.9")
    timed(simple.CapsuleShapeError(Input=study, Reference=study), 0)  # imports scipy
    model.Parameters = [0.1, 0.9]
    for name, source in (("study reader", study), ("PVD reader", simple.PVDReader(FileName="run.pvd"))):
        show(f"Fit of one run, from the {name}", timed(rom := simple.CapsuleROM(Input=source), 0))
        show("Then the time", *(timed(rom, 0.4 * n + 0.4) for n in range(MOVES)))
        show(
            f"ε(t) against the model, from the {name}",
            timed(simple.CapsuleShapeError(Input=source, Reference=model), 0),
        )
    show("Fit of the sample's 55 runs", timed(simple.CapsuleROM(Input=study, AllRuns=1), 0))
    Path(RESULTS).write_text(json.dumps(rows))


if __name__ == "__main__":
    measure() if sys.argv[1:] == ["inside"] else prepare_and_launch()
