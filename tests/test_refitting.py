"""Changing a model's settings or adding runs, without reading the study again."""

from dataclasses import replace

import numpy as np
import pytest
import synthetic

import capsule_viewer as cv

BETWEEN = {"Ca": 0.07, "a_over_l": 0.65}


def assert_same_predictions(one, other, within):
    np.testing.assert_allclose(one.predict(BETWEEN).positions, other.predict(BETWEEN).positions, atol=within)


@pytest.mark.parametrize("choices", [{"ranks": (2, 2, 2)}, {"dynamics": "affine"}, {"clusters": 2}])
def test_a_changed_model_is_the_one_fitted_so(study, model, choices):
    assert_same_predictions(model.changed(**choices), cv.fit(study, **choices), 1e-9)


def test_a_model_from_a_file_can_lose_ranks_but_not_gain_them(model, model_file):
    reopened = cv.load_model(model_file)
    assert_same_predictions(reopened.changed(ranks=(2, 2, 2)), model.changed(ranks=(2, 2, 2)), 1e-4)
    with pytest.raises(cv.InputError, match="fit the study again"):
        reopened.changed(ranks=(30, 2, 2))


@pytest.mark.parametrize("saved", [False, True])
def test_adding_runs_reads_only_those(study, model, saved, tmp_path):
    reads = []
    sources = [replace(s, read=lambda s=s: reads.append(s.name) or s.read()) for s in study.sources]
    smaller = cv.fit(cv.Study(sources[:7], study.channel))
    if saved:
        smaller.save(tmp_path / "model.h5")
        smaller = cv.load_model(tmp_path / "model.h5")
    grown = cv.add_runs(smaller, cv.Study(sources[7:], study.channel))
    assert sorted(reads) == sorted(source.name for source in sources)
    assert_same_predictions(grown, model, 1e-4)


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (synthetic.capsule(0.07, level=1), "another mesh"),
        (synthetic.capsule(0.1, 0.8), "are both at"),
        (synthetic.tank_treading(), "has the parameters"),
    ],
)
def test_runs_that_do_not_belong_are_refused(model, run, message):
    with pytest.raises(cv.InputError, match=message):
        cv.add_runs(model, run)


def test_the_command_adds_only_the_runs_that_the_model_lacks(command, study, study_folder, model):
    cv.fit(cv.Study(study.sources[:7], study.channel)).save("model.h5")
    result = command("fit", study_folder, "--add-to", "model.h5", "-o", "model.h5", "--json").json()
    assert len(result["errors"]) == 9
    assert_same_predictions(cv.load_model("model.h5"), model, 1e-4)
    assert "already has" in command("fit", study_folder, "--add-to", "model.h5", "-o", "model.h5").err


def test_a_longer_run_is_added_up_to_the_model_s_end(model):
    grown = cv.add_runs(model, [synthetic.capsule(0.07, 0.75, times=np.linspace(0, 16, 81))])
    run = synthetic.capsule(0.07, 0.75)
    assert cv.shape_error(run, grown.predict(run.parameters)).max() <= grown.errors[-1] < 1e-4
    assert "keeps it up to t = 8" in grown.notes[-1]
    assert "after t = 8 are a forecast" in grown.predict(run.parameters, [12]).notes[-1]
