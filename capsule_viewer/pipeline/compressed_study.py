"""A study read once, one run at a time, into coordinates in a basis that all its runs share."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.work import Progress, in_parallel
from capsule_viewer.dynamics.record import Record, mode_translations
from capsule_viewer.membrane.study import RunSource, Study
from capsule_viewer.pipeline.common_grid import on_grid
from capsule_viewer.reduction.compression import LowRank, compress
from capsule_viewer.reduction.hosvd import stacked
from capsule_viewer.reduction.merging import SharedBasis


@dataclass(frozen=True, eq=False)
class CompressedStudy:
    tensor: Array  # displacements, (R, J, T)
    basis: Array  # (R, 3I)
    rest_coordinates: Array  # (J, r)
    rest_modes: Array  # (r, 3I)
    errors: Array  # bound on the norm of what each snapshot lost, (J, T); NaN where a run was extended
    noise: Array  # that norm for each run whose noise was dropped, else 0, (J,)
    norm: float  # of all displacements, before compression


def compress_study(
    study: Study, times: Array, accuracy: float, denoise: bool, least_rank: int, progress: Progress
) -> CompressedStudy:
    """`accuracy` is the norm that a snapshot may lose at each of the steps."""

    def compress_run(source: RunSource) -> tuple[Array, LowRank]:
        snapshots = source.read().positions.reshape(len(source.times), -1)
        return snapshots[0].copy(), compress(snapshots - snapshots[0], accuracy, denoise)

    vertices = study.sources[0].vertices
    basis, rest_basis = SharedBasis(3 * vertices), SharedBasis(3 * vertices)
    records, rests, noise, tail_energy = [], [], [], 0.0
    for rest, run in in_parallel(compress_run, study.sources, progress, "Compressing runs"):
        coordinates, errors = basis.add(run, accuracy)
        rest_coordinates, rest_error = rest_basis.add_vector(rest, accuracy)
        records.append((coordinates, errors + rest_error))
        rests.append(rest_coordinates)
        noise.append(float(np.median(run.errors)) if run.noise else 0.0)
        tail_energy += run.energy - float(np.vdot(coordinates, coordinates))

    translations, unit = mode_translations(basis.rows), study.length * np.sqrt(vertices)
    slices, bounds = zip(
        *(
            on_grid(
                Record(source.times, coordinates, translations[: coordinates.shape[1]], unit), errors, times
            )
            for source, (coordinates, errors) in zip(study.sources, records, strict=True)
        ),
        strict=True,
    )
    tensor, rows = stacked(basis, slices, least_rank)
    return CompressedStudy(
        tensor,
        rows,
        np.array([rest_basis.widened(rest) for rest in rests]),
        rest_basis.rows.copy(),
        np.array(bounds),
        np.array(noise),
        float(np.sqrt(np.vdot(tensor, tensor) + tail_energy)),
    )
