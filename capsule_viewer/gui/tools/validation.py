"""Leave-one-out errors, and where to run the solver next."""

import numpy as np

from capsule_viewer.base.work import Progress
from capsule_viewer.gui.controls import choice, plain_label
from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.membrane.parameters import Parameters
from capsule_viewer.membrane.study import nearest_sample
from capsule_viewer.pipeline.validation import Validation, validate
from capsule_viewer.views.sample_plots import shown_columns
from capsule_viewer.views.symbols import in_symbols
from capsule_viewer.views.validation_plots import draw_validation


class ValidationTool(Tool):
    wanted_height = 270

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.validation: Validation | None = None
        self.plot, self.summary = self.add_plot("validation"), plain_label(wrap=True)
        self.proposals = choice({}, "Where the error estimate is largest. Choose one to see the ROM there")
        self.form.addRow(self.summary)
        self.form.addRow(plain_label("Run the solver next at", "muted"))
        self.form.addRow(self.proposals)
        self.proposals.activated.connect(lambda index: workspace.move_to(self._proposed[index]))
        self.plot.clicked.connect(self._go_to_run)
        self._proposed: list[Parameters] = []
        self.follow(workspace.fitted, workspace.opened)

    def refresh(self) -> None:
        self.validation, model = None, self.workspace.model
        self.summary.clear()
        self.proposals.clear()
        if not model or len(model.space.samples) < 2:
            self.plot.show_hint("Validation needs a model of two or more runs.")
            return

        def work(progress: Progress) -> tuple[Validation, list[Parameters]]:
            validation = validate(model, progress=progress)
            return validation, validation.proposals()

        self.plot.show_hint("Leaving each run out in turn…")
        self.worker.start(work, lambda result: self._take(*result))

    def _take(self, validation: Validation, proposals: list[Parameters]) -> None:
        self.validation, self._proposed, errors = validation, proposals, 100 * validation.errors
        odd = [
            in_symbols(validation.model.space.sample(run))
            for run in np.flatnonzero(validation.outliers).tolist()
        ]
        lines = [
            f"Median ε: {np.median(errors):.2g} % of ℓ",
            f"Worst ε: {errors.max():.2g} % of ℓ",
            *(f"{label} disagrees with its neighbours." for label in odd),
        ]
        self.summary.setText("\n".join(lines))
        self.proposals.addItems([in_symbols(each) for each in proposals])
        self.plot.show_figure(lambda figure: draw_validation(figure, validation, proposals))

    def _go_to_run(self, axes: int, x: float, y: float) -> None:
        if self.validation and axes < 2:
            space = self.validation.model.space
            places = self.validation.coordinates if axes else space.samples[:, shown_columns(space)]
            self.workspace.move_to(space.sample(nearest_sample(places, np.array([x, y])[: places.shape[1]])))
