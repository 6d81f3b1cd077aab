"""Reading a study once, one run at a time, into a `CompressedStudy`."""

from concurrent.futures import Executor
from functools import partial

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.blas import one_blas_thread
from capsule_viewer.base.svd import is_small
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.dynamics.record import Record, mode_translations
from capsule_viewer.membrane.study import RunSource, Study
from capsule_viewer.pipeline.common_grid import on_grid, started_at
from capsule_viewer.pipeline.compressed_study import CompressedStudy
from capsule_viewer.pipeline.settings import DEFAULT_TOLERANCE, Settings
from capsule_viewer.pipeline.summary import StudySummary
from capsule_viewer.reduction.compression import LowRank, compress
from capsule_viewer.reduction.merging import SharedBasis

COMPRESSION_SHARE = 0.1  # of the tolerance, for each step before the HOSVD


def compress_study(
    study: Study,
    summary: StudySummary,
    settings: Settings,
    progress: Progress,
    executor: Executor | None = None,
) -> CompressedStudy:
    """A small study loses nothing. A large one loses its noise too, unless a tolerance is given."""
    width, times = 3 * study.sources[0].vertices, summary.times
    unit = summary.length * np.sqrt(width / 3)
    exact = is_small(width, len(study) * len(times))
    accuracy = 0.0 if exact else COMPRESSION_SHARE * unit * (settings.tolerance or DEFAULT_TOLERANCE)
    work = partial(compress_run, accuracy=accuracy, denoise=not (exact or settings.tolerance))
    basis, rest_basis = SharedBasis(width), SharedBasis(width)
    records, rests, noise, dropped = [], [], [], []
    notes: list[str] = []
    for rest, run, run_notes in in_parallel(work, study.sources, progress, "Compressing runs", executor):
        coordinates, errors = basis.add(run, accuracy)
        rest_coordinates, rest_error = rest_basis.add_vector(rest, accuracy)
        records.append((coordinates, errors + rest_error))
        notes += run_notes
        rests.append(rest_coordinates)
        noise.append(float(np.median(run.errors)) if run.noise else 0.0)
        dropped.append(max(run.energy - float(np.vdot(coordinates, coordinates)), 0))

    translations = mode_translations(basis.rows)
    slices, bounds = zip(
        *(
            on_grid(
                Record(
                    started_at(source.times, times[0]),
                    coordinates,
                    translations[: coordinates.shape[1]],
                    unit,
                ),
                errors,
                times,
            )
            for source, (coordinates, errors) in zip(study.sources, records, strict=True)
        ),
        strict=True,
    )
    return CompressedStudy(
        *basis.stacked(slices),
        np.array([rest_basis.widened(rest) for rest in rests]),
        rest_basis.rows.copy(),
        np.array(bounds),
        np.array(noise),
        np.array(dropped),
        accuracy,
        tuple(notes),
    )


@one_blas_thread()
def compress_run(source: RunSource, accuracy: float, denoise: bool) -> tuple[Array, LowRank, tuple[str, ...]]:
    """The first snapshot, the displacements from it, and the run's notes."""
    run = source.read()
    snapshots = run.positions.reshape(len(source.times), -1)
    rest = snapshots[0].copy()
    return rest, compress(snapshots, accuracy, denoise, rest), run.notes
