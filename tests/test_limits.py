"""Little is read, little is held, and what is too large is refused at once."""

import subprocess
import sys
import tracemalloc
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from operator import methodcaller
from pathlib import Path

import h5py
import numpy as np
import pytest
import synthetic
from layouts import TRIANGLES, X, surface, write_index

import capsule_viewer as cv


@pytest.fixture
def reads(monkeypatch):
    counts, read = Counter(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: counts.update([path]) or read(path))
    return counts


def test_opening_reads_few_snapshots_and_a_fit_reads_each_once(study_folder, reads):
    study = cv.load(study_folder, cv.Channel(1))
    assert sum(file.suffix == ".vtp" for file in reads) <= 2 * len(study) + 1
    reads.clear()
    cv.fit(study)
    assert reads == Counter(study_folder.rglob("*.vtp"))


def test_runs_share_their_triangles(study_folder):
    assert len({id(source.triangles) for source in cv.load(study_folder).sources}) <= 4


def test_another_process_reads_the_files_itself(study, study_folder, tmp_path, monkeypatch):
    cv.pack(study, tmp_path / "study.h5")
    monkeypatch.chdir(study_folder.parent)
    sources = [cv.load(name).sources[4] for name in (study_folder.name, tmp_path / "study.h5")]
    monkeypatch.chdir(tmp_path)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        for run in pool.map(methodcaller("read"), sources):
            np.testing.assert_allclose(run.positions, study[4].positions)


def test_packing_holds_few_runs_at_a_time(tmp_path):
    run = synthetic.capsule(times=np.arange(200) / 20, level=3)
    for number in range(24):
        np.savez(tmp_path / f"Ca={number}.npz", positions=run.positions, faces=run.triangles)
    tracemalloc.start()
    cv.pack(cv.load(tmp_path), tmp_path / "study.h5")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(cv.load(tmp_path / "study.h5")) == 24
    assert peak < 16 * run.positions.nbytes


def huge_file(folder):
    with (folder / "huge.vtp").open("wb") as file:
        file.truncate(3 * 2**30)


def huge_table(folder):
    with (folder / "huge.csv").open("w") as file:
        file.write("x,y,z\n" + "1.5,2,3\n" * 999)
        file.truncate(3 * 2**30)


def long_run(folder):
    surface(*synthetic.sphere(5)).save(folder / "s.vtp")
    write_index(folder / "long.pvd", [(time, "s.vtp") for time in range(36_000)])


def hollow_array(folder):
    with h5py.File(folder / "hollow.h5", "w") as file:
        file["triangles"] = TRIANGLES
        file.create_dataset("positions", (10**9, *X[0].shape), float, chunks=(1, *X[0].shape))[:2] = X[:2]


def packed_zeros(folder):
    block = zlib.compress(bytes(2**22))
    head = np.array([1000, 2**22, 0, *[len(block)] * 1000], "<u4").tobytes()
    (folder / "bomb.vtp").write_bytes(
        b'<VTKFile compressor="vtkZLibDataCompressor"><PolyData><Piece NumberOfPoints="9"><Points>'
        b'<DataArray type="Float64" format="appended" offset="0"/></Points></Piece></PolyData>'
        b'<AppendedData encoding="raw">_' + head + block * 1000 + b"</AppendedData></VTKFile>"
    )


def repeated_values(folder):
    (folder / "zone.tec").write_text("VARIABLES = X Y Z\nZONE I=99999 J=99999 F=BLOCK\n29999400003*0.5\n")


def within_the_limits(folder):
    surface(*synthetic.sphere(5)).save(folder / "s.vtp")
    write_index(folder / "long.pvd", [(time, "s.vtp") for time in range(12_000)])


CAPPED = """
import resource, sys
from capsule_viewer.cli.main import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for folder in sys.argv[1:]:
    print(main(["info", folder]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps all of a process's memory")
def test_what_is_too_large_is_refused_under_a_cap_of_1_gib(tmp_path):
    too_large = [huge_file, huge_table, long_run, hollow_array, packed_zeros, repeated_values]
    for write in (*too_large, within_the_limits):
        (tmp_path / write.__name__).mkdir()
        write(tmp_path / write.__name__)
    folders = [write.__name__ for write in (*too_large, within_the_limits)]
    result = subprocess.run(
        [sys.executable, "-c", CAPPED, *folders], cwd=tmp_path, capture_output=True, text=True, timeout=100
    )
    *refusals, last = result.stderr.splitlines()
    assert result.stdout.split() == ["2"] * len(too_large) + ["1"], result.stderr
    assert "Out of memory" in last
    for folder, refusal in zip(folders[:-1], refusals, strict=True):
        assert folder in refusal
        assert any(words in refusal for words in ("the limit is", "may take", "larger than"))


def test_a_newer_or_damaged_study_file_is_refused(study, tmp_path):
    cv.pack(study[:2], path := tmp_path / "study.h5")
    sound, rng = path.read_bytes(), np.random.default_rng(0)
    for place in (*rng.integers(len(sound), size=10), *rng.integers(4000, size=30)):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 0xFF]) + sound[place + 1 :])
        try:
            for found, run in zip(cv.load(path), study[:2], strict=True):
                np.testing.assert_array_equal(found.positions, run.positions)
                assert found.parameters == run.parameters
        except cv.InputError as error:
            assert "study.h5 is cut off" in str(error)
    path.write_bytes(sound)
    with h5py.File(path, "r+") as file:
        file.attrs["version"] = 99
    with pytest.raises(cv.InputError, match="newer"):
        cv.load(path)
