"""A few of the photographer's crops, each beside the first suggestion before and after learning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine import WHOLE, Size, read_photo
from engine.taste import Pair
from recomposer_app import theme
from recomposer_app.images import thumbnail
from recomposer_app.panels.cards import CAPTION_HEIGHT, paint_crop, paint_thumbnail

_ROWS = ("Yours", "Default", "Taste")
_LABEL_WIDTH = 56


@dataclass(frozen=True)
class Pictured:
    pair: Pair
    image: QImage
    size: Size

    @classmethod
    def of(cls, pair: Pair) -> Self:
        """Decodes the photo."""
        photo = read_photo(pair.path)
        return cls(pair, thumbnail(photo, WHOLE), photo.size)


class Pairs(QWidget):
    """A column for each photo."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Examples")
        self.setMinimumSize(520, 300)
        self.shown: Sequence[Pictured] = ()

    def present(self, shown: Sequence[Pictured]) -> None:
        self.shown = shown
        self.setAccessibleDescription(
            " ".join(
                f"{pair.path.name}: overlap {pair.overlap_before:.0%} before, {pair.overlap_after:.0%} after."
                for pair in (each.pair for each in shown)
            )
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.shown:
            return
        width, height = (self.width() - _LABEL_WIDTH) / len(self.shown), (self.height() - CAPTION_HEIGHT) / len(_ROWS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, label in enumerate(_ROWS):
                self._write(painter, QRectF(0, row * height, _LABEL_WIDTH, height), label)
            self._write(painter, QRectF(0, self.height() - CAPTION_HEIGHT, _LABEL_WIDTH, CAPTION_HEIGHT), "Overlap")
            for column, each in enumerate(self.shown):
                pair, left = each.pair, _LABEL_WIDTH + column * width
                for row, crop in enumerate((pair.theirs, pair.before, pair.after)):
                    room = QRectF(left, row * height, width, height).adjusted(3, 3, -3, -3)
                    paint_crop(painter, paint_thumbnail(painter, each.image, room), crop, each.size)
                caption = QRectF(left, self.height() - CAPTION_HEIGHT, width, CAPTION_HEIGHT)
                self._write(painter, caption, f"{pair.overlap_before:.0%} → {pair.overlap_after:.0%}")

    @staticmethod
    def _write(painter: QPainter, place: QRectF, text: str) -> None:
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
