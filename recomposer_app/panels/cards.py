"""A crop as a thumbnail with its score."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QAbstractButton

from engine import Crop, Size
from recomposer_app import theme
from recomposer_app.canvas.photo import on_device_pixels

CAPTION_HEIGHT = 20


def paint_tile(painter: QPainter, area: QRectF, fill: QColor | None, *, current: bool) -> None:
    """The ground of a card or a cell. Without a `fill` it is at rest."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(theme.faded(theme.CONTROL, 0.6) if fill is None else fill)
    painter.setPen(QPen(QColor(theme.ACCENT), 1.5) if current else QPen(Qt.PenStyle.NoPen))
    painter.drawRoundedRect(area, 5, 5)


def paint_thumbnail(painter: QPainter, image: QImage, room: QRectF) -> QRectF:
    """Fit an image in a room, pixel for pixel, and say where it went."""
    ratio = painter.device().devicePixelRatioF()
    size = image.size().scaled((room.size() * ratio).toSize(), Qt.AspectRatioMode.KeepAspectRatio)
    size = size.expandedTo(QSize(1, 1))
    scaled = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    place = QRectF(room.topLeft(), QSizeF(size) / ratio)
    place.moveCenter(room.center())
    place = on_device_pixels(place, scaled, ratio)
    painter.drawImage(place, scaled)
    return place


def paint_crop(painter: QPainter, place: QRectF, crop: Crop, size: Size) -> None:
    to_place = QTransform.fromTranslate(place.x(), place.y()).scale(place.width(), place.height())
    shape = to_place.map(QPolygonF([QPointF(x, y) for x, y in crop.corners(size)]))
    outside = QPainterPath()
    outside.addRect(place)
    outside.addPolygon(shape)
    painter.fillPath(outside, theme.faded(theme.SURROUND, 0.68))
    painter.setPen(QPen(theme.faded("white", 0.8), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon(shape)


class Tile(QAbstractButton):
    """A button that draws its own face."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(height)
        self.current = False

    def paint_ground(self, painter: QPainter) -> QRectF:
        area = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        is_pointed_at = self.isEnabled() and (self.underMouse() or self.hasFocus())
        paint_tile(painter, area, QColor(theme.RAISED) if is_pointed_at else None, current=self.current)
        return area


class Card(Tile):
    def __init__(self, caption: str, name: str) -> None:
        super().__init__(name, 92)
        self.setText(caption)
        self._image: QImage | None = None
        self._score, self._flawed = 0.0, False

    def present(self, image: QImage | None, score: float = 0.0, *, current: bool = False, flaw: str = "") -> None:
        """Without an image the card is an empty place."""
        self._image, self._score, self.current, self._flawed = image, score, current, bool(flaw)
        self.setEnabled(image is not None)
        self.setToolTip(flaw)
        self.setAccessibleDescription(f"Crop score {score:.1f}. {flaw}" if image else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = self.paint_ground(painter)
            if not self._image:
                return
            paint_thumbnail(painter, self._image, area.adjusted(4, 4, -4, -CAPTION_HEIGHT))
            line = area.adjusted(7, area.height() - CAPTION_HEIGHT, -7, 0)
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, self.text())
            painter.setPen(QColor(theme.WARNING if self._flawed else theme.TEXT))
            score = f"{'! ' if self._flawed else ''}{self._score:.1f}"
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, score)
