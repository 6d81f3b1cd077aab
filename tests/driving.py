"""Using the window as a person does."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit


def click(qtbot, widget):
    spot = widget.rect().center()
    spot.setX(8)  # on the box of a check box
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=spot)


def type_into(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def choose_file(action, path):
    """Trigger an action, and answer its file dialog."""

    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    QTimer.singleShot(0, answer)
    action.trigger()
