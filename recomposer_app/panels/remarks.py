"""The sentences about the crop. Pointing at one lights up its place in the photo."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from recomposer_app.display import Display
from recomposer_app.editor import Editor
from recomposer_app.sentences import Sentence, sentences


class Remark(QLabel):
    def __init__(self, sentence: Sentence, display: Display) -> None:
        self.sentence, self._display = sentence, display
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setText(sentence.text)
        self.setProperty("role", sentence.tone)
        if sentence.place:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn):
            self._display.set(spotlight=self.sentence.place)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._display.set(spotlight=None)
        return super().event(event)


class Remarks(QWidget):
    def __init__(self, editor: Editor, display: Display) -> None:
        super().__init__()
        self._editor, self._display = editor, display
        self.shown: list[Remark] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        editor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        said = sentences(self._editor)
        if said == [remark.sentence for remark in self.shown]:
            return
        for remark in self.shown:
            remark.clearFocus()
            remark.hide()
            remark.deleteLater()
        self.shown = [Remark(sentence, self._display) for sentence in said]
        for remark in self.shown:
            self._column.addWidget(remark)
