"""Running a real ParaView: Debian's, or the pvpython that CAPSULE_VIEWER_PVPYTHON names."""

import os
import shutil
import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).parent / "pvpython"


def program(name):
    pvpython = shutil.which(os.environ.get("CAPSULE_VIEWER_PVPYTHON") or "pvpython")
    assert pvpython, "There is no pvpython. Run scripts/test, or set CAPSULE_VIEWER_PVPYTHON."
    return Path(pvpython).with_name(name)


def run(*words, cwd=None):
    """Away from this environment, whose Python and VTK are not ParaView's."""
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL"))
    }
    environment |= {"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "PYTHONPATH": str(SCRIPTS), "PYTHONUTF8": "1"}
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done
