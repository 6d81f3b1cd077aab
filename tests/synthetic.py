"""Capsules with closed-form motion, and folders of them as a solver writes."""

import itertools

import numpy as np
import pyvista as pv

import capsule_viewer as cv

TIMES = np.linspace(0, 8, 41)


def sphere(level=2):
    mesh = pv.Icosphere(radius=1, nsub=level)
    points = np.array(mesh.points, float)
    return points / np.linalg.norm(points, axis=1, keepdims=True), mesh.regular_faces.astype(np.int64)


def capsule(softness=0.1, radius=0.8, times=TIMES, level=2):
    """A sphere that travels along x, and relaxes to a bullet."""
    points, triangles = sphere(level)
    x, y, z = points.T
    bullet = np.column_stack([-(y**2 + z**2), 0 * x, 0 * x])
    stretch = points * [1, -0.5, -0.5]
    time = np.asarray(times, float)[:, None, None]
    shape = points + softness * (2 * bullet * (1 - np.exp(-time)) + stretch * (1 - np.exp(-2 * time)))
    positions = radius * shape + (2 - radius**2) * time * [1, 0, 0]
    return cv.Run(positions, triangles, times, {"Ca": softness, "a_over_l": radius})


def tank_treading(period=5.0, times=TIMES, level=2):
    """An ellipsoid that keeps its shape while its membrane turns."""
    points, triangles = sphere(level)
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(-2j * np.pi * np.asarray(times)[:, None] / period)
    positions = np.stack([1.4 * turned.real, 0.7 * turned.imag, points[:, 2] + 0 * turned.real], axis=2)
    return cv.Run(positions, triangles, times, {"period": period})


def slipper(run, onset=0.1):
    """A second regime: above Ca = `onset`, the capsule also leans over and drifts off the axis."""
    softness, radius = run.parameters.values()
    x, y, _ = run.positions[0].T / radius
    lean = np.column_stack([y + x * y, 0.5 + x**2, 0 * x]) * (1 - np.exp(-run.times / 1.5))[:, None, None]
    return changed(run, positions=run.positions + (softness > onset) * radius * (0.1 + softness) * lean)


def study(softnesses=(0.05, 0.1, 0.15), radii=(0.6, 0.7, 0.8), **options):
    runs = [capsule(*values, **options) for values in itertools.product(softnesses, radii)]
    return cv.Study(runs, cv.Channel(1.0))


def changed(run, **arrays):
    kept = {name: getattr(run, name) for name in ("positions", "triangles", "times", "parameters")}
    return cv.Run(**kept | arrays)


def write_run(run, folder):
    folder.mkdir(parents=True)
    entries = ""
    for frame, time in enumerate(run.times):
        mesh = pv.PolyData.from_regular_faces(run.positions[frame].copy(), run.triangles.copy())
        for name, values in run.fields.items():
            mesh[name] = values[frame].copy()
        mesh.save(folder / f"capsule_{frame:04d}.vtp")
        entries += f'<DataSet timestep="{time:g}" file="capsule_{frame:04d}.vtp"/>'
    (folder / "capsule.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>'
    )
    return folder


def write_study(runs, parent):
    for run in runs:
        write_run(run, parent / "_".join(f"{name}{value:g}" for name, value in run.parameters.items()))
    return parent
