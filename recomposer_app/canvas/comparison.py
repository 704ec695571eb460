"""Before and after, side by side."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine import WHOLE, Crop
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.marks import paint_chip
from recomposer_app.canvas.photo import paint_photo
from recomposer_app.editor import Editor
from recomposer_app.pictures import Pictures

MARGINS = QMarginsF(16, 36, 16, 16)


class Comparison(QWidget):
    def __init__(self, editor: Editor, pictures: Pictures) -> None:
        super().__init__()
        self.setAccessibleName("Before and after")
        self._editor, self._pictures = editor, pictures
        editor.rescored.connect(self.update)
        pictures.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._editor.study:
            return
        crop = self._editor.session.crop
        before, after = self._cameras(crop)
        self._pictures.sharpen(*after.covering(after.frame(crop)))
        patches = self._pictures.patches
        with QPainter(self) as painter:
            for camera, shown, seen, caption in (
                (before, WHOLE, patches[:1], f"Before · crop score {self._editor.score_as_shot:.1f}"),
                (after, crop, patches, f"After · crop score {self._editor.score:.1f}"),
            ):
                frame = camera.frame(shown)
                painter.setClipRect(frame)
                paint_photo(painter, camera, seen)
                painter.setClipping(False)
                paint_chip(painter, QPointF(frame.center().x(), frame.top() - 16), caption, centred=True)

    def _cameras(self, crop: Crop) -> tuple[Camera, Camera]:
        """Beside or above one another, whichever shows the two larger."""
        size, ratio, width, height = (
            self._editor.session.size,
            self.devicePixelRatioF(),
            self.width(),
            self.height(),
        )
        layouts = (
            (QRectF(0, 0, width / 2, height), QRectF(width / 2, 0, width / 2, height)),
            (QRectF(0, 0, width, height / 2), QRectF(0, height / 2, width, height / 2)),
        )
        pairs = [
            (Camera.on(WHOLE, size, first - MARGINS, ratio), Camera.on(crop, size, second - MARGINS, ratio))
            for first, second in layouts
        ]
        return max(pairs, key=lambda pair: pair[0].scale * pair[1].scale)
