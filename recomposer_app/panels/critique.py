"""The Critique tab: the hint in words, and the composition report."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from engine import PATTERNS
from recomposer_app import theme
from recomposer_app.actions import Actions
from recomposer_app.critique import Critique
from recomposer_app.display import Display
from recomposer_app.panels.charts import AS_SHOT_COLOUR, CROP_COLOUR, Attributes, Pattern, Rating
from recomposer_app.panels.controls import action_button, row

SMALL_PRINT = (
    "The rating compares a frame with all photos, unlike the crop score. "
    "This report was learned from model-labelled ratings."
)


class CritiquePanel(QWidget):
    def __init__(self, critique: Critique, display: Display, actions: Actions) -> None:
        super().__init__()
        self._critique, self._display = critique, display
        self.advice, self.detail = theme.label(role="advice", wrap=True), theme.label(role="muted", wrap=True)
        self.apply = action_button(actions["Apply the Hint"], "primary")
        self.as_shot, self.cropped = Rating("As shot", AS_SHOT_COLOUR), Rating("This crop", CROP_COLOUR)
        self.attributes = Attributes()
        self.patterns = [Pattern(name) for name in PATTERNS]

        # Of one height whatever it says, so that the report below stays still.
        words = QVBoxLayout(hint := QWidget())
        hint.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 24)
        words.setContentsMargins(0, 0, 0, 0)
        words.setSpacing(3)
        self.advice.setMinimumHeight(self.apply.sizeHint().height())
        words.addLayout(row(self.advice, self.apply))
        words.addWidget(self.detail)
        words.addStretch()
        ratings, diagrams = QHBoxLayout(), QGridLayout()
        ratings.addWidget(self.as_shot)
        ratings.addWidget(self.cropped)
        diagrams.setSpacing(3)
        for place, pattern in enumerate(self.patterns):
            pattern.clicked.connect(partial(display.lay_over, pattern.name))
            diagrams.addWidget(pattern, *divmod(place, 4))

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(hint)
        column.addWidget(theme.label("Composition rating, from 1 to 5", "heading"))
        column.addLayout(ratings)
        column.addSpacing(10)
        column.addWidget(theme.label("How strongly each attribute shows", "heading"))
        column.addWidget(self.attributes)
        column.addSpacing(10)
        column.addWidget(theme.label("Each pattern’s weight in the rating", "heading"))
        column.addLayout(diagrams)
        column.addSpacing(6)
        column.addWidget(theme.label(SMALL_PRINT, "muted", wrap=True))
        critique.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        advice, report = self._critique.advice, self._critique.report
        self.advice.setText(advice.text if advice else "–")
        self.detail.setText(advice.detail if advice else "")
        self.apply.setVisible(self._critique.can_apply)
        self.as_shot.present(report.as_shot if report else None)
        self.cropped.present(report.cropped if report else None)
        self.attributes.present((report.cropped, report.as_shot) if report else None)
        for pattern in self.patterns:
            pattern.present(report.cropped if report else None, current=pattern.name == self._display.look.pattern)
