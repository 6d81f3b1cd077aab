"""Replay the trace and reopen the state of session.py."""

import runpy

from looking import finish, load, seen, simple, vertices

load()
runpy.run_path("trace.py")
seen["traced"] = vertices(simple.FindSource("model.h5"), 12.0)
simple.Delete(simple.FindSource("model.h5"))
simple.LoadState("state.pvsm")
for name, time in {"model.h5": 12.0, "study": 4.0, "whole": 4.0, "rom": 10.0}.items():
    seen[name] = vertices(simple.FindSource(name), time)
finish()
