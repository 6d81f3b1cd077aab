"""One short run, written as solvers write it. Each writer returns the times that a reader should find."""

import json
import struct
import uuid

import h5py
import meshio
import numpy as np
import pyvista as pv
import scipy.io
import synthetic
from scipy.spatial import KDTree

RUN = synthetic.capsule(times=np.arange(12) / 4, level=1)
X, TRIANGLES, TIMES = RUN.positions.copy(), RUN.triangles.copy(), RUN.times.tolist()
COUNTS = list(range(len(X)))
BESIDE = np.array([0, 5.0, 0])  # where a second cell lies
LAYOUTS, PAIRS = [], []


def layout(writer):
    LAYOUTS.append(writer)
    return writer


def pair(writer):
    """Of two cells, the second moved by BESIDE."""
    PAIRS.append(writer)
    return writer


def assert_is(run, positions=X, triangles=TRIANGLES, atol=2e-5):
    """The same motion on the same outward triangles, however the vertices are numbered."""
    assert run.positions.shape == positions.shape
    numbers = KDTree(positions[0]).query(run.positions[0])[1]
    np.testing.assert_allclose(run.positions, positions[:, numbers], atol=atol)
    assert directed_edges(numbers[run.triangles]) == directed_edges(triangles)


def directed_edges(triangles):
    return sorted(map(tuple, triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()))


def rows(values, separator=" ", start=""):
    return "".join(start + separator.join(f"{each:.9g}" for each in row) + "\n" for row in values)


def surface(points, triangles=TRIANGLES):
    return pv.PolyData.from_regular_faces(np.array(points), np.array(triangles))


def both(points):
    return np.vstack([points, points + BESIDE]), np.vstack([TRIANGLES, TRIANGLES + len(points)])


def write_index(path, entries):
    lines = "".join(f'<DataSet timestep="{time}" file="{name}"/>\n' for time, name in entries)
    path.write_text(f'<VTKFile type="Collection"><Collection>\n{lines}</Collection></VTKFile>')


def strips(title, points, triangles):
    return (
        f"# vtk DataFile Version 4.2\n{title}\nASCII\nDATASET POLYDATA\nPOINTS {len(points)} double\n"
        f"{rows(points)}TRIANGLE_STRIPS {len(triangles)} {4 * len(triangles)}\n{rows(triangles, start='3 ')}"
    )


@pair
def hemocell(folder):
    """The cells change blocks, and their rows are in no order. The last block is empty."""
    rng = np.random.default_rng(0)
    for n, points in enumerate(X):
        (step := folder / "hdf5" / f"{500 * n:012d}").mkdir(parents=True)
        for block, cell in enumerate([n % 2, 1 - n % 2, None]):
            order = rng.permutation(0 if cell is None else len(points))
            with h5py.File(step / f"RBC.{500 * n:012d}.p.{block}.h5", "w") as file:
                file.attrs.update(iteration=[500 * n], dt=[5e-4], dx=[0.1])
                file["Position"] = (points + BESIDE * (cell or 0))[order].astype("f4")
                file["Velocity"] = np.ones((len(order), 3), "f4")
                file["Triangles"] = np.argsort(order)[TRIANGLES[: len(order) * 9]].astype("i4")
                file["Cell Id"] = np.full((len(order), 1), cell or 0, "f4")
                file["Vertex Id"] = order[:, None].astype("f4")
            with h5py.File(step / f"Fluid.{500 * n:012d}.p.{block}.h5", "w") as file:
                file["Velocity"] = rng.random((4, 5, 6, 3))
    return TIMES


@pair
def basilisk_vtk(folder):
    for n, (time, points) in enumerate(zip(TIMES, X, strict=True)):
        tensions = f"CELL_DATA {2 * len(TRIANGLES)}\nSCALARS T1 double 1\nLOOKUP_TABLE default\n"
        text = strips(f"Capsules at time {time:g}", *both(points)) + tensions + "0.5\n" * 2 * len(TRIANGLES)
        (folder / f"caps_T{n}.vtk").write_text(text)
    return TIMES


@layout
def basilisk_rows(folder):
    def line(time, values):
        return f"{time:g}," + ",".join(rows(values).splitlines()) + "\n"

    with_areas = np.column_stack([TRIANGLES, np.full(len(TRIANGLES), 0.013)])
    (folder / "mb_pos.csv").write_text("".join(map(line, TIMES, X)))
    (folder / "mb_tri.csv").write_text("".join(line(time, with_areas) for time in TIMES))
    return TIMES


@pair
def hemelb(folder):
    names = [
        uuid.UUID(int=each)
        for each in (0x1A2B3C4D5E6F708192A3B4C5D6E7F809, 0xF0E1D2C3B4A5968778695A4B3C2D1E0F)
    ]
    for n, points in enumerate(X):
        (step := folder / "Cells" / str(50 * n)).mkdir(parents=True)
        for cell, name in enumerate(names):
            surface(points + cell * BESIDE).save(step / f"{name}.vtp")
    return [50 * n for n in COUNTS]


@pair
def espresso(folder):
    for n, points in enumerate(X):
        for cell in range(2):
            (folder / f"cell{cell}_{n}.vtk").write_text(strips("Data", points + cell * BESIDE, TRIANGLES))
    return COUNTS


@pair
def mirheo(folder):
    """The two objects change places in the file."""
    for n, points in enumerate(X):
        vertices, faces = both(points)
        head = (
            f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\nproperty float x\n"
            f"property float y\nproperty float z\nelement face {len(faces)}\n"
            "property list int int vertex_index\nend_header\n"
        )
        body = np.roll(vertices, len(points) * (n in (4, 5, 9)), axis=0).astype("<f4").tobytes()
        body += b"".join(struct.pack("<4i", 3, *face) for face in faces)
        (folder / f"rbc_{n:05d}.ply").write_bytes(head.encode() + body)
    return COUNTS


@layout
def tecplot_shared_connectivity(folder):
    text = 'TITLE = "capsule"\nVARIABLES = "X", "Y", "Z", "Rest x"\n'
    for n, (time, points) in enumerate(zip(TIMES, X, strict=True)):
        text += f'ZONE T="membrane", N={len(points)}, E={len(TRIANGLES)}, DATAPACKING=POINT,\n'
        text += f"SOLUTIONTIME={time}, ZONETYPE=FETRIANGLE\n"
        if n:
            text += f"VARSHARELIST = ([4]=1), CONNECTIVITYSHAREZONE = 1\n{rows(points)}"
        else:
            text += rows(np.column_stack([points, points[:, 0]])) + rows(TRIANGLES + 1)
    (folder / "capsule.dat").write_text(text)
    return TIMES


@layout
def tecplot_shared_points(folder):
    text = 'VARIABLES = "X" "Y" "Z" "dx" "dy" "dz"\n'
    for n, (time, points) in enumerate(zip(TIMES, X, strict=True)):
        text += f'ZONE T="t = {time}", N={len(points)}, E={len(TRIANGLES)}, F=FEPOINT, ET=TRIANGLE\n'
        if n:
            text += f"VARSHARELIST = ([1, 2, 3]=1), CONNECTIVITYSHAREZONE = 1\n{rows(points - X[0])}"
        else:
            text += rows(np.hstack([points, 0 * points])) + rows(TRIANGLES + 1)
    (folder / "capsule.plt").write_text(text)
    return TIMES


@layout
def tecplot_blocks(folder):
    for n, (time, points) in enumerate(zip(TIMES, X, strict=True)):
        text = f'VARIABLES = "x"\n"y"\n"z"\n"T1"\nZONE STRANDID=1, SOLUTIONTIME={time}\n'
        text += f" Nodes={len(points)}, Elements={len(TRIANGLES)}, ZONETYPE=FETriangle\n DATAPACKING=BLOCK\n"
        text += " VARLOCATION=([4]=CELLCENTERED)\n DT=(SINGLE SINGLE SINGLE SINGLE )\n"
        text += rows(points.T.reshape(-1, 6)) + f"{len(TRIANGLES)}*0.5\n" + rows(TRIANGLES + 1)
        (folder / f"surf{n}.tec").write_text(text, newline="\r\n")
    return TIMES


@layout
def comsol_vtu(folder):
    mesh = surface(X[0]).cast_to_unstructured_grid()
    for time, points in sorted(zip(TIMES, X, strict=True), key=lambda each: -each[0]):
        for axis, moves in zip("XYZ", (points - X[0]).T, strict=True):
            mesh[f"Displacement_field,_{axis}_component_@_t={time:G}"] = moves
    mesh.save(path := folder / "export.vtu", binary=False)
    path.write_text(path.read_text().replace(" format=", " Format="))
    return TIMES


def comsol_table(path, sweep):
    names = [f"{q} (m) @ t={t:g}{setting}" for setting in sweep for t in TIMES for q in "uvw"]
    values = np.hstack([X[0], *[*(X - X[0])] * len(sweep)])
    head = f"% Model,caps.mph\n% Version,COMSOL 6.1.0.252\n% Nodes,{len(values)}\n% X,Y,Z,{','.join(names)}\n"
    path.write_text(head + rows(values, ","))


@layout
def comsol_text(folder):
    comsol_table(folder / "export.csv", [", A0=0.5, f0=50"])
    return TIMES


@layout
def dolfinx(folder):
    def item(name, shape):
        return f'<DataItem Dimensions="{shape[0]} {shape[1]}" Format="HDF">out.h5:{name}</DataItem>'

    pointer = "xpointer(/Xdmf/Domain/Grid[@GridType='Uniform'][1]/*[self::Topology or self::Geometry])"
    text = f"""<?xml version="1.0"?><!DOCTYPE Xdmf SYSTEM "Xdmf.dtd" []>
        <Xdmf Version="3.0" xmlns:xi="https://www.w3.org/2001/XInclude"><Domain>
        <Grid Name="mesh" GridType="Uniform">
        <Topology TopologyType="Triangle" NodesPerElement="3">
        {item("/Mesh/topology", TRIANGLES.shape)}</Topology>
        <Geometry GeometryType="XYZ">{item("/Mesh/geometry", X[0].shape)}</Geometry></Grid>"""
    with h5py.File(folder / "out.h5", "w") as file:
        file["Mesh/topology"], file["Mesh/geometry"] = TRIANGLES, X[0]
        for name, values in (("velocity", X[::-1]), ("u", X - X[0])):
            text += f'<Grid Name="{name}" GridType="Collection" CollectionType="Temporal">'
            for time, each in zip(TIMES, values, strict=True):
                file[place := f"/Function/{name}/{time:g}".replace(".", "_")] = each
                text += f"""<Grid Name="{name}" GridType="Uniform"><xi:include xpointer="{pointer}"/>
                    <Time Value="{time}"/><Attribute Name="{name}" AttributeType="Vector" Center="Node">
                    {item(place, each.shape)}</Attribute></Grid>"""
            text += "</Grid>"
    (folder / "out.xdmf").write_text(text + "</Domain></Xdmf>")
    return TIMES


@layout
def older_fenics(folder):
    text = '<Xdmf Version="3.0"><Domain><Grid Name="series" GridType="Collection" CollectionType="Temporal">'
    with h5py.File(folder / "d.h5", "w") as file:
        for n, time in enumerate(TIMES):
            arrays = {f"/Mesh/{n}/topology": TRIANGLES, f"/Mesh/{n}/geometry": X[0]}
            file.update(arrays := arrays | {f"/VisualisationVector/{n}": X[n] - X[0]})
            a, b, c = (f'<DataItem Format="HDF">d.h5:{name}</DataItem>' for name in arrays)
            text += f"""<Grid Name="mesh" GridType="Uniform"><Topology TopologyType="Triangle">{a}</Topology>
                <Geometry GeometryType="XYZ">{b}</Geometry><Time Value="{time}"/>
                <Attribute Name="f_17" AttributeType="Vector" Center="Node">{c}</Attribute></Grid>"""
    (folder / "d.xdmf").write_text(text + "</Grid></Domain></Xdmf>")
    return TIMES


@layout
def xdmf_of_meshio(folder):
    with meshio.xdmf.TimeSeriesWriter(folder / "out.xdmf", data_format="XML") as writer:
        writer.write_points_cells(X[0], [("triangle", TRIANGLES)])
        for time, points in zip(TIMES, X, strict=True):
            writer.write_data(time, point_data={"displacement": points - X[0]})
    return TIMES


@layout
def matlab(folder):
    arrays = {"coord": X.transpose(2, 1, 0), "connect": (TRIANGLES.T + 1).astype("u2"), "t": TIMES, "Ca": 0.1}
    scipy.io.savemat(folder / "result.mat", arrays, do_compression=True)
    return TIMES


@layout
def matlab_columns_by_axis(folder):
    columns = X.transpose(2, 1, 0).reshape(-1, len(X))
    scipy.io.savemat(folder / "result.mat", {"S": columns, "tri": TRIANGLES + 1.0})
    return COUNTS


@layout
def matlab_short_names(folder):
    scipy.io.savemat(folder / "run1.mat", {"P": X.transpose(1, 2, 0), "T": TRIANGLES + 1, "t": TIMES})
    return TIMES


@layout
def xdmf_mixed(folder):
    for n, points in enumerate(X):
        meshio.write_points_cells(
            folder / f"s{n}.xdmf", points, [("line", [[0, 1]]), ("triangle", TRIANGLES)]
        )
    return COUNTS


@layout
def positions_as_an_array(folder):
    for time, points in zip(TIMES, X, strict=True):
        (mesh := surface(X[0]))["current"] = points
        mesh.save(folder / f"x{time:.3f}.vtp")
    return TIMES


@layout
def two_formats(folder):
    for n, points in enumerate(X):
        for suffix in (".stl", ".vtk"):
            surface(points).save(folder / f"s{n}{suffix}")
    return COUNTS


@layout
def matlab_cells(folder):
    cells = np.empty(len(X), object)
    cells[:] = list(X)
    scipy.io.savemat(folder / "result.mat", {"out": {"V": cells, "F": TRIANGLES + 1.0, "time": TIMES}})
    return TIMES


@layout
def matlab_hdf5(folder):
    with h5py.File(folder / "result.mat", "w", userblock_size=512) as file:
        file.update({"X": X.transpose(0, 2, 1), "faces": TRIANGLES.T + 1.0, "time": np.array([TIMES])})
    return TIMES


@layout
def npz(folder):
    np.savez(folder / "run.npz", positions=X, velocities=np.gradient(X, axis=0), faces=TRIANGLES, t=TIMES)
    return TIMES


@layout
def npy_matrix_beside_a_mesh(folder):
    np.save(folder / "snapshots.npy", X.reshape(len(X), -1).T)
    np.save(folder / "times.npy", TIMES)
    meshio.write_points_cells(folder / "mesh.off", X[0], [("triangle", TRIANGLES)])
    return TIMES


@layout
def npy_displacements(folder):
    for n, points in enumerate(X):
        np.save(folder / f"disp_{n}.npy", points - X[0])
    surface(X[0]).save(folder / "reference.vtk")
    return COUNTS


@layout
def hdf5_groups(folder):
    with h5py.File(folder / "run.h5", "w") as file:
        file["mesh/connectivity"] = TRIANGLES
        for n, (time, points) in enumerate(zip(TIMES, X, strict=True)):
            file[f"step_{n}/nodes"], file[f"step_{n}/force"] = points, points[::-1]
            file[f"step_{n}"].attrs["time"] = time
    return TIMES


@layout
def classic_netcdf(folder):
    with scipy.io.netcdf_file(folder / "traj.nc", "w") as file:
        for name, size in {"frame": None, "vertex": X.shape[1], "face": len(TRIANGLES), "three": 3}.items():
            file.createDimension(name, size)
        file.createVariable("time", "d", ["frame"])[:] = TIMES
        file.createVariable("coordinates", "d", ["frame", "vertex", "three"])[:] = X
        file.createVariable("topology", "i", ["face", "three"])[:] = TRIANGLES
    return TIMES


@layout
def bare_tables(folder):
    (folder / "triangles.dat").write_text(rows(TRIANGLES))
    for n, points in enumerate(X):
        (folder / f"nodes{n}.dat").write_text(rows(points))
    return COUNTS


@layout
def spreadsheets(folder):
    (folder / "elements.csv").write_text(
        "id;n1;n2;n3\n" + rows(np.c_[1 : len(TRIANGLES) + 1, TRIANGLES + 1], ";")
    )
    for time, points in zip(TIMES, X, strict=True):
        text = "Membrane nodes\n\nNode;X [mm];Y [mm];Z [mm]\n" + rows(np.c_[1 : len(points) + 1, points], ";")
        (folder / f"shape_t{time:g}.csv").write_text(text.replace(".", ","), "utf-8-sig", newline="\r\n")
    return TIMES


@layout
def one_long_table(folder):
    (folder / "faces.txt").write_text(rows(TRIANGLES))
    values = np.column_stack([np.repeat(TIMES, X.shape[1]), X.reshape(-1, 3)])
    (folder / "trajectory.csv").write_text("time,x,y,z\n" + rows(values, ","))
    return TIMES


@layout
def rows_in_no_order(folder):
    (folder / "faces.txt").write_text(rows(TRIANGLES + 1))
    values = np.column_stack(
        [np.repeat(TIMES, X.shape[1]), [*range(1, X.shape[1] + 1)] * len(X), X.reshape(-1, 3)]
    )
    (folder / "dump.tsv").write_text(
        "t\tnode\tx\ty\tz\n" + rows(np.random.default_rng(0).permutation(values), "\t")
    )
    return TIMES


@layout
def numbered_and_tagged_triangles(folder):
    numbers = np.arange(len(TRIANGLES))
    (folder / "elements.dat").write_text(rows(np.c_[numbers, TRIANGLES, numbers % 2] + 1))
    for n, points in enumerate(X):
        lines = rows(np.c_[points, X[0]], start=" ")
        (folder / f"p{n}.dat").write_text("x (m) y (m) z (m) x0 (m) y0 (m) z0 (m)\n" + lines)
    return COUNTS


@layout
def pandas_defaults(folder):
    (folder / "faces.csv").write_text("0,1,2\n" + rows(TRIANGLES, ","))
    for n, points in enumerate(X):
        (folder / f"s{n}.csv").write_text("0,1,2\n" + rows(points, ","))
    return COUNTS


@layout
def lammps_dumps(folder):
    (folder / "faces.txt").write_text(rows(TRIANGLES, start="3 "))
    for n, points in enumerate(X):
        head = f"ITEM: TIMESTEP\n{n}\nITEM: ATOMS id type x y z\n"
        atoms = np.c_[1 + np.arange(len(points)), np.ones(len(points)), points]
        (folder / f"dump{n}.txt").write_text(head + rows(atoms[::-1]))
    return COUNTS


def _one_table(name, text, times):
    def writer(folder):
        (folder / "faces.txt").write_text(rows(TRIANGLES))
        (folder / "trajectory.dat").write_text(text)
        return times

    writer.__name__ = name
    return writer


FLAT = X.reshape(len(X), -1)
BLOCKS = "".join(f"# t = {time}\n{rows(points)}\n" for time, points in zip(TIMES, X, strict=True))
LAYOUTS += [
    _one_table("titled_blocks", BLOCKS, TIMES),
    _one_table("bare_blocks", rows(X.reshape(-1, 3)), COUNTS),
    _one_table("rows_after_their_time", rows(np.c_[TIMES, FLAT]), TIMES),
    _one_table("few_columns", rows(FLAT.T), COUNTS),
]


@layout
def unnamed_arrays_and_vtk_s_faces(folder):
    np.savez(folder / "run.npz", X, faces=surface(X[0]).faces, tspan=TIMES)
    return TIMES


@layout
def h5md(folder):
    with h5py.File(folder / "run.h5", "w") as file:
        file["connectivity/triangles"] = TRIANGLES
        for name, values in (("position", X), ("velocity", X[::-1])):
            file[f"particles/all/{name}/value"], file[f"particles/all/{name}/time"] = values, TIMES
    return TIMES


@layout
def vtk_series(folder):
    for n, points in enumerate(X):
        surface(points).cast_to_unstructured_grid().save(folder / f"s{n}.vtk")
    files = [{"name": f"s{n}.vtk", "time": time} for n, time in enumerate(TIMES)]
    (folder / "s.vtk.series").write_text(json.dumps({"file-series-version": "1.0", "files": files}))
    return TIMES


@layout
def time_in_field_data(folder):
    for n, (time, points) in enumerate(zip(TIMES, X, strict=True)):
        (mesh := surface(points)).field_data["TimeValue"] = [time]
        mesh.save(folder / f"membrane.{n}.vtp")
    return TIMES


@layout
def parallel_pieces(folder):
    for n, points in enumerate(X):
        for rank, part in enumerate(np.array_split(np.arange(len(TRIANGLES)), 2)):
            surface(points).extract_cells(part).save(folder / f"u_p{rank}_{n:06d}.vtu")
        pieces = "".join(f'<Piece Source="u_p{rank}_{n:06d}.vtu"/>' for rank in range(2))
        text = f'<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>{pieces}</PUnstructuredGrid></VTKFile>'
        (folder / f"u{n:06d}.pvtu").write_text(text)
    write_index(folder / "u.pvd", [(time, f"u{n:06d}.pvtu") for n, time in enumerate(TIMES)])
    return TIMES


@layout
def multiblock(folder):
    for n, points in enumerate(X):
        pv.MultiBlock({"capsule": surface(points), "wall": pv.Cylinder(radius=3)}).save(
            folder / f"all_{n}.vtm"
        )
    return COUNTS


@layout
def solid(folder):
    """Tetrahedra around one inner point."""
    cells = np.column_stack([np.full(len(TRIANGLES), X.shape[1]), TRIANGLES])
    for n, points in enumerate(X):
        meshio.write_points_cells(folder / f"body{n}.vtu", [*points, points.mean(axis=0)], [("tetra", cells)])
    return COUNTS


@layout
def step_folders(folder):
    for time, points in zip(TIMES, X, strict=True):
        (folder / f"{time:g}").mkdir()
        surface(points).save(folder / f"{time:g}" / "interface.vtp")
    return TIMES


def _of_meshio(suffix, **options):
    def write(folder):
        for n, points in enumerate(X):
            meshio.write_points_cells(folder / f"f_{n}{suffix}", points, [("triangle", TRIANGLES)], **options)
        return COUNTS

    write.__name__ = "_".join([suffix[1:], *(f"{key}_{value}" for key, value in options.items())])
    return write


LAYOUTS += [
    *map(_of_meshio, (".obj", ".off", ".inp", ".xdmf")),
    *(_of_meshio(suffix, binary=binary) for suffix in (".stl", ".ply", ".vtk") for binary in (True, False)),
    *(_of_meshio(".msh", file_format=version) for version in ("gmsh22", "gmsh")),
    _of_meshio(".vtu", compression="lzma"),
]
