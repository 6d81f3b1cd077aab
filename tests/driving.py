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


def pick(qtbot, box, value):
    """Open a list, and click the entry that has this value."""
    index = box.model().index(box.findData(value), 0)
    assert index.isValid(), value
    box.showPopup()
    box.view().scrollTo(index)
    spot = box.view().visualRect(index).center()
    qtbot.mouseClick(box.view().viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert box.currentIndex() == index.row() or not box.view().isVisible()


def choose_file(action, path):
    """Trigger an action or a button, accept any options as they are, and answer the file dialog."""

    def answer():
        dialog = QApplication.activeModalWidget()
        if field := dialog.findChild(QLineEdit, "fileNameEdit"):
            field.setText(str(path))
        else:
            QTimer.singleShot(0, answer)
        dialog.accept()

    QTimer.singleShot(0, answer)
    (action.trigger if hasattr(action, "trigger") else action.click)()
