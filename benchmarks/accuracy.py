"""Errors, size, time and memory of fits to the sample: python benchmarks/accuracy.py"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import capsule_viewer as cv

with TemporaryDirectory() as scratch:
    path, start = Path(scratch, "model.h5"), time.perf_counter()
    command = [sys.executable, "-m", "capsule_viewer", "fit", "sample", "-o", str(path)]
    subprocess.run(command, check=True, capture_output=True)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"capsule-viewer fit sample: {seconds:.1f} s, {peak / 1e3:.0f} MB at its peak")
    model = cv.load_model(path)
    print(f"Model file: {path.stat().st_size / 1e6:.2f} MB, ranks {model.ranks}")

sample = cv.sample_study()
worst = max(cv.shape_error(fom, model.predict(fom.parameters)).max() for fom in sample)
print(f"Default fit, worst ε of {len(sample)} runs: {worst:.4%}")

fom = sample[sample.nearest({"Ca": 0.1, "a_over_l": 0.9})]
for dynamics in ("affine", "kernel"):
    rom = cv.fit(cv.Study([fom], sample.channel), dynamics=dynamics, ranks=(10, 1, 10), centres=5).predict()
    print(f"Published setting, {dynamics}: worst ε {cv.shape_error(fom, rom).max():.4%}")
