"""What the scripts in this folder share. They run in ParaView, and leave what they saw in a file."""

import json
import sys
from pathlib import Path

from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

PLUGIN, DATA = sys.argv[1], Path(sys.argv[2])
seen = {}


def load():
    simple.LoadPlugin(PLUGIN, ns=vars(simple))


def vertices(proxy, time):
    proxy.UpdatePipeline(time)
    points = servermanager.Fetch(proxy).GetPoints()
    return vtk_to_numpy(points.GetData()).tolist() if points else []


def column(proxy, name):
    proxy.UpdatePipeline(0.0)
    return vtk_to_numpy(servermanager.Fetch(proxy, idx=1).GetColumnByName(name)).tolist()


def finish():
    Path("seen.json").write_text(json.dumps(seen))
