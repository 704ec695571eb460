"""The crop's frame: the shade outside it, its handles, and which of them is under the pointer."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QRegion

from recomposer_app import theme
from recomposer_app.reframing import Handle

REACH = 10.0
KNOB_RADIUS = 10.0
KNOB_DISTANCE = 21.0


def handle_position(frame: QRectF, handle: Handle) -> QPointF:
    x, y = handle.value
    return frame.center() + QPointF(x * frame.width(), y * frame.height()) / 2


def knob_position(frame: QRectF) -> QPointF:
    """The rotation handle."""
    return QPointF(frame.center().x(), frame.bottom() + KNOB_DISTANCE)


def is_on_knob(frame: QRectF, point: QPointF) -> bool:
    offset = point - knob_position(frame)
    return QPointF.dotProduct(offset, offset) <= (KNOB_RADIUS + 3) ** 2


def handle_at(frame: QRectF, point: QPointF) -> Handle | None:
    """An edge can be taken anywhere along it. The middle of even a tiny frame is left for moving it."""

    def side(value: float, low: float, high: float) -> int:
        inward = min(REACH, (high - low) / 4)
        return -1 if value <= low + inward else 1 if value >= high - inward else 0

    direction = side(point.x(), frame.left(), frame.right()), side(point.y(), frame.top(), frame.bottom())
    is_near = frame.adjusted(-REACH, -REACH, REACH, REACH).contains(point)
    return Handle(direction) if is_near and any(direction) else None


def paint_shade(painter: QPainter, area: QRectF, frame: QRectF, opacity: float) -> None:
    painter.setClipRegion(QRegion(area.toRect()).subtracted(QRegion(frame.toRect())))
    painter.fillRect(area, theme.faded(theme.SURROUND, opacity))
    painter.setClipping(False)


def paint_frame(painter: QPainter, frame: QRectF, *, turns: bool = True) -> None:
    frame = QRectF(frame.toRect())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.faded("white", 0.8), 1))
    painter.drawRect(frame.adjusted(-0.5, -0.5, 0.5, 0.5))
    outer = frame.adjusted(-1.5, -1.5, 1.5, 1.5)
    arm = min(16.0, frame.width() / 4, frame.height() / 4)
    painter.setPen(QPen(QColor("white"), 3, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.MiterJoin))
    for handle in Handle:
        (x, y), at = handle.value, handle_position(outer, handle)
        if x and y:
            painter.drawPolyline(QPolygonF([at - QPointF(x * arm, 0), at, at - QPointF(0, y * arm)]))
        else:
            along = QPointF(y, x) * arm * 0.6
            painter.drawLine(at - along, at + along)
    if turns:
        _paint_knob(painter, knob_position(frame))


def _paint_knob(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(QPen(QColor(theme.DISABLED), 1))
    painter.setBrush(QColor(theme.CONTROL))
    painter.drawEllipse(centre, KNOB_RADIUS, KNOB_RADIUS)
    painter.setPen(QPen(QColor(theme.TEXT), 1.4, c=Qt.PenCapStyle.RoundCap))
    painter.drawArc(QRectF(centre.x() - 5, centre.y() - 5, 10, 10), 40 * 16, 290 * 16)
    painter.drawPolyline(QPolygonF([centre + QPointF(x, y) for x, y in ((4.8, -5.4), (4.8, -2), (1.4, -2))]))
