"""A folder that is typed or browsed for."""

import os
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPushButton, QWidget

from recomposer_app.opening import pictures_folder
from recomposer_app.panels.controls import named, row


class FolderField(QWidget):
    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.text = named(QLineEdit(), name)
        self.text.textChanged.connect(self.changed)
        button = named(QPushButton("Choose…", autoDefault=False), f"Choose the {name.lower()}")
        button.clicked.connect(self.browse)
        self.setLayout(layout := row(self.text, button))
        layout.setContentsMargins(0, 0, 0, 0)

    def path(self, beside: Path) -> Path | None:
        """None if nothing is typed. A bare name is a folder in `beside`."""
        text = self.text.text()
        return beside / os.path.expanduser(text) if text.strip() else None  # noqa: PTH111 (Path's raises on "~nobody")

    def browse(self) -> None:
        start = self.text.text() or str(pictures_folder())
        if name := QFileDialog.getExistingDirectory(self, self.text.accessibleName(), start):
            self.text.setText(name)
            self.text.setModified(True)
