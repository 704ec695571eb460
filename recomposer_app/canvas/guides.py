"""Composition guides inside the crop."""

from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from engine import PATTERNS
from recomposer_app import theme
from recomposer_app.display import Guide

_GOLDEN = (5**0.5 - 1) / 2
_DIVISIONS = {Guide.THIRDS: (1 / 3, 2 / 3), Guide.GOLDEN: (1 - _GOLDEN, _GOLDEN), Guide.CENTRE: (0.5,)}


def guide_lines(guide: Guide, frame: QRectF) -> list[QLineF]:
    if guide is not Guide.DIAGONALS:
        return _grid(frame, _DIVISIONS.get(guide, ()))
    # At 45° from each corner, as in the diagonal method.
    side = min(frame.width(), frame.height())
    corners = (frame.topLeft(), frame.topRight(), frame.bottomRight(), frame.bottomLeft())
    inward = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    return [QLineF(corner, corner + QPointF(x, y) * side) for corner, (x, y) in zip(corners, inward, strict=True)]


def levelling_lines(frame: QRectF) -> list[QLineF]:
    """A fine grid to hold a horizon against."""
    return _grid(frame, [step / 9 for step in range(1, 9)])


def pattern_lines(pattern: str, frame: QRectF) -> list[QLineF]:
    to_frame = QTransform.fromTranslate(frame.left(), frame.top()).scale(frame.width(), frame.height())
    return [to_frame.map(QLineF(*line)) for line in PATTERNS[pattern]]


def paint_pattern(painter: QPainter, pattern: str, frame: QRectF) -> None:
    for pen in (QPen(theme.faded("black", 0.45), 4), QPen(QColor(theme.ACCENT), 2)):
        painter.setPen(pen)
        painter.drawLines(pattern_lines(pattern, frame))


def paint_guides(painter: QPainter, lines: list[QLineF]) -> None:
    # A dark line beside each light one shows on snow as well as on shadow.
    painter.setPen(QPen(theme.faded("black", 0.18), 1))
    painter.drawLines([line.translated(1, 1) for line in lines])
    painter.setPen(QPen(theme.faded("white", 0.45), 1))
    painter.drawLines(lines)


def _grid(frame: QRectF, shares: Iterable[float]) -> list[QLineF]:
    lines = []
    for share in shares:
        x, y = (
            int(frame.left() + share * frame.width()) + 0.5,
            int(frame.top() + share * frame.height()) + 0.5,
        )
        lines += [QLineF(x, frame.top(), x, frame.bottom()), QLineF(frame.left(), y, frame.right(), y)]
    return lines
