"""One light look on every platform, to match the white 3D view."""

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from capsule_viewer.base.resources import RESOURCES
from capsule_viewer.gui.controls import HANDLE_WIDTH
from capsule_viewer.views.display import ACCENT, INK, MUTED, PAPER, RULE

PANEL, DISABLED = "#f4f6f9", "#9aa4b1"
STYLE_SHEET = f"""
QLabel#heading {{ font-weight: 600; padding-bottom: 3px; border-bottom: 1px solid {RULE}; }}
QLabel#muted {{ color: {MUTED}; }}
QToolBar {{ border: none; border-bottom: 1px solid {RULE}; padding: 2px 6px; spacing: 2px; }}
QFrame#banner {{ background: #fdecea; border-bottom: 1px solid #e8b4ae; }}
QPushButton#primary {{
    background: {ACCENT}; color: {PAPER}; border: none; border-radius: 4px; padding: 6px;
}}
QPushButton#primary:hover, QPushButton#primary:focus {{ background: #1d4f88; }}
QPushButton#primary:disabled {{ background: {RULE}; }}
QSlider::groove:horizontal {{ height: 4px; background: {RULE}; border-radius: 2px; }}
QSlider::handle:horizontal {{
    width: {HANDLE_WIDTH}px; margin: -5px 0; border-radius: 7px; background: {ACCENT};
}}
QSlider::handle:horizontal:focus {{ background: {INK}; }}
QSlider::handle:horizontal:disabled {{ background: {RULE}; }}
QProgressBar {{ border: none; background: {RULE}; border-radius: 4px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 4px; }}
"""


def apply_theme(application: QApplication) -> None:
    role, palette = QPalette.ColorRole, QPalette(QColor(PANEL))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(each, QColor(INK))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    palette.setColor(role.PlaceholderText, QColor(MUTED))
    palette.setColor(role.Highlight, QColor(ACCENT))
    palette.setColor(role.HighlightedText, QColor(PAPER))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(STYLE_SHEET)
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
