"""The choice of a taste, above the steering."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QWidget

from recomposer_app import theme
from recomposer_app.actions import Actions
from recomposer_app.editor import Editor
from recomposer_app.panels.controls import action_button
from recomposer_app.tastes import Tastes

AFTER_THE_FIRST_PAINT_MS = 50


class TasteRow(QWidget):
    def __init__(self, editor: Editor, tastes: Tastes, actions: Actions) -> None:
        super().__init__()
        self._editor, self._tastes = editor, tastes
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 4)
        self._row.addWidget(theme.label("Taste", "heading"), 1)
        self._row.addWidget(action_button(actions["Tastes…"]))
        editor.changed.connect(self._wait_for_crops)

    def _wait_for_crops(self) -> None:
        if self._editor.ranking:
            self._editor.changed.disconnect(self._wait_for_crops)
            QTimer.singleShot(AFTER_THE_FIRST_PAINT_MS, self, self._add_chooser)

    def _add_chooser(self) -> None:
        self._row.insertWidget(1, self._tastes.chooser(), 4)
