"""Cost against size, in Python and on the command line: python benchmarks/scaling.py [CASE ...]

The runs are held in memory for Python, and packed for the command line. It takes 8 GB of memory.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from _kit import command, cost, row
from _studies import sized_study

import capsule_viewer as cv

CASES = {
    "9 runs, 251 snapshots, 2,562 vertices": {},
    "642 vertices": {"level": 3},
    "40,962 vertices": {"level": 6},
    "20 snapshots": {"snapshots": 20},
    "5,000 snapshots": {"snapshots": 5000},
    "3 runs": {"runs": 3},
    "500 runs, 642 vertices": {"runs": 500, "level": 3},
    "55 runs, noise of 0.1 % of ℓ": {"runs": 55, "noise": 1e-3},
}


def timed_case(name: str, folder: Path) -> None:
    study = cv.Study(list(sized_study(**CASES[name])), cv.Channel(1))
    fom, size = study[0], len(study) * study[0].positions.nbytes
    between = dict(zip(study.parameter_names, study.samples.mean(axis=0), strict=True))
    fit = cost(lambda: cv.fit(study), 1)
    model, rom = fit.result, fit.result.predict(fom.parameters)
    jobs = lambda: model.predict(between), lambda: cv.shape_error(fom, rom), lambda: cv.validate(model)
    costs = [cost(job, repeats).duration for job, repeats in zip(jobs, (3, 1, 1), strict=True)]
    cv.pack(study, folder / "study.h5")
    row(
        name,
        f"{size / 1e6:,.0f} MB",
        fit,
        *costs,
        command("fit", folder / "study.h5", "-o", folder / "model.h5"),
    )


if __name__ == "__main__":
    row("Study", "Size", "`cv.fit`", "`predict`", "ε(t)", "`cv.validate`", "`capsule-viewer fit`")
    row(*["---"] * 7)
    for name in CASES:
        if any(map(name.startswith, sys.argv[1:] or [""])):
            with TemporaryDirectory() as scratch:
                timed_case(name, Path(scratch))
