"""Parameters and the modulus from outlines whose truth is known."""

import itertools

import numpy as np
import pytest
import synthetic
from outlines import in_pixels, outline_of, save_as_imagej
from PIL import Image
from test_measures import TURNS, rows_of

import capsule_viewer as cv

TRUTH = {"Ca": 0.12, "a_over_l": 0.73}
RUN = synthetic.capsule(*TRUTH.values())
OUTLINE = outline_of(RUN)
ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def assert_found(found, truth=TRUTH, rel=0.003):
    assert found.determined, found.reason
    assert list(found.parameters.values()) == pytest.approx(list(truth.values()), rel=rel)


def test_the_solver_s_outlines_between_the_samples(reference, sample_model):
    for sign, run in zip([1, -1, 1, -1], reference("check"), strict=True):
        found = cv.identify(
            sample_model, outline_of(run) * [sign, 1] + [3, -7], viscosity=0.9, capsule_speed=0.01
        )
        assert found.determined
        assert found.parameters["Ca"] == pytest.approx(run.parameters["Ca"], rel=0.01)
        assert found.parameters["a_over_l"] == pytest.approx(run.parameters["a_over_l"], rel=0.001)
        ratio = np.diff(run.positions[-2:, :, 0].mean(axis=1))[0] / 0.04
        assert found.modulus == pytest.approx(0.9 * 0.01 / ratio / run.parameters["Ca"], rel=0.01)


def test_the_stated_deviation_is_the_real_one(model):
    found = [cv.identify(model, outline_of(RUN, noise=0.005, seed=seed)) for seed in range(50)]
    assert all(each.determined for each in found)
    for name, value in TRUTH.items():
        scores = np.array([(each.parameters[name] - value) / each.uncertainty[name] for each in found])
        assert np.mean(np.abs(scores) < 2) >= 0.88
        assert 0.7 < np.sqrt(np.mean(scores**2)) < 1.25


@pytest.mark.parametrize("noise", [0, 0.005])
def test_the_deviation_covers_the_error_of_a_model_of_few_runs(noise):
    study = cv.sample_study()

    def at(ca):
        return study[study.nearest({"Ca": ca, "a_over_l": 0.75})]

    model = cv.fit(cv.Study(map(at, (0.03, 0.08, 0.14)), study.channel))
    for ca in (0.04, 0.05, 0.1, 0.12):
        found = cv.identify(model, outline_of(at(ca), noise=noise))
        assert abs(found.parameters["Ca"] - ca) < 3 * found.uncertainty["Ca"] < 0.3 * ca


def test_neither_order_nor_origin_nor_direction_nor_tilt_nor_unit_matters(model):
    turn = np.array([[np.cos(0.07), np.sin(0.07)], [-np.sin(0.07), np.cos(0.07)]])
    outline = in_pixels(OUTLINE[::-1] * [-1, 1] @ turn)
    found = cv.identify(model, outline, width=400, viscosity=0.5, flow_speed=0.012)
    assert_found(found)
    assert found.radius == pytest.approx(0.73 * 200, rel=0.003)
    assert found.modulus == pytest.approx(0.05, rel=0.003)
    assert found.modulus_uncertainty / found.modulus == pytest.approx(
        found.uncertainty["Ca"] / 0.12, rel=0.01
    )
    np.testing.assert_allclose(found.section.min(axis=(0, 1)), outline.min(axis=0), atol=2)


def test_specks_of_dust_are_left_out(model):
    found = cv.identify(model, [*OUTLINE, [5, 5], [11, 0.2], [14, -1]])
    assert_found(found)
    assert found.strays.sum() == 3


@pytest.mark.parametrize(
    ("outline", "reason"),
    [
        (0.6 * CIRCLE / np.abs(CIRCLE).max(axis=1, keepdims=True), "cannot match"),
        (CIRCLE * [0.5, 0.8], "cannot match"),
        (np.random.default_rng(0).random((200, 2)), "cannot match"),
        (200 * OUTLINE, "channel's width"),
        (OUTLINE[:, ::-1], "flows along x"),
        (outline_of(synthetic.capsule(0.1, 0.82)), "outside them"),
        (outline_of(RUN, 25, noise=0.02), "does not determine Ca"),
        (OUTLINE[:5], "too few distinct points: 5"),
        (np.ones((40, 2)), "at least 16"),
    ],
)
def test_an_outline_that_fixes_nothing_gets_that_answer(model, outline, reason):
    found = cv.identify(model, outline, viscosity=1, flow_speed=1)
    assert not found.determined
    assert reason in found.reason
    assert found.modulus is None
    assert found.lines == [found.reason]
    assert found.parameters.keys() == found.uncertainty.keys() == TRUTH.keys()


def test_an_outline_without_its_rear_gets_no_number_but_half_of_one_does(reference, sample_model):
    for run in itertools.islice(reference("check"), 1, 3):
        points = outline_of(run, 300, noise=0.002)
        points -= points.mean(axis=0)
        front = cv.identify(sample_model, points[points[:, 0] > -0.2])
        assert not front.determined
        assert "Trace all of it" in front.reason
        assert_found(cv.identify(sample_model, points[points[:, 1] > 0]), run.parameters, rel=0.02)


def fitted(make, **values):
    """A model of the runs that `make` gives on a grid of the named parameters."""
    grid = [dict(zip(values, point, strict=True)) for point in itertools.product(*values.values())]
    return cv.fit(cv.Study([synthetic.changed(make(*at.values()), parameters=at) for at in grid], length=1))


def test_a_shape_that_does_not_depend_on_ca_does_not_determine_it():
    model = fitted(
        lambda _, size: synthetic.capsule(0.12, size), Ca=[0.1, 0.105, 0.11], a_over_l=[0.6, 0.7, 0.8]
    )
    assert "does not determine Ca" in cv.identify(model, OUTLINE).reason


def test_two_values_of_ca_with_one_shape_do_not_determine_it():
    model = fitted(lambda ca: synthetic.capsule(0.15 - 0.1 * (ca - 2) ** 2, 0.73), Ca=np.linspace(1, 3, 9))
    assert "match it about as well" in cv.identify(model, OUTLINE).reason


def test_a_model_that_has_not_settled_matches_only_at_a_given_time():
    model = cv.fit(synthetic.study(times=np.linspace(0, 0.6, 11)))
    outline = outline_of(synthetic.capsule(*TRUTH.values(), times=[0.6]))
    assert "not steady" in cv.identify(model, outline).reason
    assert_found(cv.identify(model, outline, time=0.6))


def test_five_parameters_of_which_two_act_alike_and_two_not_at_all():
    def make(soft, size, scale, *_):
        return synthetic.capsule(soft, size * scale, times=np.linspace(0, 8, 9))

    model = fitted(
        make, soft=[0.05, 0.1, 0.15], size=[0.6, 0.7, 0.8], scale=[0.9, 1, 1.1], p=[0, 1], q=[-1, 1]
    )
    assert not cv.identify(model, OUTLINE).determined
    found = cv.identify(model, OUTLINE, capillary="soft")
    assert found.determined
    assert found.parameters["soft"] == pytest.approx(0.12, rel=0.01)
    assert "does not determine size" in found.reason
    found = cv.identify(model, OUTLINE, known={"scale": 1, "p": 0, "q": 0.5})
    assert_found(found, {**TRUTH, "scale": 1, "p": 0, "q": 0.5}, rel=0.01)


@pytest.mark.parametrize("walls", [True, False])
def test_a_model_in_metres_that_flows_down_z_and_is_wound_inward(study, walls):
    def moved(run):
        positions = 5e-5 * (run.positions * [-1, 1, 1])[..., TURNS["z"]]
        return synthetic.changed(run, positions=positions, times=run.times / 400)

    geometry = {"channel": cv.Channel(5e-5, axis="z")} if walls else {"length": 5e-5}
    model = cv.fit(cv.Study(map(moved, study), **geometry))
    found = cv.identify(model, OUTLINE, viscosity=1, capsule_speed=2 - 0.73**2, model_speed=0.02)
    assert_found(found)
    assert found.modulus == pytest.approx(1 / 0.12, rel=0.005)
    with pytest.raises(cv.InputError, match="model speed"):
        cv.identify(model, OUTLINE, viscosity=1, capsule_speed=1)


def test_a_capsule_in_shear_seen_in_a_mirror(reference):
    runs = list(reference("shear"))
    found = cv.identify(cv.fit(cv.Study(runs, length=1)), outline_of(runs[3], frame=150) * [1, -1])
    assert_found(found, runs[3].parameters, rel=0.02)


def test_the_misfit_is_least_at_the_match(model):
    found = cv.identify(model, OUTLINE).misfit_map(21)
    least = np.unravel_index(found.values.argmin(), found.values.shape)
    assert [axis[i] for axis, i in zip(found.axes, least, strict=True)] == pytest.approx([0.12, 0.73])


@pytest.mark.parametrize(
    ("outline", "options", "message"),
    [
        ("outline.csv", {}, "cv.load_outline"),
        (OUTLINE.T, {}, r"Give \(points, 2\)"),
        ([[0, np.nan]], {}, "NaN"),
        (OUTLINE, {"width": -4}, "above zero"),
        (OUTLINE, {"viscosity": 1}, "one speed"),
        (OUTLINE, {"capillary": "G"}, "no parameter 'G'"),
        (OUTLINE, {"known": {"G": 1}}, "no parameter 'G'"),
        (OUTLINE, {"known": TRUTH}, "No parameter is left"),
    ],
)
def test_bad_input_is_refused(model, outline, options, message):
    with pytest.raises(cv.InputError, match=message):
        cv.identify(model, outline, **options)


@pytest.mark.parametrize(
    "text",
    [
        "X,Y\n1.5,2\n3,4.25\n7,6",
        "1.5\t2\n3\t4.25\n7\t6",
        "Capsule 7\n\ny (µm);x (µm)\n2;1,5\n4,25;3\n6;7",
        " ,Area,X,Y,Slice\n1,0,1.5,2,4\n2,0,3,4.25,4\n3,0,7,6,4",
        "y_px,x_px\n2,1.5\n4.25,3\n6,7",
        "index,shape-type,axis-0,axis-1\n0,path,2,1.5\n0,path,4.25,3\n0,path,6,7",
        "1 1.5 2\n2 3 4.25\n3 7 6",
    ],
)
def test_outlines_as_people_save_them(tmp_path, text):
    (file := tmp_path / "outline.csv").write_text(text, encoding="utf-8")
    assert cv.load_outline(file).tolist() == [[1.5, 2], [3, 4.25], [7, 6]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4,1,2\n9,3,4\n1,5,6", "Head them X and Y"),
        ("X,Y,Slice\n1,2,1\n3,4,2", "several slices"),
        ("X,Y,X,Y\n1,2,3,4", "several columns"),
    ],
)
def test_a_table_that_is_not_one_outline_is_refused(tmp_path, text, message):
    (file := tmp_path / "outline.csv").write_text(text)
    with pytest.raises(cv.InputError, match=message):
        cv.load_outline(file)


def test_the_command_identifies_and_draws_one_outline(command, model_file, tmp_path):
    file = save_as_imagej(in_pixels(OUTLINE), tmp_path / "a.csv")
    Image.new("I;16", (640, 480), 900).save(tmp_path / "a.tif")
    words = ("identify", model_file, file, "--width", 400, "--viscosity", 0.5, "--flow-speed", 0.012)
    found = command(*words, "--json", "-o", "match.svg").json()
    assert found["determined"]
    assert found["modulus"] == pytest.approx(0.05, rel=0.003)
    assert "<image" in (tmp_path / "match.svg").read_text(encoding="utf-8")
    assert " N/m" in command(*words).out
    assert "among the outlines" in command(*words, "-o", file).err
    assert len(cv.load_outline(file)) == 200


def test_a_folder_of_outlines_gives_one_table(command, model_file, tmp_path):
    (folder := tmp_path / "outlines").mkdir()
    save_as_imagej(in_pixels(OUTLINE), folder / "c2.csv")
    save_as_imagej(in_pixels(CIRCLE * [0.4, 0.8]), folder / "c10.csv")
    (folder / "=notes.txt").write_text("nothing")
    for _ in range(2):  # the second time, the table is in the folder
        assert command("identify", model_file, folder, "--width", 400, "-o", folder / "all.csv").status == 0
        rows = rows_of(folder / "all.csv")
        assert [(row["file"], row["determined"]) for row in rows] == [
            ("'=notes.txt", "no"),
            ("c2.csv", "yes"),
            ("c10.csv", "no"),
        ]
    assert float(rows[1]["Ca"]) == pytest.approx(0.12, rel=0.003)
    assert rows[2]["Ca"] == ""
    assert "among the outlines" in command("identify", model_file, folder, "-o", folder / "c2.csv").err
