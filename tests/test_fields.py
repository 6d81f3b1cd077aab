"""Fields, laws and sections against closed forms."""

import numpy as np
import pytest
import pyvista as pv
import synthetic

import capsule_viewer as cv
from capsule_viewer.membrane.fields import FIELDS, field, marks, scalar_field
from capsule_viewer.membrane.laws import tensions
from capsule_viewer.membrane.material import LAWS, Material
from capsule_viewer.membrane.section import section
from capsule_viewer.membrane.topology import topology


def sheet(*stretches):
    """A unit square, stretched along x and y, and then turned and moved."""
    mesh = pv.Plane(i_resolution=3, j_resolution=4).triangulate()
    points = np.array(mesh.points, float)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    return cv.Run([points, points * [*stretches, 1] @ turn + 5], mesh.regular_faces, [0, 1])


def wound(triangles, share):
    flipped = np.random.default_rng(1).random(len(triangles)) < share
    return np.where(flipped[:, None], triangles[:, ::-1], triangles)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e4])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 1 - 1.2**-6),
        ({"law": "Skalak", "C": 10}, 1.2**2 - 1 + 10 * 1.2**2 * (1.2**4 - 1)),
        ({"law": "hooke", "nu": 0.25}, (1.2**2 - 1) * 1.25 / 0.75),
    ],
)
def test_an_inflated_sphere_has_the_closed_form_tension(options, expected, unit):
    points, triangles = synthetic.sphere()
    values = tensions(cv.Run(unit * np.array([points, 1.2 * points]), triangles, [0, 1]), **options)
    assert values.shape == (2, len(triangles), 2)
    np.testing.assert_allclose(values[0], 0, atol=1e-12)
    np.testing.assert_allclose(values[1], expected, rtol=1e-12)


def test_a_sheet_in_uniaxial_tension_is_free_across():
    run = sheet(1.5, 1.5**-0.5)
    np.testing.assert_allclose(tensions(run)[1] - [0, (1.5**3 - 1) / 1.5**1.5], 0, atol=1e-12)
    for name, value in {"stretch_max": 1.5, "stretch_min": 1.5**-0.5, "area_strain": 1.5**0.5 - 1}.items():
        np.testing.assert_allclose(field(run, name, 1), value)


@pytest.mark.parametrize("law", LAWS)
def test_tension_is_the_derivative_of_energy(law):
    material, step = Material(law, C=3, nu=0.3), 1e-6
    less, more = (field(sheet(1.3 + each, 0.9), "energy_density", 1, material)[0] for each in (-step, step))
    per_length = 1.3 if law == "hooke" else 0.9  # Hooke's tension is per stress-free length and stretch
    tension = field(sheet(1.3, 0.9), "tension_max", 1, material)[0]
    assert (more - less) / (2 * step) / per_length == pytest.approx(tension)


def test_the_smaller_tension_comes_first_where_skalak_reverses_them():
    assert (np.diff(tensions(sheet(0.7, 0.3), "skalak")[1]) > 0).all()


def test_the_stress_free_shape_may_be_a_ratio_vertices_or_a_run():
    points, triangles = synthetic.sphere()
    run = cv.Run([1.1 * points], triangles, [0])
    for reference in (1.1, points, cv.Run([points], triangles[::-1, ::-1], [0])):
        np.testing.assert_allclose(tensions(run, reference=reference), 1 - 1.1**-6)
    assert "pre-inflation ratio 1.1" in Material(reference=1.1).label


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"law": "rubber"}, "Choose from neo-hookean"),
        ({"reference": 0.03}, "1.03 for 3 %"),
        ({"reference": np.ones((4, 3))}, "4 vertices, not 162"),
        ({"reference": "rest.vtp"}, "not a shape"),
        ({"C": -1}, "above -0.5"),
        ({"nu": 1}, "between -1 and 1"),
    ],
)
def test_a_wrong_material_is_refused(options, message):
    with pytest.raises(cv.InputError, match=message):
        tensions(synthetic.capsule(), **options)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_curvature_of_an_ellipsoid_however_it_is_wound(share):
    points, triangles = synthetic.sphere(4)
    axes = np.array([1.3, 1.0, 0.8])
    points = points * axes
    support = np.sum(points**2 / axes**4, axis=1) ** -0.5
    exact = support**3 * (np.sum(axes**2) - np.sum(points**2, axis=1)) / (2 * np.prod(axes**2))
    errors = field(cv.Run([points], wound(triangles, share), [0]), "mean_curvature", 0) / exact - 1
    assert np.abs(errors).mean() < 0.003
    assert np.abs(errors).max() < 0.05


def test_curvature_has_no_value_on_a_rim():
    points, triangles = synthetic.sphere(3)
    cap = triangles[points[triangles, 2].min(axis=1) > 0.2]
    values = field(cv.Run([2 * points], cap[:, ::-1], [0]), "mean_curvature", 0)
    assert np.isnan(values[topology(cap).rim]).all()
    np.testing.assert_allclose(values[np.isfinite(values)], 0.5, rtol=0.01)


def test_velocity_is_exact_for_steady_acceleration_on_uneven_times():
    points, triangles = synthetic.sphere()
    times = np.array([0, 0.1, 0.5, 0.6, 2, 2.1])
    run = cv.Run(points + times[:, None, None] ** 2 * [0, 3, 4], triangles, times)
    np.testing.assert_allclose(scalar_field(run, "velocity")[:, 7], 10 * times, atol=1e-12)
    np.testing.assert_allclose(field(run, "relative_velocity"), 0, atol=1e-12)


@pytest.mark.parametrize("name", FIELDS)
def test_one_frame_and_many_agree(name):
    run = synthetic.capsule()
    values = field(run, name)
    assert values.shape[:2] == (41, {"vertices": 162, "triangles": 320}[FIELDS[name].on])
    for frames in (0, 17, -1, slice(3, 30, 4), slice(None, None, -3)):
        np.testing.assert_allclose(field(run, name, frames), values[frames], atol=1e-12)


def test_compression_and_the_peak_are_marked():
    assert marks(sheet(1.5, 0.7), 1).compressed.all()
    assert not marks(sheet(1.5, 1.0), 1).compressed.any()
    points, triangles = synthetic.sphere(3)
    pulled = points + np.maximum(points - 0.8, 0) * [0, 0, 2]
    assert marks(cv.Run([points, pulled], triangles, [0, 1]), 1).peak_point[2] > 0.8


def test_a_triangle_with_no_area_has_no_strain():
    points, triangles = synthetic.sphere()
    values = tensions(cv.Run([points, 2 * points], [*triangles, [0, 0, 1]], [0, 1]))
    assert np.isnan(values[:, -1]).all()
    assert np.isfinite(values[:, :-1]).all()


@pytest.mark.parametrize("height", [0, 0.6])
def test_a_section_of_a_sphere_is_a_closed_anticlockwise_circle(height):
    points, triangles = synthetic.sphere(4)
    starts, ends = section(points, triangles, [0, 0, height], [0, 0, 1]).transpose(1, 0, 2)
    assert sorted(map(tuple, starts)) == sorted(map(tuple, ends))
    np.testing.assert_allclose(starts[:, 2], height, atol=1e-15)
    assert np.cross(starts, ends)[:, 2].sum() / 2 == pytest.approx(np.pi * (1 - height**2), rel=0.004)
    assert section(points, triangles, [0, 0, 2], [0, 0, 1]).shape == (0, 2, 3)
