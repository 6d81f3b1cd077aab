"""Switching DMD beside PyDMD, and its time and memory: python benchmarks/modes.py [random records]"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from _kit import cost, row
from pydmd import BOPDMD, DMD, MrDMD
from threadpoolctl import threadpool_limits
from waves import CASES, DT, SHARED, Waves, drawn, shared_shape, waves

import capsule_viewer as cv

SEED = 10_000  # the tests use lower ones
FIVE_WAVES = [*CASES["overlapping"], (3.0, 1, [(0, 1)]), (4.1, 0.2, [(0.2, 0.5)])]


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def multi_resolution(record: Waves) -> Iterator[Callable[[], Any]]:
    for rank, levels, cycles in product((record.rank, 0), (2, 3, 4, 5, 6), (1, 4, 50)):
        model = MrDMD(DMD(svd_rank=rank, opt=True), max_level=levels, max_cycles=cycles)
        yield lambda model=model: model.fit(record.data.T).reconstructed_data


def optimised(record: Waves) -> Iterator[Callable[[], Any]]:
    times = DT * np.arange(len(record.data))
    for rank, constraints in product((record.rank, 2 * record.rank), (set(), {"stable"}, {"imag"})):
        model = BOPDMD(svd_rank=rank, eig_constraints=constraints)
        yield lambda model=model: model.fit(record.data.T, times).forecast(times)


def at_its_best(record: Waves, settings: Iterator[Callable[[], Any]]) -> str:
    """The error and time of the setting that comes closest to the clean signal."""
    trials = []
    for fit in settings:
        try:
            seconds, _, reconstruction = cost(fit, 1)
        except (np.linalg.LinAlgError, ValueError):  # too many levels, or a fit that diverges
            continue
        trials.append((np.nan_to_num(record.error(reconstruction.T.real), nan=np.inf), seconds))
    return "{:.1%} in {:.2f} s".format(*min(trials))


def beside_pydmd() -> None:
    heading("Record", "Switches right", "Frequency error", "Switching DMD", "SVD", "MrDMD", "BOPDMD")
    for case in CASES | SHARED:
        record = (waves if case in CASES else shared_shape)(case, seed=SEED)
        seconds, _, result = cost(partial(cv.switching_dmd, record.data, DT))
        ours = f"{record.error(result.reconstruction):.1%} in {seconds:.2f} s"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            peers = [at_its_best(record, peer(record)) for peer in (multi_resolution, optimised)]
        found = f"{record.switches_right(result):.1%}", f"{record.frequency_error(result):.3%}"
        row(case, *found, ours, f"{record.svd_error():.1%}", *peers)


def at_random(count: int) -> None:
    scores = []
    for record in map(drawn, range(SEED, SEED + count)):
        result = cv.switching_dmd(record.data, DT)
        ratio = record.error(result.reconstruction) / record.svd_error()
        scores.append((1 - record.switches_right(result), record.frequency_error(result), ratio))
    heading(f"{count} records drawn at random", "Median", "Worst", "Limit", "Records within it")
    targets = ("Switches wrong", 0.03, ".1%"), ("Frequency error", 0.01, ".2%"), ("Error / SVD's", 1.2, ".2f")
    for (name, limit, style), each in zip(targets, np.transpose(scores), strict=True):
        row(
            name,
            *(format(value, style) for value in (np.median(each), each.max(), limit)),
            sum(each <= limit),
        )


def growth() -> None:
    heading("Snapshots", "Channels", "Rank", "Switches right", "Time", "Peak memory")
    for snapshots, channels in (
        (1250, 128),
        (2500, 128),
        (5000, 128),
        (10_000, 128),
        (20_000, 128),
        (10_000, 2000),
    ):
        record = waves(FIVE_WAVES, snapshots, channels, seed=SEED)
        seconds, megabytes, result = cost(partial(cv.switching_dmd, record.data, DT), 1)
        right = f"{record.switches_right(result):.1%}"
        row(snapshots, channels, result.rank, right, f"{seconds:.1f} s", f"{megabytes:.0f} MB")


def capsule_runs() -> None:
    fits = [cost(partial(cv.analyse_run, run, cv.ModeSettings(rank=10)), 1) for run in cv.sample_study()[::5]]
    converged, seconds = sum(fit.result.result.converged for fit in fits), [fit.seconds for fit in fits]
    print(f"\n10 modes of each of {len(fits)} sample runs: {converged} converge,", end=" ")
    print(f"in {np.median(seconds):.2f} s (median) and {max(seconds):.2f} s at most.")


cv.switching_dmd(waves("single burst", 50, 8).data)  # imports what it needs
with threadpool_limits(1):
    print("Errors are against the clean signal. Times are on one thread.")
    beside_pydmd()
    at_random(int(sys.argv[1]) if sys.argv[1:] else 100)
    growth()
    capsule_runs()
