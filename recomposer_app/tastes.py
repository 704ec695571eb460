"""The taste that the window ranks by. Its chooser and its dialog are loaded only after the first crops are shown."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from engine import TasteError
from recomposer_app.editor import Editor
from recomposer_app.preferences import Preferences
from recomposer_app.workers import Workers

if TYPE_CHECKING:
    from recomposer_app.taste import TasteChooser


class Tastes(QObject):
    """A taste named on the command line goes before the remembered one, and is not remembered."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, window: QWidget, editor: Editor, preferences: Preferences, workers: Workers) -> None:
        super().__init__(window)
        self._window, self._editor, self._preferences, self._workers = window, editor, preferences, workers
        self.choice: str | None = None
        """A name or a file."""

    def restore(self, named: str | None) -> None:
        self._use(named or self._preferences.get("taste", "") or None)

    def choose(self, choice: str | None) -> None:
        self._preferences.set("taste", choice or "")
        self._use(choice)

    def catch_up(self) -> None:
        """Another program may have learned the taste again, or deleted it."""
        self._use(self.choice)

    def chooser(self) -> TasteChooser:
        from recomposer_app.taste import TasteChooser

        chooser = TasteChooser()
        chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        chooser.taste = self.choice
        chooser.chosen.connect(self.choose)
        self.changed.connect(lambda: setattr(chooser, "taste", self.choice))
        return chooser

    def open_dialog(self) -> None:
        from recomposer_app.taste import open_taste_dialog

        path = self._editor.session.path
        dialog = open_taste_dialog(self._window, self._editor.recomposer, self._workers, path and path.parent)
        dialog.chosen.connect(self.choose, Qt.ConnectionType.UniqueConnection)

    def _use(self, choice: str | None) -> None:
        recomposer = self._editor.recomposer
        before = recomposer.taste
        try:
            recomposer.taste = self.choice = choice
        except TasteError as error:
            recomposer.taste = self.choice = None
            if choice == self._preferences.get("taste", ""):
                self._preferences.set("taste", "")
            self.failed.emit(f"The default taste is used in place of “{choice}”: {error}.")
        if recomposer.taste != before:
            self._editor.follow_taste()
        self.changed.emit()
