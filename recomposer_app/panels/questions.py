"""Asking before something is lost."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def confirm(parent: QWidget, question: str, verb: str, go_ahead: Callable[[], object], refusal: str = "Cancel") -> None:
    """The refusal is the default, so a stray Enter does no harm."""
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=question)
    box.setWindowTitle("Recomposer")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(refusal, QMessageBox.ButtonRole.RejectRole))
    box.accepted.connect(go_ahead)
    box.open()
