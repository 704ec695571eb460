"""Where the photo lies on the screen. The photo turns under the crop, so a crop is always seen upright."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPolygonF, QTransform

from engine import Crop, Size

UNIT = QRectF(0, 0, 1, 1)
MAX_ZOOM = 8.0


@dataclass(frozen=True)
class Camera:
    size: Size
    room: QRectF
    """The part of the widget that the photo fills when it is fitted."""
    pixel_ratio: float = 1.0
    angle: float = 0.0
    zoom: float | None = None
    """Device pixels to a pixel of the photo; None fits the photo in the room."""
    centre: tuple[float, float] = (0.5, 0.5)

    @classmethod
    def on(cls, crop: Crop, size: Size, room: QRectF, pixel_ratio: float) -> Self:
        """The view in which this crop fills the room."""
        scale = min(room.width() / (crop.width * size[0]), room.height() / (crop.height * size[1]))
        return cls(size, room, pixel_ratio, crop.angle, scale * pixel_ratio, crop.centre)

    @cached_property
    def fit(self) -> float:
        bounds = QTransform().rotate(self.angle).mapRect(QRectF(0, 0, *self.size))
        return min(self.room.width() / bounds.width(), self.room.height() / bounds.height()) * self.pixel_ratio

    @property
    def magnification(self) -> float:
        return self.zoom or self.fit

    @property
    def scale(self) -> float:
        """Widget units to a pixel of the photo."""
        return self.magnification / self.pixel_ratio

    @cached_property
    def transform(self) -> QTransform:
        """From fractions of the photo to the widget."""
        middle = self.room.center()
        return (
            QTransform.fromTranslate(middle.x(), middle.y())
            .rotate(-self.angle)
            .scale(self.scale * self.size[0], self.scale * self.size[1])
            .translate(-self.centre[0], -self.centre[1])
        )

    def to_photo(self, point: QPointF) -> QPointF:
        return self.transform.inverted()[0].map(point)

    def frame(self, crop: Crop) -> QRectF:
        """Where a crop at the camera's own angle lies."""
        frame = QRectF(QPointF(), QSizeF(crop.width * self.size[0], crop.height * self.size[1]) * self.scale)
        frame.moveCenter(self.transform.map(QPointF(*crop.centre)))
        return frame

    def zoomed(self, zoom: float, about: QPointF) -> Self:
        """Zoom with one point held still: out as far as the fit, or actual pixels if those are smaller."""
        zoom = min(max(zoom, min(self.fit, 1.0)), max(MAX_ZOOM, self.fit))
        if math.isclose(zoom, self.fit):
            return self.fitted()
        return replace(self, zoom=zoom).holding(self.to_photo(about), about)

    def making_room(self, for_frames: Collection[Crop]) -> Self:
        """Give the fitted photo less room, so that frames which reach past it are seen whole."""
        if not for_frames:
            return self
        fitted = self.fitted().transform
        photo, everything = fitted.mapRect(UNIT), fitted.mapRect(UNIT)
        for frame in for_frames:
            everything |= fitted.map(QPolygonF([QPointF(x, y) for x, y in frame.corners(self.size)])).boundingRect()
        scale = min(1.0, self.room.width() / everything.width(), self.room.height() / everything.height())
        room = QRectF(QPointF(), photo.size() * scale)
        room.moveCenter(self.room.center() + (photo.center() - everything.center()) * scale)
        return replace(self, room=room)

    def fitted(self) -> Self:
        return replace(self, zoom=None, centre=(0.5, 0.5))

    def holding(self, place: QPointF, at: QPointF) -> Self:
        """Pan a place in the photo to a point of the widget, as far as the photo's edges allow."""
        if not self.zoom:
            return self
        centre = QPointF(*self.centre) + place - self.to_photo(at)
        # A turned photo may go on until its corners are in the middle, or they could not be reached.
        seen = QSizeF(0, 0) if self.angle else self.room.size() / self.scale
        x, y = min(0.5, seen.width() / self.size[0] / 2), min(0.5, seen.height() / self.size[1] / 2)
        return replace(self, centre=(min(max(centre.x(), x), 1 - x), min(max(centre.y(), y), 1 - y)))

    def covering(self, area: QRectF) -> tuple[Crop | None, int]:
        """The whole pixels under an area of the widget, and the long edge that shows them sharp."""
        seen = self.transform.inverted()[0].mapRect(area) & UNIT
        width, height = self.size
        pixels = QTransform.fromScale(width, height).mapRect(seen).toAlignedRect()
        left, top = pixels.x(), pixels.y()
        right, bottom = min(left + pixels.width(), width), min(top + pixels.height(), height)
        if right <= left or bottom <= top:
            return None, 0
        long_edge = math.ceil(max(right - left, bottom - top) * min(1.0, self.magnification))
        return Crop(left / width, top / height, right / width, bottom / height), long_edge


def rectangle(box: Crop) -> QRectF:
    """An unturned box, in fractions of the photo."""
    return QRectF(box.left, box.top, box.width, box.height)
