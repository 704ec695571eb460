"""A contact sheet of the photos that a run has just finished, the latest first."""

from collections import deque

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.batch import Outcome
from recomposer_app.batch.previews import Previews
from recomposer_app.panels.cards import paint_crop, paint_thumbnail

LENGTH = 60
CELL = QSize(170, 132)


class Sheet(QWidget):
    def __init__(self, thumbnails: Previews) -> None:
        super().__init__()
        self.setAccessibleName("Photos just finished")
        self.setMinimumHeight(CELL.height())
        self._thumbnails = thumbnails
        self.shown: deque[Outcome] = deque(maxlen=LENGTH)
        thumbnails.changed.connect(self.update)

    def add(self, outcome: Outcome) -> None:
        if outcome not in self.shown:
            self.shown.appendleft(outcome)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        columns, rows = max(1, self.width() // CELL.width()), self.height() // CELL.height()
        width, in_view = self.width() / columns, list(self.shown)[: columns * rows]
        self._thumbnails.want(outcome.path for outcome in in_view)
        with QPainter(self) as painter:
            for place, outcome in enumerate(in_view):
                row, column = divmod(place, columns)
                result = next(result for result in outcome.results if result.crop)
                if (image := self._thumbnails.get(outcome.path)) and result.crop:
                    cell = QRectF(column * width + 1, row * CELL.height() + 1, width - 8, CELL.height() - 8)
                    room = paint_thumbnail(painter, image, cell)
                    paint_crop(painter, room, result.crop, (image.width(), image.height()))
