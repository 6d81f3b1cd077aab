"""Start a pvserver, by the command that follows the usual arguments, and work in it."""

import os
import socket
import subprocess
import sys

from looking import DATA, PLUGIN, column, finish, load, seen, simple, vertices

with socket.create_server(("127.0.0.1", 0)) as spare:
    port = spare.getsockname()[1]
server = subprocess.Popen([*sys.argv[3:], f"--server-port={port}"], stdout=subprocess.PIPE, text=True)
try:
    next(line for line in server.stdout if "Accepting connection" in line)
    seen["remote"] = simple.Connect("127.0.0.1", port).IsRemote()
    load()
    model = simple.CapsuleModelReader(FileName=str(DATA / "model.h5"), Parameters=[0.07, 0.65], EndTime=12)
    seen["model"] = vertices(model, 12.0)
    simple.LoadPlugin(PLUGIN, remote=False, ns=vars(simple))
    study = simple.CapsuleStudyReader(FileName=str(DATA / "packed.h5"))
    whole = simple.CapsuleROM(Input=study, AllRuns=1)
    whole.Parameter1, whole.Parameter2 = 0.07, 0.65
    seen["listed"], seen["whole"] = list(whole.Parameters), vertices(whole, 4.0)
    seen["error"] = column(simple.CapsuleShapeError(Input=study, Reference=model), "error")
finally:
    server.kill()
finish()
os._exit(0)  # ParaView would say goodbye to the server
