"""Errors on runs that were not fitted, beside PyDMD's: python benchmarks/predictions.py FOLDER

FOLDER keeps thirteen more runs of the solver in ../shared, which take numba and twenty minutes to make.
"""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from _kit import reference_runs, row, solved_run, solved_runs, synthetic
from _pydmd import Peer

import capsule_viewer as cv
from capsule_viewer.membrane.distance import worst_distance
from capsule_viewer.pipeline.proposals import propose_runs

warnings.simplefilter("ignore", cv.ExtrapolationWarning)


def worst_errors(model: cv.Model | Peer, runs: list[cv.Run]) -> np.ndarray:
    return np.array([cv.shape_error(run, model.predict(run.parameters, run.times)).max() for run in runs])


def part(run: cv.Run, frames: slice) -> cv.Run:
    return synthetic.changed(run, positions=run.positions[frames], times=run.times[frames])


def between_the_samples(study: cv.Study, check: list[cv.Run], unseen: list[cv.Run], snapping: cv.Run) -> None:
    models = [cv.fit(study), Peer(study).fit()]
    errors = np.array([worst_errors(model, unseen) for model in models])
    row(f"{len(unseen)} unsampled runs, worst", *(f"{each:.3%}" for each in errors.max(axis=1)))
    row("median", *(f"{each:.3%}" for each in np.median(errors, axis=1)))
    row("Snapping through", *(f"{worst_errors(model, [snapping])[0]:.3%}" for model in models))
    long = max(check, key=lambda run: run.times[-1])
    row("Forecast to t = 20, unsampled", *(f"{worst_errors(model, [long])[0]:.3%}" for model in models))
    row(
        "The same from its own first half",
        f"{worst_errors(cv.fit(part(long, slice(251))), [long])[0]:.4%}",
        "",
    )
    estimates = np.array([models[0].predict(run.parameters).error_estimate.max() for run in unseen])
    for run, *figures in zip(unseen, *errors, estimates, strict=True):
        print(run.parameters.label, "ours {:.3%}, PyDMD {:.3%}, estimate {:.3%}".format(*figures))
    left_out = cv.validate(models[0])
    for name, true, said in (
        ("Unsampled", errors[0], estimates),
        ("Left out", left_out.errors, left_out.estimates),
    ):
        print(f"{name}: {(true <= said).sum()} of {len(true)} below the estimate,", end=" ")
        print(f"whose median is {np.median(said) / np.median(true):.1f} times the true {np.median(true):.3%}")


def far_ahead(study: cv.Study, unseen: list[cv.Run]) -> None:
    model = cv.fit(study)
    measures = [cv.measure(model.predict(run.parameters, [0, 79, 80, 81, 99, 99.5, 100])) for run in unseen]
    row(
        "Volume at t = 100, off by", f"{max(abs(m['volume'][-1] / m['volume'][0] - 1) for m in measures):.2%}"
    )
    row(
        "Speed from t = 80 to 100",
        f"{max(abs(m['velocity'][-1] / m['velocity'][2] - 1) for m in measures):.4%}",
    )


def in_shear() -> None:
    runs = reference_runs("shear")
    for j in (2, 3):
        others = cv.Study(runs[:j] + runs[j + 1 :])
        row(
            f"Shear, {runs[j].parameters.label} left out",
            f"{worst_errors(cv.fit(others), [runs[j]])[0]:.2%}",
            "",
        )


def proposals(runs: list[cv.Run], unseen: list[cv.Run], orders: int = 4) -> None:
    """From three random runs, add one at a time, and follow the errors on the runs that are not in yet."""

    def errors(seed: int, proposed: bool) -> list[list[float]]:
        order, found = [runs[j] for j in np.random.default_rng(seed).permutation(len(runs))], []
        for count in range(3, len(runs) + 1):
            model, waiting = cv.fit(cv.Study(order[:count], length=1.0)), order[count:]
            each = [
                worst_distance(r.positions, model.predict(r.parameters).positions) for r in waiting + unseen
            ]
            found.append([max(each), np.mean(each[-len(unseen) :])])
            if proposed and waiting:
                [best] = propose_runs(model, 1, [run.parameters for run in waiting])
                order[count:] = sorted(waiting, key=lambda run: run.parameters != best)
        return found

    curves = np.array([[errors(seed, proposed) for seed in range(orders)] for proposed in (True, False)])
    for column, name, levels in (0, "Worst", (1e-2, 5e-3)), (1, "Mean on the unsampled runs", (1e-3, 5e-4)):
        for level in levels:
            needed = np.where(curves[..., column] > level, np.arange(4, len(runs) + 2), 3).max(axis=2)
            row(f"{name} stays below {level:.2%}", *needed.mean(axis=1).round(1))


def two_regimes(runs: list[cv.Run], unseen: list[cv.Run]) -> None:
    """The solver's runs, made to turn into slippers between Ca = 0.06 and 0.08."""
    study = cv.Study([synthetic.slipper(run, 0.07) for run in runs], length=1.0)
    unseen = [synthetic.slipper(run, 0.07) for run in unseen if abs(run.parameters["Ca"] - 0.07) > 0.01]
    for choices in {"clusters": 2}, {"ranks": (90, 40, 25)}:
        with TemporaryDirectory() as scratch:
            (model := cv.fit(study, **choices)).save(path := Path(scratch, "model.h5"))
            errors, size = worst_errors(model, unseen), path.stat().st_size / 1e6
            row(choices, f"{size:.2f} MB", f"worst {errors.max():.3%}", f"median {np.median(errors):.3%}")


if __name__ == "__main__":
    sample, check = list(cv.sample_study()), reference_runs("check")
    unseen = [part(run, slice(251)) for run in check] + solved_runs(Path(sys.argv[1]))
    snapping = solved_run(Path(sys.argv[1]), {"Ca": 0.024, "a_over_l": 0.68})
    between_the_samples(cv.Study(sample, length=1.0), check, unseen, snapping)
    far_ahead(cv.Study(sample, length=1.0), unseen)
    in_shear()
    two_regimes(sample, unseen)
    proposals(*([part(run, slice(None, None, 25)) for run in runs] for runs in (sample, unseen)))
