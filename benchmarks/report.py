"""Time of the sample's report, stage by stage: python benchmarks/report.py"""

import time
from collections import defaultdict
from tempfile import TemporaryDirectory

import numpy as np

import capsule_viewer as cv

spent: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
current, since = "Starting", np.array([time.perf_counter(), time.process_time()])


def progress(stage: str, done: int, total: int) -> None:
    global current, since
    now = np.array([time.perf_counter(), time.process_time()])
    spent[current] += now - since
    current, since = stage, now


with TemporaryDirectory() as folder:
    page = cv.report(cv.sample_study(), folder, progress=progress)
    progress("", 0, 0)
    size = sum(file.stat().st_size for file in page.parent.rglob("*") if file.is_file())
print(f"{'Stage':24}{'Clock':>8}{'Processor':>12}")
for stage, (clock, processor) in (*spent.items(), ("All", sum(spent.values()))):
    print(f"{stage:24}{clock:6.1f} s{processor:10.1f} s")
print(f"The folder holds {size / 1e6:.1f} MB.")
