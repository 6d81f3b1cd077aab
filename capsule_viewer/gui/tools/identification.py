"""An outline over its micrograph, with the best match and the misfit over the parameters."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QPushButton

from capsule_viewer.base.work import Progress
from capsule_viewer.gui.controls import NumberField, choice, plain_label
from capsule_viewer.gui.dialogs import file_to_open
from capsule_viewer.gui.tool import Tool
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.io.outline import load_outline
from capsule_viewer.io.table import TABLE_SUFFIXES
from capsule_viewer.pipeline.identification import TOLERANCE, Identification, identify
from capsule_viewer.pipeline.probing import varied_names
from capsule_viewer.views.outline_plot import (
    IMAGE_SUFFIXES,
    Micrograph,
    draw_match,
    draw_misfit,
    load_micrograph,
    micrograph_beside,
)
from capsule_viewer.views.symbols import symbol

SPEEDS = {"Flow, m/s": "flow_speed", "Capsule, m/s": "capsule_speed"}
HOPELESS = 0.5  # of ℓ: past this misfit, its map is noise
START = "Open the mid-plane outline of a steady capsule: a table of points, with x along the flow."


class IdentificationTool(Tool):
    wanted_height = 280

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.found: Identification | None = None
        self._outline: str | None = None
        self._image: str | Path | None = None
        self.plot, self.misfit_plot = self.add_plot("match"), self.add_plot("misfit")
        self.open_outline, self.open_image = QPushButton("Outline…"), QPushButton("Micrograph…")
        self.show_match = QPushButton("Show this capsule")
        self.result = plain_label(wrap=True)
        self.channel_width, self.pixel_size = (
            NumberField("2, if in ℓ"),
            NumberField("1, if in pixels"),
        )
        self.viscosity, self.speed, self.speed_kind = (
            NumberField("for Gs"),
            NumberField("for Gs"),
            choice(SPEEDS),
        )
        self.speed_kind.setMinimumContentsLength(9)
        self.tolerance, self.capillary = NumberField(f"{TOLERANCE:g}"), choice({}, "The parameter that is Ca")
        self.channel_width.setToolTip("The channel's full width, in the outline's unit")
        self.pixel_size.setToolTip("The size of the micrograph's pixel, in the outline's unit")
        self.tolerance.setToolTip("The largest difference of shape in a match, as a share of ℓ")
        self._lay_out()
        self.open_outline.clicked.connect(self._choose_outline)
        self.open_image.clicked.connect(self._choose_image)
        self.show_match.clicked.connect(lambda: self.found and workspace.move_to(self.found.parameters))
        fields = (self.channel_width, self.pixel_size, self.viscosity, self.speed, self.tolerance)
        self.follow(workspace.opened, workspace.fitted, self.speed_kind.activated, self.capillary.activated)
        self.follow(*(field.entered for field in fields))

    def _lay_out(self) -> None:
        buttons = QHBoxLayout()
        buttons.addWidget(self.open_outline)
        buttons.addWidget(self.open_image)
        self.form.addRow(buttons)
        self.form.addRow("Channel width", self.channel_width)
        self.form.addRow("Viscosity, Pa s", self.viscosity)
        self.form.addRow(self.speed_kind, self.speed)
        self.form.addRow("Ca is", self.capillary)
        self.form.addRow("Pixel size", self.pixel_size)
        self.form.addRow("Tolerance", self.tolerance)
        self.form.addRow(self.result)  # below the fields, which so stay put as it comes and goes
        self.form.addRow(self.show_match)

    def refresh(self) -> None:
        model, outline, image, pixel_size = (
            self.workspace.model,
            self._outline,
            self._image,
            self.pixel_size.value(),
        )
        self._clear(START if model else "An outline can be matched once a model is fitted.")
        self._offer_names(varied_names(model) if model else [])
        if not (model and outline):
            return
        settings = {
            "width": self.channel_width.value(),
            "tolerance": self.tolerance.value(),
            "capillary": self.capillary.currentData(),
        }
        if None not in (self.viscosity.value(), self.speed.value()):
            settings |= {
                "viscosity": self.viscosity.value(),
                self.speed_kind.currentData(): self.speed.value(),
            }
        given = {name: value for name, value in settings.items() if value is not None}

        def work(progress: Progress) -> tuple[Identification, Micrograph | None]:
            progress(f"Matching {Path(outline).name}", 0, 0)
            found = identify(model, load_outline(outline), **given)
            return found, load_micrograph(image, pixel_size) if image else None

        self.worker.start(work, lambda result: self._take(*result))

    def _clear(self, hint: str) -> None:
        self.worker.cancel()
        self.found = None
        self.plot.show_hint("" if self._outline and self.workspace.model else hint)
        self.misfit_plot.show_hint("")
        self.form.setRowVisible(self.result, False)
        self.form.setRowVisible(self.pixel_size, bool(self._image))
        self.show_match.setEnabled(False)

    def _offer_names(self, names: list[str]) -> None:
        if names != [self.capillary.itemData(index) for index in range(1, self.capillary.count())]:
            self.capillary.clear()
            for name in (None, *names):
                self.capillary.addItem(name or "", name)
        self.form.setRowVisible(self.capillary, bool(names) and "Ca" not in names)

    def _take(self, found: Identification, micrograph: Micrograph | None) -> None:
        self.found = found
        self.result.setText("\n".join(found.lines_with(symbol)).replace(" %", "\N{NBSP}%"))
        self.form.setRowVisible(self.result, True)
        self.show_match.setEnabled(found.determined)
        self.plot.show_figure(partial(draw_match, found, micrograph))
        if found.misfit > HOPELESS:
            return
        self.worker.start(
            lambda progress: found.misfit_map(progress=progress),
            lambda misfit: self.misfit_plot.show_figure(partial(draw_misfit, found, misfit)),
        )

    def _choose_outline(self) -> None:
        if path := file_to_open(self, "Open an outline", _kinds("Tables", TABLE_SUFFIXES)):
            self._outline, self._image = path, micrograph_beside(path)
            self.refresh()

    def _choose_image(self) -> None:
        if path := file_to_open(self, "Open the outline's micrograph", _kinds("Pictures", IMAGE_SUFFIXES)):
            self._image = path
            self.refresh()


def _kinds(title: str, suffixes: tuple[str, ...]) -> str:
    return f"{title} (*{' *'.join(suffixes)});;All files (*)"
