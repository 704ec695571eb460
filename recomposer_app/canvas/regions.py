"""The regions to keep and to leave out, and the place that a sentence speaks of."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from engine import Crop
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.marks import paint_chip, paint_outline, polygon
from recomposer_app.display import Region

CAPTIONS: dict[Region, str] = {"keep": "Keep", "leave_out": "Leave out"}
_COLOURS: dict[Region, str] = {"keep": theme.GOOD, "leave_out": theme.WARNING}


def paint_region(painter: QPainter, camera: Camera, region: Region, box: Crop) -> None:
    shape = polygon(camera, box)
    paint_outline(painter, shape, _COLOURS[region], dashed=region == "leave_out")
    paint_chip(
        painter,
        shape.first() - QPointF(0, painter.fontMetrics().height() + 7),
        CAPTIONS[region],
        _COLOURS[region],
    )


def paint_spotlight(painter: QPainter, camera: Camera, area: QRectF, place: Crop) -> None:
    shape, elsewhere = polygon(camera, place), QPainterPath()
    elsewhere.addRect(area)
    elsewhere.addPolygon(shape)
    painter.fillPath(elsewhere, theme.faded(theme.SURROUND, 0.65))
    paint_outline(painter, shape, theme.ACCENT)
