"""Residuals, eigenvalues and the σ sweep, at the parameters that are shown."""

from capsule_viewer.base.work import Progress
from capsule_viewer.dynamics.named import STEPPED
from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.pipeline.diagnosis import Diagnosis, diagnose
from capsule_viewer.views.dynamics_plots import draw_diagnoses


class DynamicsTool(Tool):
    """Of the model's dynamics, or of ROM-A and ROM-B if it steps none."""

    wanted_height = 240

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.diagnoses: list[Diagnosis] = []
        self.plot = self.add_plot("dynamics")
        self.follow(workspace.fitted, workspace.moved, workspace.opened)

    def refresh(self) -> None:
        model, at = self.workspace.model, self.workspace.parameters
        if not model:
            self.plot.show_hint("The dynamics appear here once a model is fitted.")
            return
        names = [model.settings.dynamics] if model.settings.dynamics in STEPPED else ["affine", "kernel"]

        def work(progress: Progress) -> list[Diagnosis]:
            diagnoses: list[Diagnosis] = []
            for name in names:
                progress("Identifying the dynamics", len(diagnoses), len(names))
                diagnoses.append(diagnose(model, at, dynamics=name))
                _ = diagnoses[-1].sigma_sweep
            return diagnoses

        self.worker.start(work, self._take)

    def _take(self, diagnoses: list[Diagnosis]) -> None:
        self.diagnoses = diagnoses
        self.plot.show_figure(lambda figure: draw_diagnoses(figure, diagnoses))
