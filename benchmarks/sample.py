"""Errors, size, time and memory of fits to the sample: python benchmarks/sample.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from _kit import command, reference_folder, row

import capsule_viewer as cv

with TemporaryDirectory() as scratch:
    row("`capsule-viewer --help`", min((command("--help") for _ in range(3)), key=lambda each: each.seconds))
    row("`capsule-viewer fit sample`", command("fit", "sample", "-o", path := Path(scratch, "model.h5")))
    model = cv.load_model(path)
    row("Model file", f"{path.stat().st_size / 1e6:.2f} MB, ranks {model.ranks}")
    solver = reference_folder("channel", Path(scratch, "runs"))
    row("`capsule-viewer fit` of .vtp files", command("fit", solver, "-o", Path(scratch, "other.h5")))
    row("`capsule-viewer validate sample`", command("validate", "sample"))
    row("`capsule-viewer compare sample model.h5`", command("compare", "sample", path))

sample = cv.sample_study()
worst = max(cv.shape_error(fom, model.predict(fom.parameters)).max() for fom in sample)
row(f"Default fit, worst ε of {len(sample)} runs", f"{worst:.4%}")

fom = sample[sample.nearest({"Ca": 0.1, "a_over_l": 0.9})]
for dynamics in ("affine", "kernel"):
    rom = cv.fit(cv.Study([fom], sample.channel), dynamics=dynamics, ranks=(10, 1, 10), centres=5).predict()
    row(f"Published setting, {dynamics}", f"{cv.shape_error(fom, rom).max():.4%}")
