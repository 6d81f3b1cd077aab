"""ε(t), or its estimate where the solver has no run."""

from functools import partial

from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.error_plot import draw_errors, error_curves


class ErrorTool(Tool):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = self.add_plot("shape-error")
        self.follow(workspace.shown)

    def refresh(self) -> None:
        subject = self.workspace.subject
        if subject and error_curves(subject):
            self.plot.show_figure(partial(draw_errors, subject))
        elif subject and subject.rom:
            self.plot.show_hint("The error is measured at the solver's runs. Open the study, and choose one.")
        else:
            self.plot.show_hint(self.workspace.unfit or "The error appears here once a model is fitted.")
