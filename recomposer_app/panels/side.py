"""The panel beside the photo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabWidget, QVBoxLayout, QWidget

from recomposer_app.actions import Actions
from recomposer_app.display import Display
from recomposer_app.editor import Editor
from recomposer_app.panels.remarks import Remarks
from recomposer_app.panels.steering import SteeringPanel
from recomposer_app.panels.suggestions import Score, Suggestions
from recomposer_app.panels.why import Why


class SidePanel(QTabWidget):
    def __init__(self, editor: Editor, display: Display, actions: Actions) -> None:
        super().__init__()
        self.setFixedWidth(max(332, self.fontMetrics().averageCharWidth() * 50))
        self.setAccessibleName("Suggestions and explanations")
        self.score = Score(editor)
        self.suggestions = Suggestions(editor, actions)
        self.remarks = Remarks(editor, display)
        self.steering = SteeringPanel(editor, actions)
        self.addTab(_page([self.score, self.suggestions, self.remarks], self.steering), "Suggestions")
        self.addTab(_page([Score(editor), Why(display, actions)]), "Why")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def type_megapixels(self) -> None:
        self.setCurrentIndex(0)
        self.steering.megapixels.setFocus()
        self.steering.megapixels.selectAll()


def _page(widgets: list[QWidget], foot: QWidget | None = None) -> QScrollArea:
    column = QVBoxLayout(page := QWidget())
    column.setContentsMargins(12, 6, 12, 8)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch()
    if foot:
        column.addWidget(foot)
    scroller = QScrollArea(widgetResizable=True)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroller.setWidget(page)
    return scroller
