"""The File menu's report."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from capsule_viewer.base.work import Progress
from capsule_viewer.gui.child import in_child
from capsule_viewer.gui.dialogs import folder_to_open
from capsule_viewer.gui.jobs import imported
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.io.output_folder import LEDGER


def write_report(parent: QWidget, workspace: Workspace) -> None:
    """Of the window's model and membrane law, with the run nearest to its parameters in detail."""
    chosen = folder_to_open(parent, "Choose where to write the report")
    study, model, session = workspace.study, workspace.model, workspace.session()
    if not (chosen and study and model):
        return
    folder = Path(chosen) if Path(chosen, LEDGER).exists() else Path(chosen, "report")
    at = study.sources[study.nearest(workspace.parameters)].parameters

    def write(progress: Progress) -> None:
        report = imported("capsule_viewer.views.report.writing").report
        job = partial(
            report, study, folder, at, model=model, material=session.display.material, origin=session
        )
        in_child(job, progress)

    workspace.export(str(folder), write)
