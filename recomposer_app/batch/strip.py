"""A row of the photos that a run has just finished."""

from collections import deque

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.batch import Outcome, Result
from recomposer_app.batch.previews import Previews
from recomposer_app.panels.cards import paint_crop, paint_thumbnail

LENGTH = 7


class Strip(QWidget):
    def __init__(self, thumbnails: Previews) -> None:
        super().__init__()
        self.setAccessibleName("Photos just finished")
        self.setFixedHeight(130)
        self._thumbnails = thumbnails
        self.shown: deque[tuple[Outcome, Result]] = deque(maxlen=LENGTH)
        thumbnails.changed.connect(self.update)

    def add(self, outcome: Outcome) -> None:
        result = next((result for result in outcome.results if result.crop), None)
        if result and not outcome.failed and (outcome, result) not in self.shown:
            self.shown.append((outcome, result))
            self._thumbnails.want(outcome.path for outcome, _ in reversed(self.shown))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = self.width() / LENGTH
        with QPainter(self) as painter:
            for place, (outcome, result) in enumerate(self.shown):
                if (image := self._thumbnails.get(outcome.path)) and result.crop:
                    room = paint_thumbnail(painter, image, QRectF(place * width + 1, 1, width - 8, self.height() - 2))
                    paint_crop(painter, room, result.crop, (image.width(), image.height()))
