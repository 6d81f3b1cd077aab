"""In noise, one step cannot quite part modes of close frequency, and EM is slow to. Longer lags can."""

import numpy as np

from capsule_viewer.modal.maximisation import Parameters
from capsule_viewer.modal.results import partners
from capsule_viewer.modal.snapshots import Numbers
from capsule_viewer.modal.unmixing import alike

LAGS = (3, 7, 16)
SWEEPS = 8
OUTLIER = 4.0  # a misfit of this many variances has half the weight
LARGEST = 0.6  # of the other modes' shapes, in one mode's
LASTING = 0.88  # a mode that keeps less than this over every lag is a transient, and is left alone


def without_leaks(start: Parameters, snapshots: Numbers) -> Parameters:
    """Take from each amplitude the part of the others that keeps it from turning steadily (robust fit)."""
    if len(snapshots) <= 2 * max(LAGS):
        return start
    readers, eigenvalues = np.linalg.pinv(start.shapes), start.eigenvalues
    amplitudes, partner = snapshots @ readers.T, partners(eigenvalues, np.isrealobj(snapshots))
    modes, rows = np.arange(len(partner)), np.eye(len(partner), dtype=complex)
    before = amplitudes[: -max(LAGS)]
    after = np.stack([amplitudes[lag:][: len(before)] for lag in LAGS])
    for mode in modes[partner >= modes]:
        others, row = ~alike(eigenvalues, len(snapshots))[mode] & (modes != partner[mode]), rows[mode].copy()
        noise = 2 * OUTLIER * start.variance * np.linalg.norm(readers[mode]) ** 2
        turns = eigenvalues[mode] ** np.array(LAGS)[:, None]
        for _ in range(SWEEPS):
            old, new = before @ row, after @ row
            weights = 1 / (1 + np.abs(new - turns * old) ** 2 / noise)
            turns = ((weights * new) @ old.conj() / (weights @ np.abs(old) ** 2 + noise))[:, None]
            misfits = ((after - turns[..., None] * before) * weights[..., None]).reshape(-1, len(modes))
            gram = misfits.conj().T @ misfits + noise * np.eye(len(modes))
            row[others] = -np.linalg.solve(gram[others][:, others], gram[others, mode])
        if np.linalg.norm(row[others]) < LARGEST and np.abs(turns).max() > LASTING:
            rows[partner[mode], partner], rows[mode] = row.conj(), row
    shapes = start.shapes @ np.linalg.inv(rows)
    return start._replace(shapes=shapes / np.linalg.norm(shapes, axis=0))
