"""A crop that other crops must stay in, such as the one made in Lightroom."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.geometry import WHOLE, Crop, Size, boxes_at, centres, fit_inside, in_crop_axes, sides, turn


@dataclass(frozen=True)
class Enclosure:
    """A crop of a photo of this size. Its *own* boxes are fractions of that crop, along its edges."""

    crop: Crop
    size: Size

    @classmethod
    def of(cls, crop: Crop, size: Size) -> Self:
        """Lightroom lets a crop overhang the photo. Such a one is shrunk about its centre until it does not."""
        if crop.is_inside(size):
            return cls(crop, size)
        middle = np.array(crop.centre)
        room = np.minimum(middle, 1 - middle) / np.abs(crop.corners(size) - middle).max(axis=0)
        if room.min() <= 0:
            raise ValueError(f"the crop to stay within lies outside the photo: {crop.box}")
        left, top, right, bottom = boxes_at(middle, sides(np.array(crop.box)) * room.min())
        return cls(Crop(left, top, right, bottom, crop.angle), size)

    @property
    def extent(self) -> np.ndarray:
        return np.array([self.crop.width, self.crop.height])

    def in_photo(self, own: np.ndarray) -> np.ndarray:
        """(n, 4) own boxes, as the boxes of crops of the photo that have this crop's angle."""
        if self.crop == WHOLE:
            return own
        offsets = turn((centres(own) - 0.5) * self.extent, self.crop.angle, self.size)
        return boxes_at(self.crop.centre + offsets, sides(own) * self.extent)

    def own(self, boxes: np.ndarray) -> np.ndarray:
        """The reverse of `in_photo`."""
        if self.crop == WHOLE:
            return boxes
        offsets = turn(centres(boxes) - self.crop.centre, -self.crop.angle, self.size)
        return boxes_at(0.5 + offsets / self.extent, sides(boxes) / self.extent)

    def around(self, things: np.ndarray) -> np.ndarray:
        """The own boxes around (n, 4) unturned boxes of the photo."""
        frame, things = in_crop_axes(np.array(self.crop.box), things, self.crop.angle, self.size)
        return (things - np.tile(frame[:2], 2)) / np.tile(self.extent, 2)

    def fitted(self, crop: Crop) -> Crop:
        """The nearest crop of this shape that lies inside and has the same angle: moved, then shrunk."""
        left, top, right, bottom = self.in_photo(fit_inside(self.own(np.array([crop.box])), 0, self.size))[0]
        return Crop(left, top, right, bottom, self.crop.angle)
