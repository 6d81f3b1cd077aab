"""Controls for the membrane's law and its stress-free shape."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from capsule_viewer.base.errors import InputError
from capsule_viewer.gui.controls import NumberField, choice, quietly
from capsule_viewer.gui.dialogs import file_to_open
from capsule_viewer.gui.workspace import Workspace
from capsule_viewer.io.loading import load
from capsule_viewer.membrane.material import LAWS

SHAPES = {"First snapshot": "first", "Pre-inflated": "ratio", "A mesh file…": "mesh"}


class MaterialControls:
    """Rows of a form, which show and change the workspace's one material."""

    def __init__(self, workspace: Workspace, form: QFormLayout, parent: QWidget) -> None:
        self._workspace, self._form, self._parent = workspace, form, parent
        self._reader = workspace.add_worker(cancellable=True)
        self.law = choice({label: law for law, label in LAWS.items()})
        self.shape = choice(SHAPES, "The shape in which the membrane bears no stress")
        self.C, self.nu, self.ratio = NumberField(), NumberField(), NumberField()
        self.ratio.setToolTip("The first snapshot's size over the stress-free size, such as 1.03")
        rows = {
            "Law": self.law,
            "C": self.C,
            "Poisson's ratio": self.nu,
            "Stress-free": self.shape,
            "Ratio": self.ratio,
        }
        for label, widget in rows.items():
            form.addRow(label, widget)
        self.law.activated.connect(lambda: self._change(law=self.law.currentData()))
        self.C.entered.connect(lambda: self._change(C=self.C.value()))
        self.nu.entered.connect(lambda: self._change(nu=self.nu.value()))
        self.ratio.entered.connect(lambda: self._change(reference=self.ratio.value()))
        self.shape.activated.connect(self._choose_shape)
        workspace.display_changed.connect(self._show)
        self._show()

    def _choose_shape(self) -> None:
        if self.shape.currentData() != "mesh":
            self._change(reference={"first": None, "ratio": 1.0}[self.shape.currentData()])
            return
        path, subject = (
            file_to_open(self._parent, "Open the stress-free shape", "All files (*)"),
            self._workspace.subject,
        )
        self._show()
        if path and subject:
            material = self._workspace.display.material
            self._reader.start(
                lambda progress: replace(material, reference=load(path, progress=progress)).stress_free(
                    subject.run
                ),
                lambda vertices: self._change(reference=vertices),
            )

    def _change(self, **changes: Any) -> None:
        try:
            self._workspace.change_display(material=replace(self._workspace.display.material, **changes))
        except InputError as error:
            self._workspace.failed.emit(str(error))
            self._show()

    def _show(self) -> None:
        material = self._workspace.display.material
        inflated = isinstance(material.reference, float)
        shape = "first" if material.reference is None else "ratio" if inflated else "mesh"
        with quietly(self.law, self.shape):
            self.law.setCurrentIndex(self.law.findData(material.law))
            self.shape.setCurrentIndex(self.shape.findData(shape))
        for field, value, shown in (
            (self.C, material.C, material.law == "skalak"),
            (self.nu, material.nu, material.law == "hooke"),
            (self.ratio, material.reference if inflated else 1.0, inflated),
        ):
            field.set_value(value)
            self._form.setRowVisible(field, shown)
