"""A 1080p film of FOM against ROM, beside a plain off-screen pyvista loop. The loop needs imageio."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyvista as pv

import capsule_viewer as cv

SIZE, FRAMES = (1920, 1080), 100
AT = {"Ca": 0.1, "a_over_l": 0.85}


def ours(study: cv.Study, model: cv.Model, path: Path) -> None:
    cv.render(study, path, AT, model=model, size=SIZE, frames=FRAMES, plot=False)


def plain_loop(study: cv.Study, model: cv.Model, path: Path, smooth: bool = True) -> None:
    """The same panes, walls, colours and labels, with meshes updated in place as pyvista's manual advises."""
    fom, rom = study[study.nearest(AT)], model.predict(AT)
    errors = 100 * np.linalg.norm(fom.positions - rom.positions, axis=2)
    plotter = pv.Plotter(off_screen=True, shape=(1, 2), window_size=SIZE, border=False)
    if not smooth:
        plotter.disable_anti_aliasing()
    meshes = [
        pv.PolyData.from_regular_faces(run.positions[0].copy(), run.triangles.copy()) for run in (fom, rom)
    ]
    meshes[1]["Vertex error, %"] = errors[0].copy()
    styles = [{"color": "#2f74b8"}, {"cmap": "magma_r", "clim": (0, errors.max())}]
    walls, titles = [], []
    for pane, (mesh, style) in enumerate(zip(meshes, styles, strict=True)):
        plotter.subplot(0, pane)
        mesh.compute_normals(cell_normals=False, inplace=True)
        plotter.add_mesh(mesh, **style).prop.interpolation = "phong"
        box = pv.Box((-1.3, 1.3, -1, 1, -1, 1)).extract_cells([2, 3, 4, 5])
        walls.append(plotter.add_mesh(box, color="#eef1f6", culling="front", show_edges=True, lighting=False))
        titles.append(plotter.add_text("", font_size=12))
        plotter.enable_parallel_projection()
    plotter.add_axes()
    plotter.link_views()
    plotter.open_movie(path, framerate=25, macro_block_size=1)
    for frame in np.linspace(0, len(fom.times) - 1, FRAMES).round().astype(int):
        x = fom.positions[frame, :, 0].mean()
        for name, run, mesh, wall, title in zip(
            ("FOM", "ROM"), (fom, rom), meshes, walls, titles, strict=True
        ):
            mesh.points[:] = run.positions[frame]
            mesh.compute_normals(cell_normals=False, inplace=True)
            wall.position = x, 0, 0
            title.set_text("upper_left", f"{name}\n{run.parameters.label}, t = {run.times[frame]:g}")
        meshes[1]["Vertex error, %"][:] = errors[frame]
        plotter.camera.position, plotter.camera.focal_point = (x - 4.1, 2.4, 8.8), (x, 0, 0)
        plotter.camera.up, plotter.camera.parallel_scale = (0, 1, 0), 1.9
        plotter.write_frame()
    plotter.close()


def timed(film: Callable[[cv.Study, cv.Model, Path], None], folder: Path) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of CPU with the encoder's, and megabytes."""
    pv.vtk_verbosity("error")
    study, model, path = cv.sample_study(), cv.load_model(folder / "model.h5"), folder / "film.mp4"
    _ = pv.Plotter  # both import it
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    film(study, model, path)
    return time.perf_counter() - start, sum(os.times()[:4]) - cpu, path.stat().st_size / 1e6


def main(folder: Path) -> None:
    cv.fit(cv.sample_study()).save(folder / "model.h5")
    films = {
        "cv.render": ours,
        "pyvista loop": plain_loop,
        "pyvista loop, jagged edges": partial(plain_loop, smooth=False),
    }
    print(f"{f'{FRAMES} frames':<28}{'s':>7}{'CPU s':>8}{'MB':>6}{'time over ours':>16}")
    first = None
    for name, film in films.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, cpu, size = process.submit(timed, film, folder).result()
        first = first or seconds
        print(f"{name:<28}{seconds:7.1f}{cpu:8.1f}{size:6.1f}{seconds / first:16.1f}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
