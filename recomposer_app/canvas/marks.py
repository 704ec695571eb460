"""Lines and captions that can be read over any photo."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from engine import Crop
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera


def polygon(camera: Camera, crop: Crop) -> QPolygonF:
    return camera.transform.map(QPolygonF([QPointF(x, y) for x, y in crop.corners(camera.size)]))


def paint_outline(
    painter: QPainter, shape: QPolygonF, colour: str, *, dashed: bool = False, width: float = 1.5
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.faded("black", 0.45), width + 2))
    painter.drawPolygon(shape)
    painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawPolygon(shape)


def paint_chip(painter: QPainter, at: QPointF, text: str, colour: str = theme.TEXT, *, centred: bool = False) -> None:
    """A caption on a dark plate, with its top left corner or its centre `at` a point."""
    plate = plate_for(text, painter.font())
    (plate.moveCenter if centred else plate.moveTopLeft)(at)
    paint_plate(painter, plate)
    painter.setPen(QColor(colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def plate_for(text: str, font: QFont) -> QRectF:
    return QRectF(QPointF(), QFontMetricsF(font).size(0, text)) + QMarginsF(6, 2, 6, 2)


def paint_plate(painter: QPainter, plate: QRectF, colour: QColor | None = None) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour or theme.faded(theme.SURROUND, 0.85))
    painter.drawRoundedRect(plate, 4, 4)
