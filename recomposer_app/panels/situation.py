"""A few words on something that overrules the crop in view, beside the button that ends it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from recomposer_app import theme
from recomposer_app.editor import Editor
from recomposer_app.panels.controls import action_button, row
from recomposer_app.session import Session


class Situation(QWidget):
    """It is hidden while `describe` has nothing to say."""

    def __init__(self, editor: Editor, describe: Callable[[Session, Path], str], action: QAction, role: str) -> None:
        super().__init__()
        self._editor, self._describe = editor, describe
        self.words, self.button = theme.label(role=role, wrap=True), action_button(action)
        self.setLayout(layout := row(self.words, self.button))
        layout.setContentsMargins(0, 0, 0, 0)
        editor.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        session = self._editor.session
        self.words.setText(text := self._describe(session, session.path) if self._editor.study and session.path else "")
        self.setVisible(bool(text))
