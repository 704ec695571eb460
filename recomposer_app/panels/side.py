"""The panel beside the photo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabWidget, QVBoxLayout, QWidget

from recomposer_app.actions import Actions
from recomposer_app.critique import Critique
from recomposer_app.display import Display
from recomposer_app.editor import Editor
from recomposer_app.panels.remarks import Remarks
from recomposer_app.panels.situation import Situation
from recomposer_app.panels.steering import SteeringPanel
from recomposer_app.panels.suggestions import Score, Suggestions
from recomposer_app.panels.taste_row import TasteRow
from recomposer_app.panels.why import Why
from recomposer_app.sentences import on_the_lightroom_crop, on_the_review
from recomposer_app.tastes import Tastes

CRITIQUE = 2


class SidePanel(QTabWidget):
    def __init__(self, editor: Editor, display: Display, critique: Critique, tastes: Tastes, actions: Actions) -> None:
        super().__init__()
        self.setFixedWidth(max(332, self.fontMetrics().averageCharWidth() * 50))
        self.setAccessibleName("Suggestions and explanations")
        self.score = Score(editor)
        self.suggestions = Suggestions(editor, actions)
        self.remarks = Remarks(editor, display)
        self.steering = SteeringPanel(editor, actions)
        taste = TasteRow(editor, tastes, actions)
        self.held_crop = Situation(editor, on_the_lightroom_crop, actions["Release the Lightroom Crop"], "muted")
        self.uncropped = Situation(editor, on_the_review, actions["Crop It in Batches"], "warning")
        crops = [self.score, self.suggestions, self.uncropped, self.held_crop, self.remarks]
        self.addTab(_page(crops, taste, self.steering), "Suggestions")
        self.addTab(_page([Score(editor), Why(display, actions)]), "Why")
        self._critique_slot = QWidget()
        self.addTab(_page([self._critique_slot]), "Critique")
        self._display, self._critique, self._actions = display, critique, actions
        self.currentChanged.connect(self._turn_page)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def toggle_critique(self) -> None:
        self.setCurrentIndex(0 if self.currentIndex() == CRITIQUE else CRITIQUE)

    def type_megapixels(self) -> None:
        self.setCurrentIndex(0)
        self.steering.megapixels.setFocus()
        self.steering.megapixels.selectAll()

    def _turn_page(self, index: int) -> None:
        if index == CRITIQUE and not self._critique_slot.layout():
            from recomposer_app.panels.critique import CritiquePanel  # not before it is wanted, for a quick start

            column = QVBoxLayout(self._critique_slot)
            column.setContentsMargins(0, 0, 0, 0)
            column.addWidget(CritiquePanel(self._critique, self._display, self._actions))
        self._display.set(critiquing=index == CRITIQUE)


def _page(widgets: list[QWidget], *foot: QWidget) -> QScrollArea:
    column = QVBoxLayout(page := QWidget())
    column.setContentsMargins(12, 6, 12, 8)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch()
    for widget in foot:
        column.addWidget(widget)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroller.setWidget(page)
    return scroller
