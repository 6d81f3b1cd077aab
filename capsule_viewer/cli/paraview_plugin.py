"""`capsule-viewer paraview-plugin`."""

from argparse import ArgumentParser, Namespace

from capsule_viewer.cli.console import report
from capsule_viewer.cli.options import add_json
from capsule_viewer.paraview.folder import HOW_TO_LOAD, write_plugin


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="folder", help="the folder to write it in")
    add_json(parser)


def run(options: Namespace) -> None:
    plugin = write_plugin(options.output)
    report({"file": str(plugin)}, [f"Wrote {plugin}.", HOW_TO_LOAD], options.json)
