"""Using the window as a person does."""

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QToolBar

LEFT = Qt.MouseButton.LeftButton


def click(qtbot, widget):
    spot = widget.rect().center()
    spot.setX(8)  # on the box of a check box
    qtbot.mouseClick(widget, LEFT, pos=spot)


def click_tool_bar(qtbot, window, action):
    click(qtbot, window.findChild(QToolBar).widgetForAction(action))


def click_tab(qtbot, tabs, index):
    qtbot.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center())


def drag(qtbot, widget, start, end, keys=Qt.KeyboardModifier.NoModifier):
    qtbot.mousePress(widget, LEFT, keys, start)
    for share in (0.3, 0.6, 1):
        qtbot.mouseMove(widget, start + (end - start) * share)
    qtbot.mouseRelease(widget, LEFT, keys, end)


def along(widget, share):
    return QPoint(round(share * widget.width()), widget.height() // 2)


def type_into(qtbot, field, text):
    field.selectAll()
    qtbot.keyClick(field, Qt.Key.Key_Delete)
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def pick(qtbot, box, value):
    """Open a list, and choose the entry that has this value."""
    index = box.model().index(box.findData(value), 0)
    assert index.isValid(), value
    box.showPopup()
    box.view().setCurrentIndex(index)
    qtbot.keyClick(box.view(), Qt.Key.Key_Return)


def choose_file(action, path, set_options=lambda dialog: None):
    """Trigger an action or a button, accept its options if it asks for any, and answer its file dialog."""

    def answer():
        dialog = QApplication.activeModalWidget()
        if field := dialog.findChild(QLineEdit, "fileNameEdit"):
            dialog.setOption(dialog.Option.DontConfirmOverwrite)
            field.setText(str(path))
        else:
            set_options(dialog)
            QTimer.singleShot(0, answer)
        dialog.accept()

    QTimer.singleShot(0, answer)
    (action.trigger if hasattr(action, "trigger") else action.click)()


def picture(window):
    return np.array(window.viewport.plotter.image, int)


def written(window):
    """All the text in the 3D view."""
    scene = window.viewport.scene
    return " | ".join(text for tile in (*scene.panes, scene.footer) for text in tile.overlay.written)


def shape_on_screen(window, pane=-1):
    return np.array(window.viewport.scene.panes[pane].stage.membranes[-1].points)
