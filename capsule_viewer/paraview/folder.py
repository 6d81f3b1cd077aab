"""Writing the plugin as a folder that works by itself."""

import shutil
from importlib.metadata import files
from pathlib import Path

from capsule_viewer.base.errors import InputError
from capsule_viewer.base.resources import RESOURCES
from capsule_viewer.io.output import PathLike, replacing

PLUGIN = RESOURCES.parent / "plugins" / "CapsuleViewerPlugin.py"
LIBRARY = "CapsuleViewerLibrary"
PACKAGE = Path(__file__).parent.parent
LEFT_OUT = ("__pycache__", "__main__.py", "cli", "gui", "views", "plugins", "resources")
HOW_TO_LOAD = "Load it in ParaView with Tools > Manage Plugins > Load New."


def write_plugin(folder: PathLike) -> Path:
    """Write or replace the plugin and its library, and return the file to load. Other files are kept."""
    plugin = Path(folder).expanduser() / PLUGIN.name
    library = plugin.with_name(LIBRARY)
    _check_replaceable(plugin, library)
    with replacing(plugin) as draft:
        shutil.copyfile(PLUGIN, draft)
        package = draft.with_name(LIBRARY) / PACKAGE.name
        shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns(*LEFT_OUT))
        shutil.copytree(
            RESOURCES, package / RESOURCES.name, ignore=shutil.ignore_patterns("*.py", "__pycache__")
        )
        _copy_distribution("threadpoolctl", package.parent)  # ParaView lacks it, and fits slowly without it
        if library.exists():
            library.rename(draft.with_name("replaced"))
        package.parent.rename(library)
    return plugin


def _copy_distribution(name: str, library: Path) -> None:
    """With its licence."""
    for file in files(name) or ():
        if "__pycache__" not in file.parts:
            (library / file).parent.mkdir(exist_ok=True, parents=True)
            (library / file).write_bytes(file.read_binary())


def _check_replaceable(plugin: Path, library: Path) -> None:
    if plugin.parent.is_file():
        raise InputError(f"{plugin.parent} is a file. Give a folder for the plugin.")
    foreign = {
        plugin: plugin.exists() and not (plugin.is_file() and LIBRARY.encode() in plugin.read_bytes()),
        library: library.exists() and not (library / PACKAGE.name).is_dir(),
    }
    for path in filter(foreign.get, foreign):
        raise InputError(f"{path} is not as Capsule Viewer writes it, so it is kept. Choose another folder.")
