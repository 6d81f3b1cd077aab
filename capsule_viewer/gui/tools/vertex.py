"""The history of the vertex that was clicked."""

from functools import partial

from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.history_plot import History, draw_histories, vertex_histories


class VertexTool(Tool):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot = self.add_plot("vertex")
        self._asked: object = None
        self.follow(workspace.shown, workspace.display_changed)

    def refresh(self) -> None:
        subject, display, vertex = (
            self.workspace.subject,
            self.workspace.display,
            self.workspace.display.vertex,
        )
        if self._asked == (asked := (subject, vertex, display.colour, display.material)):
            return
        self._asked = asked
        if vertex is None or not subject:
            self.worker.cancel()
            self.plot.show_hint("Click the membrane to follow a vertex through the run.")
            return

        def show(histories: list[History]) -> None:
            if histories:
                self.plot.show_figure(partial(draw_histories, subject, vertex, histories))
            else:
                self.plot.show_hint("The mesh changes during this run, so a vertex cannot be followed.")

        self.worker.start(partial(vertex_histories, subject, display, vertex), show)
