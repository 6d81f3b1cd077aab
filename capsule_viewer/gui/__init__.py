"""The desktop window."""

import os

os.environ["QT_API"] = "pyside6"  # before pyvistaqt, which would try PyQt5 first
