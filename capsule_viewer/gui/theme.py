"""One look on every platform, light or dark, to match the 3D view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from capsule_viewer.base.resources import RESOURCES
from capsule_viewer.gui.controls import HANDLE_WIDTH
from capsule_viewer.gui.dialogs import preferences
from capsule_viewer.views.style import THEMES

STYLE_SHEET = """
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QLabel#muted {{ color: {muted}; }}
QLabel#notes {{ border: 0 solid {warning}; border-left-width: 2px; padding-left: 6px; }}
QCheckBox::indicator:unchecked {{ width: 12px; height: 12px; border: 1px solid {muted}; }}
QCheckBox::indicator:unchecked:disabled {{ border-color: {rule}; }}
QLabel#title {{ font-weight: 600; padding: 6px 12px 0 12px; }}
QMainWindow::separator {{ background: {rule}; width: 1px; height: 1px; }}
QToolBar {{ border: none; border-bottom: 1px solid {rule}; padding: 2px 4px; spacing: 1px; }}
QToolBar::separator {{ background: {rule}; width: 1px; margin: 5px 7px; }}
QToolButton {{ border: none; border-radius: 4px; padding: 3px 4px; }}
QToolButton:hover, QToolButton:checked {{ background: {rule}; }}
QStatusBar {{ border-top: 1px solid {rule}; color: {muted}; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ padding: 4px 11px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:hover {{ color: {ink}; }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {rule}; }}
QFrame#banner {{ background: {wall}; border-left: 4px solid {warning}; border-bottom: 1px solid {rule}; }}
QPushButton#primary {{ background: {accent}; color: {paper}; border-radius: 4px; padding: 5px; }}
QPushButton#primary:disabled {{ background: {rule}; }}
QSlider::groove:horizontal {{ height: 4px; background: {rule}; border-radius: 2px; }}
QSlider::handle:horizontal {{ width: {handle}px; margin: -5px 0; border-radius: 7px; background: {accent}; }}
QSlider::handle:horizontal:focus {{ background: {ink}; }}
QSlider::handle:horizontal:disabled {{ background: {rule}; }}
QProgressBar {{ border: none; background: {rule}; border-radius: 4px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 4px; }}
"""


def preferred_theme() -> str:
    """The one last chosen, else the desktop's."""
    chosen = str(preferences().value("theme"))
    dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return chosen if chosen in THEMES else "dark" if dark else "light"


def apply_theme(window: QWidget, name: str) -> None:
    theme, role = THEMES[name], QPalette.ColorRole
    palette = QPalette(QColor(theme.panel))
    colours = {role.Base: theme.paper, role.PlaceholderText: theme.muted, role.Link: theme.series[1]}
    colours |= {
        role.Highlight: theme.accent,
        role.HighlightedText: theme.paper,
        role.AlternateBase: theme.wall,
    }
    for each, colour in colours.items():
        palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(each, QColor(theme.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#80" + theme.muted[1:]))
    palette.setColor(QPalette.ColorGroup.Disabled, role.Base, QColor(theme.panel))
    QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    window.setStyleSheet(STYLE_SHEET.format(**vars(theme), handle=HANDLE_WIDTH))
    window.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
