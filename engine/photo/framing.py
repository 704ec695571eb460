"""Where a cropped copy lies in its original."""

from dataclasses import dataclass

import numpy as np

from engine.geometry import Crop, Size
from engine.photo.orientation import Orientation

Box = tuple[float, float, float, float]


def sampling_matrix(crop: Crop, photo_size: Size, size: Size) -> np.ndarray:
    """(2, 3) matrix from (x, y, 1) in a copy of `size` to (x, y) in the photo; pixels from the corner."""
    origin, right, _, below = crop.corners(photo_size) * photo_size
    return np.column_stack([(right - origin) / size[0], (below - origin) / size[1], origin])


@dataclass(frozen=True)
class Framing:
    """Carries places that metadata marks in the original over to the copy."""

    crop: Crop
    stored_size: Size
    orientation: Orientation
    size: Size  # of the copy
    filled: tuple[float, float] = (1.0, 1.0)  # the shares of its width and height that lie between its borders

    def remap(self, box: Box) -> Box | None:
        """A box of the stored pixels as a box of the copy; None if its centre was cut off."""
        photo_size = self.orientation.size(self.stored_size)
        corners = self.orientation.upright_points(np.reshape(box, (2, 2))) * photo_size
        matrix = sampling_matrix(self.crop, photo_size, (1, 1))
        centre = np.linalg.solve(matrix[:, :2], corners.mean(axis=0) - matrix[:, 2])
        if not ((centre >= 0) & (centre <= 1)).all():
            return None
        # A turn moves the box but does not swell it: a face stays as large as it was.
        half = np.ptp(corners, axis=0) / np.linalg.norm(matrix[:, :2], axis=0) / 2
        box_in_crop = np.concatenate([centre - half, centre + half]).clip(0, 1)
        left, top, right, bottom = (0.5 + (box_in_crop - 0.5) * (self.filled * 2)).tolist()
        return left, top, right, bottom
