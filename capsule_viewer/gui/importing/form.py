"""The choices of reading, as a form. An empty field leaves its choice to the files."""

import re
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QStyle, QWidget

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import NumberField, Panel, choice, plain_label, select, whole_number
from capsule_viewer.gui.dialogs import file_to_open
from capsule_viewer.io.choices import NONE, Choices
from capsule_viewer.membrane.channel import AXES, Channel

OPTIONS = {  # as messages name them, and as the dialog does
    "--time-step": "Time step",
    "--end-time": "End time",
    "--files": "Files",
    "--parameter-table": "Parameter table",
    "--cell": "Cell",
    "--displacement": "Displacement",
    "--box": "Periodic box",
    "--mesh": "Mesh file",
    "--array positions=NAME": "Vertices",
    "--channel-axis": "Along",
    "--channel-centre": "Centre",
    "--wall": "Wall mesh",
}
ARRAY_LABELS = {"positions": "Vertices", "triangles": "Triangles", "times": "Times"}
OPTION = re.compile(rf"({'|'.join(OPTIONS)})( NAME)?")


def in_own_words(message: str) -> str:
    """With the form's fields in place of the command line's options."""
    return OPTION.sub(lambda match: f"“{OPTIONS[match[1]]}”", message).replace("--leave-out", "untick it")


class TextField(QLineEdit):
    entered = Signal()

    def __init__(self, placeholder: str, tip: str) -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self.setToolTip(tip)
        self.editingFinished.connect(self.entered)

    def value(self) -> str | None:
        return self.text().strip() or None

    def set_value(self, value: object) -> None:
        self.setText(
            " ".join(f"{each:.12g}" for each in value) if isinstance(value, tuple) else str(value or "")
        )

    def numbers(self, label: str) -> tuple[float, ...]:
        try:
            return tuple(float(word.rstrip(",;").replace(",", ".")) for word in self.text().split())
        except ValueError:
            raise InputError(f"{label} is {self.text()!r}. Give numbers, with spaces between them.") from None


class PathField(TextField):
    def __init__(self, tip: str) -> None:
        super().__init__("as found", tip)
        icon = self.style().standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
        self.browse = self.addAction(icon, QLineEdit.ActionPosition.TrailingPosition)
        self.browse.triggered.connect(self._browse)

    def value(self) -> str | None:
        text = super().value()
        return str(Path(text).expanduser().absolute()) if text and text != NONE else text

    def _browse(self) -> None:
        if path := file_to_open(self, self.toolTip(), "All files (*)"):
            self.setText(path)
            self.entered.emit()


class ChoicesForm(Panel):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, NumberField | TextField] = {
            "files": TextField("all", "Read only these files, such as rbc_*"),
            "parameter_table": PathField("A CSV or xlsx table with a row for each run"),
            "time_step": NumberField("as found", "The time from one number in the files' names to the next"),
            "end_time": NumberField("the last", "Later snapshots are left out"),
            "displacement": TextField("as found", "The array to add to the points, or none"),
            "wall": PathField("The channel's walls, as a mesh"),
            "length": NumberField(
                "automatic", "Errors are divided by it. By default, the half-width or the radius"
            ),
            "mesh": PathField("The mesh of snapshots that have no triangles"),
        }
        self.arrays = {
            role: TextField("as found", f"The array that holds the {role}") for role in ARRAY_LABELS
        }
        self.cell = whole_number(0, 10**6, "One of several cells in the files", "all")
        self.box = TextField("as found", "The box's length, or its lengths in x, y and z")
        self.half_width = NumberField("as found", "Or a round channel's radius, in the units of the files")
        self.half_height = NumberField("the same", "Of a rectangular channel")
        self.section = choice({"square or rectangular": "square", "round": "round"})
        self.axis = choice({"x, or as it travels": "x"} | {axis: axis for axis in AXES[1:]})
        self.centre = TextField("0 0 0", "A point on the channel's axis")
        self._arrange()
        texts = (*self.fields.values(), *self.arrays.values(), self.box, self.centre)
        for field in (*texts, self.half_width, self.half_height):
            field.entered.connect(self.changed)
        for signal in (self.cell.valueChanged, self.section.activated, self.axis.activated):
            signal.connect(self.changed)
        self.changed.connect(self._enable)

    def choices(self) -> Choices:
        channel = None
        if (half_width := self.half_width.value()) is not None:
            shape = self.half_height.value(), self.section.currentData(), self.axis.currentData()
            channel = Channel(half_width, *shape, self.centre.numbers("Centre") or Channel.centre)
        return Choices(
            cell=self.cell.value() or None,
            box=self.box.numbers("Periodic box"),
            arrays={role: name for role, field in self.arrays.items() if (name := field.value())},
            channel=channel,
        ).changed(**{name: field.value() for name, field in self.fields.items()})

    def set_choices(self, choices: Choices) -> None:
        for name, field in self.fields.items():
            field.set_value(getattr(choices, name))
        for role, text in self.arrays.items():
            text.set_value(choices.arrays.get(role))
        self.cell.setValue(choices.cell or 0)
        self.box.set_value(choices.box)
        channel = choices.channel or Channel(1)
        self.half_width.set_value(channel.half_width if choices.channel else None)
        self.half_height.set_value(channel.half_height)
        self.centre.set_value(channel.centre if any(channel.centre) else None)
        select(self.section, channel.section)
        select(self.axis, channel.axis)
        self._enable()

    def _enable(self) -> None:
        for widget in (self.half_height, self.section, self.axis, self.centre):
            self.form.setRowVisible(widget, self.half_width.value() is not None)

    def _arrange(self) -> None:
        own = self.fields
        groups: dict[str, dict[str, QWidget]] = {
            "Runs": {"Files": own["files"], "Parameter table": own["parameter_table"]},
            "Time": {"Time step": own["time_step"], "End time": own["end_time"]},
            "Channel": {
                "Half-width": self.half_width,
                "Half-height": self.half_height,
                "Section": self.section,
            }
            | {
                "Along": self.axis,
                "Centre": self.centre,
                "Wall mesh": own["wall"],
                "Length ℓ": own["length"],
            },
            "Membrane": {"Cell": self.cell, "Displacement": own["displacement"], "Periodic box": self.box},
            "Bare arrays": {"Mesh file": own["mesh"]}
            | {ARRAY_LABELS[role]: field for role, field in self.arrays.items()},
        }
        for title, rows in groups.items():
            heading = plain_label(title)
            heading.setStyleSheet(f"font-weight: 600; padding-top: {8 * bool(self.form.rowCount())}px")
            self.form.addRow(heading)
            for label, widget in rows.items():
                self.form.addRow(label, widget)
