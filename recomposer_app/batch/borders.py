"""A whole frame on the white ground that it is delivered on."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from engine import WHOLE, Crop, Size
from recomposer_app.batch.choice import Choice
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.photo import paint_photo
from recomposer_app.pictures import Patch


def paint_borders(painter: QPainter, choice: Choice, image: QImage, room: QRectF) -> None:
    frame = choice.proposal.within or WHOLE
    sides = QSizeF(choice.ratio or frame.ratio(choice.size), 1)
    ground = QRectF(room.topLeft(), sides.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    ground.moveCenter(room.center())
    painter.fillRect(ground, "white")
    paint_cut(painter, image, frame, choice.size, ground)


def paint_cut(painter: QPainter, image: QImage, crop: Crop, size: Size, room: QRectF) -> None:
    """Only what a crop keeps of a photo, fitted in a room."""
    camera = Camera.on(crop, size, room, painter.device().devicePixelRatioF())
    painter.save()
    painter.setClipRect(camera.frame(crop))
    paint_photo(painter, camera, [Patch(WHOLE, image)])
    painter.restore()
