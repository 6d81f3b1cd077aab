"""Accuracy and time of the measures and of identification: python benchmarks/measures.py

It uses the solver's runs between the samples, and in shear, from ../shared/study.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from _kit import ROOT, command, cost, reference_runs
from outlines import outline_of

import capsule_viewer as cv

NOISE, TRIALS, PARTS = 0.005, 50, 25


def with_vtk(run: cv.Run) -> None:
    """Volume and area alone, as a pyvista script gets them."""
    import pyvista as pv

    mesh = pv.PolyData.from_regular_faces(run.positions[0].copy(), run.triangles.copy())
    for points in run.positions:
        mesh.points[:] = points
        _ = mesh.volume, mesh.area


model, runs = cv.fit(cv.sample_study()), reference_runs("check")
print(f"All measures of {runs[0]}: {cost(partial(cv.measure, runs[0])).duration}")
print(f"  volume and area alone with pyvista: {cost(partial(with_vtk, runs[0])).duration}")
print(f"  tensions: {cost(partial(cv.tensions, runs[0])).duration}")
for name in ("peak_tension", "steady_time"):
    print(f"Map of {name}: {cost(partial(cv.measure_map, model, name), 1).duration}")
for run in reference_runs("shear"):
    print(f"Taylor deformation at {run.parameters.label}: {cv.measure(run)['taylor'][-1]:.3f}")

scores, seconds = [], []
for number, run in enumerate(runs):
    fom, rom = (cv.measure(each)["peak_tension"] for each in (run, model.predict(run.parameters, run.times)))
    truth = np.array(list(run.parameters.values()))
    clean = np.abs(np.array(list(cv.identify(model, outline_of(run)).parameters.values())) / truth - 1)
    for trial in range(TRIALS):
        outline = outline_of(run, noise=NOISE, seed=number * TRIALS + trial) * [(-1) ** trial, 1]
        taken, _, found = cost(partial(cv.identify, model, outline), 1)
        deviations = np.array(list(found.uncertainty.values()))
        errors = np.array(list(found.parameters.values())) - truth
        scores.append(errors / deviations if found.determined else [np.inf, np.inf])
        seconds.append(taken)
    print(
        f"{run.parameters.label}: peak tension within {np.abs(rom - fom).max() / fom.max():.2%}; "
        f"clean outline, Ca within {clean[0]:.3%} and a/ℓ {clean[1]:.4%}; "
        f"noisy, ± {deviations[0] / truth[0]:.2%} and ± {deviations[1] / truth[1]:.3%}"
    )
covered = np.mean(np.abs(scores) < 2, axis=0)
print(f"{len(scores)} noisy outlines, truth within two deviations: Ca {covered[0]:.1%}, a/ℓ {covered[1]:.1%}")
print(f"identify: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s")

random, scores = np.random.default_rng(0), []
for number, run in enumerate(runs * PARTS):
    outline = outline_of(run, noise=NOISE, seed=number)
    bearings = np.angle((outline - outline.mean(axis=0)) @ [1, 1j] * np.exp(2j * np.pi * random.random()))
    found = cv.identify(model, outline[np.abs(bearings) > np.radians(random.uniform(30, 200)) / 2])
    if found.determined:
        scores.append(abs(found.parameters["Ca"] - run.parameters["Ca"]) / found.uncertainty["Ca"])
print(
    f"{len(runs) * PARTS} noisy outlines that lack 30° to 200°: {len(scores)} determined, "
    f"Ca within two deviations in {np.sum(np.less(scores, 2))}, and {max(scores):.1f} at worst"
)

sample, scores = cv.sample_study(), []
kept = np.isin(sample.samples[:, 0], [0.02, 0.05, 0.1, 0.14, 0.16]) & np.isin(
    sample.samples[:, 1], [0.65, 0.8, 0.9]
)
sparse = cv.fit(cv.Study([sample[j] for j in np.flatnonzero(kept)], sample.channel))
for j in np.flatnonzero(~kept):
    found = cv.identify(sparse, outline_of(sample[j], noise=NOISE, seed=j))
    if found.determined:
        scores.append(abs(found.parameters["Ca"] - sample.samples[j, 0]) / found.uncertainty["Ca"])
print(
    f"A model of {kept.sum()} runs, on noisy outlines of the other {(~kept).sum()}: "
    f"{len(scores)} determined, Ca within two deviations in {np.sum(np.less(scores, 2))}"
)

with TemporaryDirectory() as scratch:
    model.save(path := Path(scratch, "model.h5"))
    taken = command("identify", path, ROOT / "examples" / "outline.csv", "--width", 400)
    print(f"capsule-viewer identify, start to end: {taken.duration}")
