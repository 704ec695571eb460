"""The middle of the window: whichever view of the photo is called for."""

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtWidgets import QStackedWidget, QWidget

from recomposer_app.canvas.comparison import Comparison
from recomposer_app.canvas.layer_grid import LayerGrid
from recomposer_app.canvas.view import MARGINS, Canvas
from recomposer_app.critique import Critique
from recomposer_app.display import Display, Explain
from recomposer_app.editor import Editor
from recomposer_app.opening import Opener
from recomposer_app.panels.notices import Notices
from recomposer_app.panels.pages import MessagePage, Welcome
from recomposer_app.pictures import Pictures
from recomposer_app.workers import Workers


class Stage(QStackedWidget):
    def __init__(self, editor: Editor, display: Display, critique: Critique, opener: Opener, workers: Workers) -> None:
        super().__init__()
        self.setMinimumSize(560, 360)
        self._editor, self._display = editor, display
        self.pictures = Pictures(editor, workers)
        self.welcome = Welcome(opener)
        self.message = MessagePage()
        self.canvas = Canvas(editor, self.pictures, display, critique)
        self.comparison = Comparison(editor, self.pictures)
        self.grid = LayerGrid(editor, display, workers)
        for page in (self.welcome, self.message, self.canvas, self.comparison, self.grid):
            self.addWidget(page)
        self.notices = Notices(self)
        self.currentChanged.connect(self.notices.arrange)
        editor.changed.connect(self._turn_page)
        display.changed.connect(self._turn_page)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange):
            room = ((QRectF(self.rect()) - MARGINS).size() * self.devicePixelRatioF()).toSize()
            self.pictures.fit_to((max(1, room.width()), max(1, room.height())))
        return super().event(event)

    def _turn_page(self) -> None:
        editor, look = self._editor, self._display.look
        page: QWidget
        if not editor.file:
            page = self.welcome
        elif not editor.study:
            page = self.message
            if editor.error:
                self.message.tell("This photo cannot be opened", str(editor.error))
            else:
                self.message.tell("", f"Opening {editor.file.path.name}…")
        elif look.comparing:
            page = self.comparison
        else:
            page = self.grid if look.explain is Explain.GRID else self.canvas
        if page is not self.currentWidget():
            self.setCurrentWidget(page)
            page.setFocus()
