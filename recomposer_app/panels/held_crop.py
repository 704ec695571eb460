"""Says how the crop in the photo's XMP bears on the one in view, and lets go of it."""

from PySide6.QtWidgets import QWidget

from recomposer_app import theme
from recomposer_app.actions import Actions
from recomposer_app.editor import Editor
from recomposer_app.panels.controls import action_button, row


class HeldCrop(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor = editor
        self.words = theme.label(role="muted", wrap=True)
        self.button = action_button(actions["Release the Lightroom Crop"])
        self.setLayout(layout := row(self.words, self.button))
        layout.setContentsMargins(0, 0, 0, 0)
        editor.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        self.words.setText(text := self._situation())
        self.setVisible(bool(text))

    def _situation(self) -> str:
        session = self._editor.session
        if not (self._editor.study and session.path and session.settings_of(session.path).bounds):
            return ""
        if session.history.edits.released:
            return "The Lightroom crop is released: crops may use the whole photo."
        if not session.enclosure:
            return ""
        if session.is_from_xmp(session.path):
            return "This is the Lightroom crop. Other aspects stay inside it."
        return f"{'Crops' if session.limit else 'Suggestions'} stay inside the dashed Lightroom crop, at its angle."
