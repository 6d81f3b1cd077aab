"""Whatever bytes a file holds, it is read or refused by name, and the process lives."""

import re

import layouts
import numpy as np
import pytest

import capsule_viewer as cv

TRIES = 30
NUMBERS = [b"-1", b"0", b"999999999999", b"1e999", b"nan", b"2.5", b"", b"4000000000"]


def mutated(data, rng):
    start = int(rng.integers(len(data) if rng.random() < 0.5 else min(len(data), 700)))
    end = start + int(rng.integers(1, 60))
    number = re.compile(rb"\d+").search(data, start)
    return [
        data[:start],
        data[:start] + data[end:],
        data[:end] + data[start:],
        data[:start] + rng.bytes(1) + data[start + 1 :],
        data[: number.start()] + NUMBERS[rng.integers(len(NUMBERS))] + data[number.end() :]
        if number
        else b"",
    ][min(rng.integers(6), 4)]


def fuzz(writer, pattern, folder, tries, seed=0):
    {each.__name__: each for each in layouts.LAYOUTS + layouts.PAIRS}[writer](folder)
    first, *others = sorted(folder.glob(pattern))
    for file in others[2:]:
        file.unlink()
    files, rng, refusals = [first, *others[:2]], np.random.default_rng(seed), 0
    for _ in range(tries):
        file = files[rng.integers(len(files))]
        file.write_bytes(mutated(sound := file.read_bytes(), rng))
        try:
            for run in cv.load(folder):
                for segment in run.segments:
                    assert np.isfinite(segment.positions).all()
                    assert all(len(values) == len(segment.times) for values in segment.fields.values())
        except cv.InputError as refusal:
            assert str(folder) in str(refusal)
            refusals += 1
        file.write_bytes(sound)
    return refusals


TARGETS = {
    "tecplot_shared_connectivity": "*.dat",
    "tecplot_blocks": "*.tec",
    "ply_binary_True": "*.ply",
    "ply_binary_False": "*.ply",
    "time_in_field_data": "*.vtp",
    "vtu_compression_lzma": "*.vtu",
    "comsol_vtu": "*.vtu",
    "comsol_text": "*.csv",
    "basilisk_rows": "*.csv",
    "spreadsheets": "shape*.csv",
    "dolfinx": "*.xdmf",
    "parallel_pieces": "*.pvd",
    "npy_matrix_beside_a_mesh": "*.npy",
    "espresso": "cell0*.vtk",
}


@pytest.mark.filterwarnings("ignore::capsule_viewer.io.loading.IncompleteWarning")
@pytest.mark.parametrize(("writer", "pattern"), TARGETS.items())
def test_spoilt_files_are_read_or_refused(writer, pattern, tmp_path):
    assert fuzz(writer, pattern, tmp_path, TRIES)
