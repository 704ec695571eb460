"""The live score, and the ranked suggestions beside the photo as shot."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from engine import WHOLE
from recomposer_app import reframing, theme
from recomposer_app.actions import Actions
from recomposer_app.editor import SUGGESTIONS, Editor
from recomposer_app.panels.cards import Card


class Score(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.value, self.gain = theme.label(role="score"), theme.label(role="muted")
        self.value.setToolTip("From 1 to 5. It ranks crops of this photo, not photos.")
        self.value.setFixedWidth(42)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.value)
        row.addWidget(self.gain, 1, Qt.AlignmentFlag.AlignVCenter)
        editor.rescored.connect(self._refresh)

    def _refresh(self) -> None:
        study, score = self._editor.study, self._editor.score
        self.value.setText(f"{score:.1f}" if study else "–")
        self.gain.setText(f"crop score, out of 5  ·  as shot {self._editor.score_as_shot:.1f}" if study else "")


class Suggestions(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor = editor
        self.cards = [Card(str(rank + 1), f"Suggestion {rank + 1}") for rank in range(SUGGESTIONS)]
        self.as_shot = Card("As shot", "Leave as shot")
        names = (*(f"Take Suggestion {rank + 1}" for rank in range(SUGGESTIONS)), "Leave as Shot")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for place, (card, name) in enumerate(zip((*self.cards, self.as_shot), names, strict=True)):
            card.clicked.connect(actions[name].trigger)
            grid.addWidget(card, *divmod(place, 3))
        editor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        study, ranking, current = self._editor.study, self._editor.ranking, self._editor.suggestion
        if study:
            is_whole = reframing.same(self._editor.session.crop, WHOLE)
            self.as_shot.present(study.thumbnail, self._editor.score_as_shot, current=is_whole and not current)
        else:
            self.as_shot.present(None)
        for rank, card in enumerate(self.cards):
            if ranking and rank < len(ranking.suggestions):
                suggestion = ranking.suggestions[rank]
                flaw = " ".join(suggestion.warnings)
                card.present(ranking.thumbnails[rank], suggestion.score, current=suggestion is current, flaw=flaw)
            else:
                card.present(None)
