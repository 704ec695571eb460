"""The look: neutral greys that leave the colour to the photo."""

import tomllib
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel

RESOURCES = files("recomposer_app.resources")

SURROUND = "#171717"
PANEL = "#242424"
CONTROL = "#333333"
RAISED = "#444444"
TEXT = "#e4e4e4"
MUTED = "#a3a3a3"
DISABLED = "#6a6a6a"
ACCENT = "#79b2f7"
WARNING = "#f0b65e"
GOOD = "#7fd1a5"
HINT = "#ffd84d"

_ICONS = tomllib.loads((RESOURCES / "icons.toml").read_text(encoding="utf-8"))
_SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="72" height="72" viewBox="0 0 24 24"><path d="{path}"
fill="none" stroke="{stroke}" stroke-width="2.1" stroke-linecap="round" stroke-linejoin="round"/></svg>"""


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)
    role = QPalette.ColorRole
    palette = QPalette(QColor(CONTROL), QColor(PANEL))
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        SURROUND: (role.Base, role.HighlightedText),
        CONTROL: (role.ToolTipBase, role.AlternateBase),
        MUTED: (role.PlaceholderText,),
        ACCENT: (role.Highlight, role.Accent, role.Link),
    }.items():
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(DISABLED))
    application.setPalette(palette)
    sheet = Template((RESOURCES / "theme.qss").read_text(encoding="utf-8"))
    marks = {name: Path(str(RESOURCES / f"{name}.svg")).as_posix() for name in ("up", "down", "tick")}
    application.setStyleSheet(
        sheet.substitute(
            marks, surround=SURROUND, panel=PANEL, control=CONTROL, raised=RAISED, text=TEXT, muted=MUTED,
            disabled=DISABLED, accent=ACCENT, warning=WARNING, good=GOOD,
        )
    )  # fmt: skip
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))


def icon(name: str, colour: str = TEXT) -> QIcon:
    """One of icons.toml."""
    result = QIcon()
    for mode, stroke in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, DISABLED)):
        pixmap = QPixmap()
        pixmap.loadFromData(_SVG.format(path=_ICONS[name], stroke=stroke).encode())
        result.addPixmap(pixmap, mode)
    return result


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup. `role` picks its style in theme.qss."""
    result = QLabel(wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    return result
