"""The size and kind of a picture or film."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from capsule_viewer.gui.controls import check_box, choice, plain_label, row, select, whole_number
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.views.output import MOST_FRAMES, RATES, SIDES, Output
from capsule_viewer.views.symbols import symbol

PRESETS = {  # width, height and dots per inch
    "Slide, 1600 × 900": (*Output.size, 0),
    "Full HD, 1920 × 1080": (1920, 1080, 0),
    "Web, 800 × 450": (800, 450, 0),
    "Journal column, 85 mm at 600 dpi": (2008, 1300, 600),
    "Journal page, 175 mm at 600 dpi": (4134, 2200, 600),
}


class ExportDialog(QDialog):
    """It is kept, so that it remembers its choices."""

    def __init__(self, parent: QWidget, workspace: Workspace, film: bool) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.setWindowTitle("Export film" if film else "Export picture")
        self.preset = choice({name: name for name, (_, _, dpi) in PRESETS.items() if not (film and dpi)})
        self.preset.setMinimumWidth(250)
        self.sides = [whole_number(*SIDES, tip) for tip in ("Width", "Height")]
        self.dpi = whole_number(0, 4800, "Text is 8 points high when printed at this resolution", "automatic")
        self.transparent = check_box("Transparent background", "For PNG and TIFF")
        self.plot = check_box("Plot ε(t) under the view", "Where the error is known")
        self.plot.setChecked(Output.plot)
        self.over = choice({})
        self.frames = whole_number(1, MOST_FRAMES, "Over time, one for each snapshot by default", "automatic")
        self.fps = whole_number(*RATES, "Frames a second")
        self.fps.setValue(round(Output.fps))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        form = QFormLayout(self)
        form.addRow("Size", self.preset)
        form.addRow("Pixels", pixels := row(self.sides[0], plain_label("×"), self.sides[1]))
        pixels.addStretch()
        rows: dict[str, QWidget] = {"Dots per inch": self.dpi, "": self.transparent}
        for label, widget in (
            {"Over": self.over, "Frames": self.frames, "Per second": self.fps} if film else rows
        ).items():
            form.addRow(label, widget)
        form.addRow("", self.plot)
        form.addRow(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.preset.activated.connect(self._apply_preset)
        self._apply_preset()

    def ask(self) -> Output | None:
        model, chosen = self._workspace.model, self.over.currentData()
        options = {"Time": "time", "A turn around the capsule": "orbit"}
        options |= {"The mode's cycle": "mode"} if self._workspace.display.mode else {}
        for name, (low, high) in model.space.ranges.items() if model else ():
            options |= {f"The parameter {symbol(name)}": name} if low < high else {}
        self.over.clear()
        for text, value in options.items():
            self.over.addItem(text, value)
        select(self.over, chosen if chosen in options.values() else Output.over)
        if not self.exec():
            return None
        return Output(
            (self.sides[0].value(), self.sides[1].value()),
            self.dpi.value() or None,
            self.transparent.isChecked(),
            self.plot.isChecked(),
            self.over.currentData(),
            self.frames.value() if self.frames.value() > 1 else None,
            self.fps.value(),
        )

    def _apply_preset(self) -> None:
        for box, value in zip((*self.sides, self.dpi), PRESETS[self.preset.currentData()], strict=True):
            box.setValue(value)
