"""Each fault gets one message that names the file and the cause, in every front end."""

import shutil

import numpy as np
import pytest
import pyvista as pv
import synthetic

import capsule_viewer as cv

RUN = "Ca0.15_a_over_l0.8"
FRAME = f"{RUN}/capsule_0007.vtp"


def missing_path(folder):
    shutil.rmtree(folder)
    return str(folder), "does not exist"


def empty_folder(folder):
    shutil.rmtree(folder)
    folder.mkdir()
    return str(folder), "is empty"


def cut_off_snapshot(folder):
    (folder / FRAME).write_bytes((folder / FRAME).read_bytes()[:3000])
    return FRAME, "cut off"


def cut_off_index(folder):
    index = folder / RUN / "capsule.pvd"
    index.write_text(index.read_text()[:300])
    return f"{RUN}/capsule.pvd", "cut off"


def missing_snapshot(folder):
    (folder / FRAME).unlink()
    return FRAME, "missing"


def not_a_number(folder):
    mesh = pv.read(folder / FRAME)
    mesh.points[5] = np.nan
    mesh.save(folder / FRAME)
    return FRAME, "NaN"


def unequal_meshes(folder):
    shutil.rmtree(folder / RUN)
    synthetic.write_run(synthetic.capsule(level=1), folder / RUN)
    return RUN, "42 vertices"


@pytest.fixture(
    params=[
        missing_path,
        empty_folder,
        cut_off_snapshot,
        cut_off_index,
        missing_snapshot,
        not_a_number,
        unequal_meshes,
    ]
)
def fault(request, spoilable_folder):
    """The words that the message must hold."""
    return request.param(spoilable_folder)


def test_python(fault, spoilable_folder):
    with pytest.raises(cv.InputError) as refusal:
        cv.fit(cv.load(spoilable_folder))
    assert all(words in str(refusal.value) for words in fault)


@pytest.mark.parametrize(
    "words", [["info"], ["fit", "-o", "out.h5"], ["pack", "-o", "out.h5"]], ids=lambda w: w[0]
)
def test_command_line(fault, spoilable_folder, command, words, tmp_path):
    status, out, err = command(*words, spoilable_folder)
    assert (status, out) == (2, "")
    assert len(err.splitlines()) == 1
    assert all(words in err for words in fault)
    assert not (tmp_path / "out.h5").exists()


def test_window(fault, spoilable_folder, window, settle):
    window.open(str(spoilable_folder))
    settle()
    assert window.banner.isVisible()
    assert all(words in window.banner.message.text() for words in fault)
