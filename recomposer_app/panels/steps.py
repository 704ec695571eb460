"""Numbered steps under a heading."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from recomposer_app import theme


class Steps(QWidget):
    def __init__(self, heading: str, steps: Iterable[str]) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 8, 0, 0)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(1, 1)
        grid.addWidget(theme.label(heading, "heading"), 0, 0, 1, 2)
        for number, step in enumerate(steps, 1):
            grid.addWidget(theme.label(f"{number}.", "muted"), number, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(theme.label(step, wrap=True), number, 1)
