"""The runs that were found, each with a tick, and parameters that can be typed over."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QInputDialog, QTableWidget, QTableWidgetItem

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import quietly
from capsule_viewer.io.finding.numbering import natural

if TYPE_CHECKING:
    from capsule_viewer.io.finding.examining import Finding

FACTS = ("Snapshots", "Times", "State")
SHOWN, TYPED = Qt.ItemFlag.ItemIsEnabled, Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsSelectable


class RunTable(QTableWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.unticked: set[str] = set()
        self.warning = QColor()
        self.typed = False  # the parameters are the user's, and no longer follow the files
        self._runs: list[Finding] = []
        self._texts: dict[str, dict[str, str]] = {}  # by run and parameter
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(70)
        header.setMaximumSectionSize(320)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        header.sectionDoubleClicked.connect(self._ask_to_rename)
        self.itemChanged.connect(self._take)

    def show_runs(self, runs: Sequence["Finding"]) -> None:
        self._runs = sorted(runs, key=lambda run: natural(run.key))
        if not self.typed:
            self.names = list(dict.fromkeys(name for run in runs for name in run.parameters))
            self._texts = {}
        for run in runs:
            self._texts.setdefault(run.key, {k: f"{v:.15g}" for k, v in run.parameters.items()})
        self._fill()

    def parameters(self) -> dict[str, dict[str, float]]:
        """What the user has typed, if anything. A run that is not used may lack some."""
        found = {}
        for run in self._runs if self.typed else ():
            values = {name: _number(self._texts[run.key].get(name, "")) for name in self.names}
            lacking = [name for name, value in values.items() if not math.isfinite(value)]
            if not lacking:
                found[run.key] = values
            elif not (run.fault or run.key in self.unticked):
                raise InputError(f"Type a number for {lacking[0]} of {run.key}, or untick that run.")
        return found

    def ask_for_parameter(self) -> None:
        name, accepted = QInputDialog.getText(self, "Add a parameter", "Its name, such as Ca:")
        if accepted:
            self.rename(None, name.strip())

    def rename(self, old: str | None, new: str) -> None:
        """With no `old` name, a parameter is added. With no `new` one, it is removed."""
        if new not in self.names and (old or new):
            names = [new if name == old else name for name in self.names] if old else [*self.names, new]
            self.names, self.typed = list(filter(None, names)), True
            for texts in self._texts.values():
                texts[new] = texts.pop(old or "", "")
            self._fill()
            self.changed.emit()

    def _ask_to_rename(self, column: int) -> None:
        for old in self.names[column - 1 : column] if column else ():
            new, accepted = QInputDialog.getText(
                self, "Parameter", "Its name, or none to remove it:", text=old
            )
            if accepted:
                self.rename(old, new.strip())

    def _fill(self) -> None:
        """Cells are changed in place, so that typing goes on undisturbed."""
        with quietly(self):
            self.setRowCount(len(self._runs))
            self.setColumnCount(1 + len(self.names) + len(FACTS))
            self.setHorizontalHeaderLabels(["Run", *self.names, *FACTS])
            for row, run in enumerate(self._runs):
                used = not (run.fault or run.key in self.unticked)
                state = (
                    "cannot be used"
                    if run.fault
                    else "incomplete"
                    if run.losses
                    else ""
                    if used
                    else "left out"
                )
                values = (self._texts[run.key].get(name, "") for name in self.names)
                facts = (str(run.snapshots), run.source.span) if run.source else ("", "")
                for column, text in enumerate((run.key, *values, *facts, state)):
                    if (item := self.item(row, column)) is None:
                        self.setItem(row, column, item := QTableWidgetItem())
                    item.setText(text)
                    item.setFlags(SHOWN | TYPED if 0 < column <= len(self.names) else SHOWN)
                    item.setForeground(self.palette().text() if used else self.palette().placeholderText())
                    if not column:
                        item.setFlags(SHOWN if run.fault else SHOWN | Qt.ItemFlag.ItemIsUserCheckable)
                        item.setCheckState(Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
                if item and (run.fault or run.losses):
                    item.setForeground(self.warning)
        for column in range(self.columnCount() - 1):
            self.setColumnWidth(column, 16 + max(self.sizeHintForColumn(column), self._heading_width(column)))

    def _heading_width(self, column: int) -> int:
        return self.horizontalHeader().sectionSizeHint(column)

    def _take(self, item: QTableWidgetItem) -> None:
        key = self._runs[item.row()].key
        if item.column():
            self._texts[key][self.names[item.column() - 1]], self.typed = item.text(), True
        elif item.checkState() == Qt.CheckState.Checked:
            self.unticked.discard(key)
        else:
            self.unticked.add(key)
        self.changed.emit()


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
