"""Crops, aspects and pixel rounding: the one box convention.

A box is (left, top, right, bottom) in fractions of the upright photo, origin top left, half-open.
A size is (width, height) in pixels. Many boxes together are an array of shape (n, 4).
"""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

Size = tuple[int, int]
Aspect = str | float
"""Width to height: "4:5", 0.8, "original" (the photo's own ratio) or "free"."""

REGIONS = (
    "top left", "top", "top right",
    "left", "centre", "right",
    "bottom left", "bottom", "bottom right",
    "outside",
)  # fmt: skip
"""The ten regions that a crop divides a photo into, in the order of the score map's layers."""
OUTSIDE = REGIONS.index("outside")

MAX_RATIO = 100.0
MAX_ANGLE = 45.0
_SLACK = 1e-6  # absorbs the rounding of arithmetic on fractions; far below a pixel


@dataclass(frozen=True)
class Crop:
    """A box, turned clockwise about its centre by `angle` degrees.

    >>> Crop(0.25, 0.0, 0.75, 1.0).ratio((3000, 2000))
    0.75
    """

    left: float
    top: float
    right: float
    bottom: float
    angle: float = 0.0

    def __post_init__(self) -> None:
        for name in ("left", "top", "right", "bottom", "angle"):
            object.__setattr__(self, name, float(getattr(self, name)))
        if not all(map(math.isfinite, self.box)) or self.width <= 0 or self.height <= 0:
            raise ValueError(f"a crop needs left < right and top < bottom, not {self.box}")
        if not abs(self.angle) <= MAX_ANGLE:
            raise ValueError(f"a crop turns by at most {MAX_ANGLE:g}°, not {self.angle:g}°")

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def ratio(self, size: Size) -> float:
        """Width over height, in pixels of a photo of this size."""
        return self.width * size[0] / (self.height * size[1])

    def corners(self, size: Size) -> np.ndarray:
        """(4, 2) x and y of the turned corners as fractions, clockwise from the top left one."""
        signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        return self.centre + turn(signs * (self.width / 2, self.height / 2), self.angle, size)

    def is_inside(self, size: Size) -> bool:
        corners = self.corners(size)
        return bool(corners.min() >= -_SLACK and corners.max() <= 1 + _SLACK)

    def fitted(self, size: Size) -> Self:
        """The nearest crop of this shape and angle that lies inside the photo: moved, then shrunk."""
        left, top, right, bottom = fit_inside(np.array([self.box]), self.angle, size)[0]
        return replace(self, left=left, top=top, right=right, bottom=bottom)

    def pixel_size(self, size: Size) -> Size:
        """The size of the cropped photo. It is rounded once, from the aspect, so a square is square."""
        width, height = self.width * size[0], self.height * size[1]
        return size_at(self.ratio(size), max(1, round(max(width, height))), within=None if self.angle else size)

    def pixel_box(self, size: Size) -> tuple[int, int, int, int]:
        """The whole pixels (left, top, right, bottom) that an unturned crop keeps."""
        width, height = self.pixel_size(size)
        left = min(max(round(self.centre[0] * size[0] - width / 2), 0), size[0] - width)
        top = min(max(round(self.centre[1] * size[1] - height / 2), 0), size[1] - height)
        return left, top, left + width, top + height


WHOLE = Crop(0.0, 0.0, 1.0, 1.0)


def size_at(ratio: float, long_edge: int, within: Size | None = None) -> Size:
    """The pixel size with this long edge, shortened if need be so that the result fits `within`.

    >>> size_at(16 / 9, 1920)
    (1920, 1080)
    """
    while True:
        short_edge = max(1, round(long_edge / max(ratio, 1 / ratio)))
        width, height = (long_edge, short_edge) if ratio >= 1 else (short_edge, long_edge)
        if within is None or (width <= within[0] and height <= within[1]):
            return width, height
        long_edge -= 1


def aspect_ratio(aspect: Aspect, size: Size) -> float | None:
    """Width over height of an aspect on a photo of this size; None for "free".

    >>> aspect_ratio("4:5", (3000, 2000)), aspect_ratio("original", (3000, 2000))
    (0.8, 1.5)
    """
    text = str(aspect).strip().lower()
    if text == "free":
        return None
    if text == "original":
        return size[0] / size[1]
    number = r"(\d+(?:[.,]\d*)?|[.,]\d+)"
    match = re.fullmatch(rf"{number}(?:\s*[:x×/]\s*{number})?", text)
    width, height = (float(side.replace(",", ".")) for side in match.groups("1")) if match else (0.0, 0.0)
    if not (width and height):
        raise ValueError(f'{aspect!r} is not an aspect: write it like 4:5, 1.5, "original" or "free"')
    if not 1 / MAX_RATIO <= width / height <= MAX_RATIO:
        raise ValueError(f"the aspect {aspect!r} is too narrow: the limit is {MAX_RATIO:g}:1 either way")
    return width / height


def largest_crop(ratio: float, size: Size, angle: float = 0.0) -> Crop:
    """The largest centred crop of this ratio and angle."""
    stretch = ratio / (size[0] / size[1])
    width, height = min(stretch, 1.0), min(1 / stretch, 1.0)
    crop = Crop(0.5 - width / 2, 0.5 - height / 2, 0.5 + width / 2, 0.5 + height / 2, angle)
    return crop.fitted(size) if angle else crop


def turn(offsets: np.ndarray, angle: float, size: Size) -> np.ndarray:
    """Turn (..., 2) offsets, in fractions of a photo of this size, clockwise by `angle` degrees."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    stretch = size[0] / size[1]
    return offsets @ np.array([[cos, sin * stretch], [-sin / stretch, cos]])


def check_in_photo(boxes: np.ndarray) -> None:
    """Refuse (n, 4) boxes that miss the photo, or reach so far past it that they are probably in pixels."""
    if (boxes[:, :2] >= 1).any() or (boxes[:, 2:] <= 0).any() or np.abs(boxes - 0.5).max() > 1:
        raise ValueError("a crop lies outside the photo: its edges are fractions, from 0 to 1")


def fit_inside(boxes: np.ndarray, angle: float, size: Size) -> np.ndarray:
    """Move (n, 4) boxes, shrinking those that need it, until they lie in the photo when turned by `angle`."""
    reach = sides(boxes) / 2 @ np.abs(turn(np.eye(2), angle, size))
    shrink = np.minimum(1.0, 0.5 / reach.max(axis=1, keepdims=True))
    reach = np.minimum(reach * shrink, 0.5)
    fitted = boxes_at(np.clip(centres(boxes), reach, 1 - reach), sides(boxes) * shrink)
    return fitted if angle else fitted.clip(0.0, 1.0)


def boxes_at(middles: np.ndarray, extents: np.ndarray) -> np.ndarray:
    """(..., 4) boxes from their (..., 2) centres and sides."""
    return np.concatenate([middles - extents / 2, middles + extents / 2], axis=-1)


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def sides(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2:] - boxes[..., :2]


def bounds(boxes: np.ndarray) -> np.ndarray:
    """The (4,) box around (n, 4) boxes."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def within(window: Crop, boxes: np.ndarray) -> np.ndarray:
    """(..., 4) boxes of the photo, as fractions of an unturned window of it."""
    return (boxes - [window.left, window.top] * 2) / ([window.width, window.height] * 2)


def areas(boxes: np.ndarray) -> np.ndarray:
    """The areas of (..., 4) boxes."""
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def overlaps(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(n, m) area shared by each of n boxes and each of m boxes."""
    width = np.minimum(a[:, None, 2], b[None, :, 2]) - np.maximum(a[:, None, 0], b[None, :, 0])
    height = np.minimum(a[:, None, 3], b[None, :, 3]) - np.maximum(a[:, None, 1], b[None, :, 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def shares_kept(crops: np.ndarray, things: np.ndarray) -> np.ndarray:
    """(n, m) share of each of m boxes that lies inside each of n crops."""
    return overlaps(crops, things) / areas(things)


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(n, m) intersection over union of n boxes with m boxes."""
    shared = overlaps(a, b)
    return shared / (areas(a)[:, None] + areas(b)[None, :] - shared)


def in_crop_axes(crops: np.ndarray, things: np.ndarray, angle: float, size: Size) -> tuple[np.ndarray, np.ndarray]:
    """Crops turned by `angle` and unturned boxes, on axes along the crops' edges, where `overlaps` applies again."""
    if not angle:
        return crops, things
    back = turn(np.eye(2), -angle, size)
    return (
        boxes_at(centres(crops) @ back, sides(crops)),
        boxes_at(centres(things) @ back, sides(things) @ np.abs(back)),
    )
