"""A real Dask scheduler and workers, on loopback."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from distributed import Client

import capsule_viewer as cv

BETWEEN = {"Ca": 0.07, "a_over_l": 0.65}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    shared = ["--scheduler-file", folder / "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *shared], cwd=folder, stderr=subprocess.DEVNULL
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=folder / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "scheduler.json").read_text())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_command_gives_the_local_model(command, address, study_folder, monkeypatch):
    monkeypatch.chdir(study_folder.parent)  # workers start elsewhere
    for name, more in ("local.h5", []), ("remote.h5", ["--scheduler", address]):
        assert command("fit", study_folder.name, "-o", name, *more).status == 0
    local, remote = (cv.load_model(name).predict(BETWEEN).positions for name in ("local.h5", "remote.h5"))
    np.testing.assert_allclose(remote, local, atol=1e-12)
    assert len(command("validate", study_folder, "--scheduler", address, "--json").json()["errors"]) == 9


def test_a_worker_s_refusal_reaches_the_user(address, spoilable_folder):
    study = cv.load(spoilable_folder)
    broken = sorted(spoilable_folder.glob("*/capsule_0020.vtp"))[4]
    broken.write_bytes(broken.read_bytes()[:900])
    with Client(address) as client, pytest.raises(cv.InputError, match=broken.name):
        cv.fit(study, executor=client.get_executor())


def test_a_worker_that_dies_midway_changes_nothing(address, study_folder, tmp_path):
    def die_once(read, here=os.getpid()):  # noqa: B008
        assert os.getpid() != here
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return read()

    study = cv.load(study_folder)
    sources = list(study.sources)
    sources[4] = replace(sources[4], read=partial(die_once, sources[4].read))
    with Client(address) as client:
        remote = cv.fit(cv.Study(sources), executor=client.get_executor())
        assert len(client.nthreads()) == 1
    np.testing.assert_allclose(
        remote.predict(BETWEEN).positions, cv.fit(study).predict(BETWEEN).positions, atol=1e-12
    )


def test_an_address_without_a_scheduler_is_refused(command, study_folder):
    outcome = command("fit", study_folder, "-o", "model.h5", "--scheduler", "nonsense://")
    assert outcome.status
    assert "No Dask scheduler answers" in outcome.err
