"""A 10 GB study under a cap of 2 GB: xvfb-run python benchmarks/larger_than_memory.py FOLDER

FOLDER needs 10 GB of free disk. The study is kept there for the next time.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from _kit import command, cost, row
from _studies import sized_study

import capsule_viewer as cv

CAP = 2_000_000_000

folder = Path(sys.argv[1])
packed, model = folder / "study.h5", folder / "model.h5"
if not packed.exists():
    cv.pack(sized_study(runs=162, level=5), packed)
print(f"{packed.stat().st_size / 1e9:.1f} GB, {cv.load(packed)}")
row("Reading every run once", cost(lambda: all(run.times.size for run in cv.load(packed)), 1))
row("`fit`", command("fit", packed, "-o", model, cap=CAP))
row("`validate`", validated := command("validate", packed, "--json", cap=CAP))
row("`compare` of every run", command("compare", packed, model, cap=CAP))
window = [sys.executable, Path(__file__).with_name("window.py"), "--study", packed]
subprocess.run(["prlimit", f"--data={CAP}", *window], check=True)  # its libraries alone map more than the cap
in_memory = cv.validate(cv.Study(list(cv.load(packed)), cv.Channel(1))).errors
difference = np.abs(json.loads(validated.result)["errors"] - in_memory).max()
print(f"Errors differ from those in memory by {difference:.0e}")
