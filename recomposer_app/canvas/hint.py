"""A hint on the photo: its arrows, its amount, and a ghost of the frame that it leads to."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen, QPolygonF

from engine import WHOLE, Crop, Hint
from engine.explain import hint_arrows
from recomposer_app import theme
from recomposer_app.canvas.camera import Camera
from recomposer_app.canvas.marks import paint_outline, paint_plate, plate_for, polygon

HATCH_STEP = 9


@dataclass(frozen=True)
class Arrow:
    """Everything is in the widget's coordinates."""

    lines: list[QPolygonF]
    ghost: QPolygonF
    unseen: QPainterPath
    """The part of the ghost that the photo does not cover."""
    caption: str
    plate: QRectF
    can_apply: bool
    """Whether the plate is a button."""

    @classmethod
    def of(cls, hint: Hint, crop: Crop, camera: Camera, font: QFont, *, can_apply: bool) -> Self | None:
        if not (arrows := hint_arrows(hint, crop, camera.size)):
            return None
        lines = [camera.transform.map(QPolygonF([QPointF(x, y) for x, y in line])) for line in arrows.lines]
        ghost = polygon(camera, hint.frame)
        unseen = QPainterPath() if hint.inside else _shape(ghost).subtracted(_shape(polygon(camera, WHOLE)))
        caption = f"Apply {hint.amount}" if can_apply else hint.amount if hint.inside else f"Next shot: {hint.amount}"
        plate = plate_for(caption, font) + QMarginsF(2, 2, 2, 2)
        plate.moveCenter(camera.transform.map(QPointF(*arrows.label)))
        if hint.direction in ("left", "right"):  # a long caption would cover the tail of a level arrow
            tail, way = lines[0].first().x(), 1 if hint.direction == "left" else -1
            plate.moveCenter(QPointF(tail + way * (plate.width() / 2 + 10), plate.center().y()))
        return cls(lines, ghost, unseen, caption, plate, can_apply)

    def paint(self, painter: QPainter) -> None:
        self._hatch(painter)
        paint_outline(painter, self.ghost, theme.HINT, dashed=True)
        for colour, width in ((theme.faded("black", 0.55), 7), (QColor(theme.HINT), 4)):
            painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            for line in self.lines:
                painter.drawPolyline(line)
        paint_plate(painter, self.plate, QColor(theme.HINT) if self.can_apply else None)
        painter.setPen(QColor(theme.SURROUND if self.can_apply else theme.HINT))
        painter.drawText(self.plate, Qt.AlignmentFlag.AlignCenter, self.caption)

    def _hatch(self, painter: QPainter) -> None:
        box = self.unseen.boundingRect() & QRectF(painter.viewport())
        starts = range(int(box.left() - box.height()), int(box.right()), HATCH_STEP)
        painter.save()
        painter.setClipPath(self.unseen)
        painter.setPen(QPen(theme.faded(theme.HINT, 0.55), 1))
        painter.drawLines([QLineF(x, box.bottom(), x + box.height(), box.top()) for x in starts])
        painter.restore()


def _shape(outline: QPolygonF) -> QPainterPath:
    shape = QPainterPath()
    shape.addPolygon(outline)
    shape.closeSubpath()
    return shape
