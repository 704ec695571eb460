"""The ten layers at once: nine where their thirds lie, and "outside" beside them."""

from functools import partial

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine import Analysis, PhotoError
from engine.explain import LAYER_CAPTIONS, layer_tiles
from recomposer_app import theme
from recomposer_app.canvas.explanation import SCORES, paint_legend
from recomposer_app.canvas.photo import on_device_pixels
from recomposer_app.display import Display, Explain
from recomposer_app.editor import Editor
from recomposer_app.images import to_image
from recomposer_app.photo_files import PhotoFile
from recomposer_app.workers import Job, Workers

MARGINS = QMarginsF(12, 34, 12, 4)
GAP = 8
CAPTION_HEIGHT = 24


class LayerGrid(QWidget):
    def __init__(self, editor: Editor, display: Display, workers: Workers) -> None:
        super().__init__()
        self.setAccessibleName("All ten layers")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.tiles: list[QImage] = []
        self._editor, self._display, self._lane = editor, display, workers.lane()
        self._made_for: tuple[PhotoFile | None, int] = (None, 0)
        editor.changed.connect(self.update)

    def places(self) -> list[QRectF]:
        area, gap = QRectF(self.rect()) - MARGINS, QSizeF(GAP, CAPTION_HEIGHT)
        most = QSizeF((area.width() - 2 * GAP) / 4, area.height() / 3) - gap
        tile = QSizeF(*self._editor.session.size).scaled(most, Qt.AspectRatioMode.KeepAspectRatio)
        widest_caption = max(map(self.fontMetrics().horizontalAdvance, LAYER_CAPTIONS))
        step = tile.expandedTo(QSizeF(min(widest_caption, most.width()), 0)) + gap
        origin = area.center() - QPointF(1.5 * step.width() + tile.width() / 2 + GAP, 1.5 * step.height())
        corners = [QPointF(layer % 3 * step.width(), layer // 3 * step.height()) for layer in range(9)]
        outside = QPointF(3 * step.width() + 2 * GAP, step.height())
        return [QRectF(origin + corner, tile) for corner in (*corners, outside)]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (study := self._editor.study):
            return
        places, ratio = self.places(), self.devicePixelRatioF()
        self._fetch(study.analysis, max(1, round(max(places[0].width(), places[0].height()) * ratio)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            paint_legend(painter, QRectF(self.rect()), "How well each thing would sit there", SCORES)
            painter.setPen(QColor(theme.MUTED))
            for place, caption in zip(places, LAYER_CAPTIONS, strict=True):
                below = QRectF(place.center().x() - 200, place.bottom(), 400, CAPTION_HEIGHT - 4)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, caption)
            if self._made_for[0] == self._editor.file:
                for place, tile in zip(places, self.tiles, strict=False):
                    painter.drawImage(on_device_pixels(place, tile, ratio), tile)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for layer, place in enumerate(self.places() if self._editor.study else ()):
            if place.contains(event.position()):
                self._display.explain(Explain.LAYER, layer)

    def _fetch(self, analysis: Analysis, long_edge: int) -> None:
        key = (self._editor.file, long_edge)
        if key == self._made_for:
            return

        def keep(tiles: list[QImage]) -> None:
            self._made_for, self.tiles = key, tiles
            self.update()

        def fail(error: PhotoError) -> None:
            keep([])
            self._editor.failed.emit(str(error))

        self._lane.want([Job(key, "The layers", partial(_tiles, analysis, long_edge), keep, fail)])


def _tiles(analysis: Analysis, long_edge: int) -> list[QImage]:
    return [to_image(tile) for tile in layer_tiles(analysis, long_edge)]
