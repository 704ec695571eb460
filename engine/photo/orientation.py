"""The eight EXIF orientations: how stored pixels become the upright photo."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from engine.geometry import Crop, Size


@dataclass(frozen=True)
class Orientation:
    """Stored pixels are upright once their axes are swapped, and then flipped, as these say."""

    swap: bool = False
    flip_x: bool = False
    flip_y: bool = False
    transpose: Image.Transpose | None = None  # the same, in one step of Pillow's

    @staticmethod
    def from_exif(value: object) -> "Orientation":
        """Any value but 2 to 8 means that the pixels are stored upright."""
        return _EXIF.get(value, Orientation())

    @property
    def exif(self) -> int:
        return next(number for number in range(1, 9) if self.from_exif(number) == self)

    @property
    def inverse(self) -> "Orientation":
        """The one that takes the upright photo back to its stored pixels. Only quarter turns are not their own."""
        return {_EXIF[6]: _EXIF[8], _EXIF[8]: _EXIF[6]}.get(self, self)

    def size(self, size: Size) -> Size:
        """The upright size of a stored size, and the reverse."""
        return (size[1], size[0]) if self.swap else size

    def upright(self, image: Image.Image) -> Image.Image:
        return image if self.transpose is None else image.transpose(self.transpose)

    def stored(self, upright: np.ndarray) -> np.ndarray:
        pixels = upright[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]
        return pixels.swapaxes(0, 1) if self.swap else pixels

    def upright_points(self, points: np.ndarray) -> np.ndarray:
        """(n, 2) fractions of the stored pixels, as fractions of the upright photo."""
        points = points[:, ::-1] if self.swap else points
        return np.where((self.flip_x, self.flip_y), 1 - points, points)

    def stored_crop(self, crop: Crop) -> Crop:
        """The same part of the photo, as a crop of the stored pixels."""
        left, right = (1 - crop.right, 1 - crop.left) if self.flip_x else (crop.left, crop.right)
        top, bottom = (1 - crop.bottom, 1 - crop.top) if self.flip_y else (crop.top, crop.bottom)
        angle = -crop.angle if self.swap ^ self.flip_x ^ self.flip_y else crop.angle
        return Crop(top, left, bottom, right, angle) if self.swap else Crop(left, top, right, bottom, angle)


_EXIF: dict[object, Orientation] = {
    2: Orientation(False, True, False, Image.Transpose.FLIP_LEFT_RIGHT),
    3: Orientation(False, True, True, Image.Transpose.ROTATE_180),
    4: Orientation(False, False, True, Image.Transpose.FLIP_TOP_BOTTOM),
    5: Orientation(True, False, False, Image.Transpose.TRANSPOSE),
    6: Orientation(True, True, False, Image.Transpose.ROTATE_270),
    7: Orientation(True, True, True, Image.Transpose.TRANSVERSE),
    8: Orientation(True, False, True, Image.Transpose.ROTATE_90),
}
