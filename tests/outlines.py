"""Outlines of runs, cut by VTK and so independently of the product's own section."""

import numpy as np
import pyvista as pv


def outline_of(run, count=200, noise=0.0, seed=0, frame=-1):
    """Points at random along the section by z = 0, in no order."""
    random = np.random.default_rng(seed)
    mesh = pv.PolyData.from_regular_faces(run.positions[frame].copy(), run.triangles.copy())
    cut = mesh.slice("z", origin=(0, 0, 1e-9))
    starts, ends = np.array(cut.points, float)[cut.lines.reshape(-1, 3)[:, 1:].T, :2]
    lengths = np.linalg.norm(ends - starts, axis=1)
    chosen = random.choice(len(lengths), count, p=lengths / lengths.sum())
    points = starts[chosen] + random.random((count, 1)) * (ends - starts)[chosen]
    return points + random.normal(0, noise, points.shape)


def in_pixels(points, width=400):
    """As in a picture of a channel that is `width` pixels wide."""
    return (points - points.mean(axis=0)) * [width / 2, -width / 2] + [310, 240]


def save_as_imagej(points, path):
    rows = (f"{n},0,97.5,{x:.3f},{y:.3f}" for n, (x, y) in enumerate(points, 1))
    path.write_text("\n".join([" ,Area,Mean,X,Y", *rows]))
    return path
