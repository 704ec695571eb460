"""What a drag does. Each one works from where it began, so no error builds up along the way."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF

from engine import Crop, Size, Steering
from recomposer_app import reframing
from recomposer_app.canvas.camera import Camera
from recomposer_app.display import Region
from recomposer_app.reframing import Handle

SNAP_TO_LEVEL = 0.15  # degrees
LEAST_REGION = 6  # on screen: anything smaller was a click


@dataclass(frozen=True)
class Pan:
    place: QPointF


@dataclass(frozen=True)
class Reframe:
    """Drags a handle or, with none, the whole crop."""

    crop: Crop
    place: QPointF
    handle: Handle | None
    limit: Crop | None = None

    @property
    def name(self) -> str:
        return "Resize" if self.handle else "Move"

    def crop_at(self, camera: Camera, point: QPointF, *, locked: bool) -> Crop:
        by = (point - camera.transform.map(self.place)) / camera.scale

        def change(crop: Crop, size: Size) -> Crop:
            if self.handle:
                return reframing.resized(crop, self.handle, (by.x(), by.y()), size, locked=locked)
            return reframing.moved(crop, (by.x(), by.y()), size)

        return reframing.confined(self.limit, self.crop, camera.size, change)


@dataclass(frozen=True)
class Turn:
    """The photo follows the pointer round the middle of the crop."""

    crop: Crop
    arm: QLineF
    name = "Turn"

    def crop_at(self, camera: Camera, point: QPointF) -> Crop:
        angle = self.crop.angle + math.remainder(self.arm.angleTo(QLineF(self.arm.p1(), point)), 360)
        return reframing.turned(self.crop, angle if abs(angle) > SNAP_TO_LEVEL else 0.0, camera.size)


@dataclass(frozen=True)
class DrawRegion:
    region: Region
    place: QPointF
    box: Crop | None = None

    def to(self, camera: Camera, point: QPointF) -> "DrawRegion":
        end = camera.to_photo(point)
        left, right = sorted(min(max(x, 0.0), 1.0) for x in (self.place.x(), end.x()))
        top, bottom = sorted(min(max(y, 0.0), 1.0) for y in (self.place.y(), end.y()))
        least_side = min((right - left) * camera.size[0], (bottom - top) * camera.size[1]) * camera.scale
        return replace(self, box=Crop(left, top, right, bottom) if least_side >= LEAST_REGION else None)

    def applied_to(self, steering: Steering) -> Steering:
        return replace(steering, keep=self.box) if self.region == "keep" else replace(steering, leave_out=self.box)


Gesture = Pan | Reframe | Turn | DrawRegion
