"""Reading a run and making a film, as a plain pyvista script does. The film needs imageio."""

from pathlib import Path

import numpy as np
import pyvista as pv

import capsule_viewer as cv

SIZE, FRAMES = (1920, 1080), 100
pv.vtk_verbosity("error")


def positions(index: Path) -> np.ndarray:
    """At its best: no array but the points is unpacked."""
    reader, frames = pv.PVDReader(index), []
    for frame in range(reader.number_time_points):
        reader.set_active_time_point(frame)
        reader.active_readers[0].disable_all_point_arrays()
        frames.append(reader.read()[0].points)
    return np.array(frames)


def film(fom: cv.Run, rom: cv.Run, path: Path, smooth: bool) -> None:
    """The same panes, walls, colours and labels, with meshes updated in place as pyvista's manual advises."""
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
