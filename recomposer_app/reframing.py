"""What handles and keys do to a crop. Every result lies inside the photo.

Distances are in pixels of the full photo, along the crop's own edges: right and down as it is seen.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum

import numpy as np

from engine import MAX_ANGLE, Crop, Enclosure, Size, aspect_ratio, largest_crop, turn
from engine.edits import aspects

SAME_SHAPE = 1e-3
SMALLEST = 0.03  # of the photo's short side: any less and the handles cover one another


class Handle(Enum):
    """A corner or an edge, valued by its direction from the centre."""

    TOP_LEFT = (-1, -1)
    TOP_RIGHT = (1, -1)
    BOTTOM_RIGHT = (1, 1)
    BOTTOM_LEFT = (-1, 1)
    LEFT = (-1, 0)
    TOP = (0, -1)
    RIGHT = (1, 0)
    BOTTOM = (0, 1)


def same(a: Crop, b: Crop) -> bool:
    """Equal but for the rounding of arithmetic."""
    return math.dist((*a.box, a.angle), (*b.box, b.angle)) < 1e-7


def lies_in(limit: Crop, crop: Crop, size: Size) -> bool:
    """Whether a crop is inside another, and at its angle."""
    return same(crop, Enclosure(limit, size).fitted(crop))


def has_aspect(crop: Crop, aspect: str, size: Size) -> bool:
    ratio = aspect_ratio(aspect, size)
    return ratio is None or math.isclose(ratio, crop.ratio(size), rel_tol=SAME_SHAPE)


def aspect_of(crop: Crop, size: Size) -> str:
    """The usual name of a crop's aspect; free if it has none."""
    fixed = [aspect for aspect in aspects.COMMON if aspect != aspects.FREE]
    named = (*fixed, *(aspects.swapped(aspect, size) for aspect in fixed[1:]))
    return next((aspect for aspect in named if has_aspect(crop, aspect, size)), aspects.FREE)


def share_shown(region: Crop, crop: Crop, size: Size) -> float:
    """How much of an unturned region a crop holds. A turned crop goes by the box around the region."""
    box = Enclosure(crop, size).around(np.array([region.box])).reshape(2, 2)
    return float(np.diff(box.clip(0, 1), axis=0).prod() / np.diff(box, axis=0).prod())


def confined(limit: Crop | None, crop: Crop, size: Size, change: Callable[[Crop, Size], Crop]) -> Crop:
    """Change a crop as if the photo ended at `limit`, whose angle it takes."""
    if not limit:
        return change(crop, size)
    enclosure, (width, height) = Enclosure(limit, size), _sides(limit, size)
    changed = change(Crop(*enclosure.own(np.array([crop.box]))[0]), (width, height))
    return replace(Crop(*enclosure.in_photo(np.array([changed.box]))[0]), angle=limit.angle)


def moved(crop: Crop, by: tuple[float, float], size: Size) -> Crop:
    return _placed(crop, _sides(crop, size), np.array(by), size).fitted(size)


def turned(crop: Crop, angle: float, size: Size) -> Crop:
    return replace(crop, angle=min(max(round(angle, 2), -MAX_ANGLE), MAX_ANGLE)).fitted(size)


def scaled(crop: Crop, factor: float, size: Size) -> Crop:
    sides = _sides(crop, size)
    return _placed(crop, sides * max(factor, _least(sides, size).max()), np.zeros(2), size).fitted(size)


def on_its_side(crop: Crop, size: Size) -> Crop:
    return _placed(crop, _sides(crop, size)[::-1], np.zeros(2), size).fitted(size)


def resized(crop: Crop, handle: Handle, by: tuple[float, float], size: Size, *, locked: bool) -> Crop:
    """Drag a handle while the opposite one stays put."""
    direction, sides = np.array(handle.value), _sides(crop, size)
    factors = 1 + direction * by / sides
    least = _least(sides, size)
    if not locked:
        # One axis at a time, so that a corner slides along the edge of the photo and does not stick to it.
        for axis in np.eye(2, dtype=bool):
            crop = _stretched(crop, np.where(axis, np.maximum(factors, least), 1), direction, size)
        return crop.fitted(size)
    if direction.all():
        along_diagonal = np.average(factors, weights=sides**2)
        return _stretched(crop, np.full(2, max(along_diagonal, least.max())), direction, size).fitted(size)
    # An edge: the two beside it spread evenly, and give way where they meet the edge of the photo.
    axis = direction != 0
    most = largest_crop(crop.ratio(size), size, crop.angle).width / crop.width
    pulled = _stretched(crop, np.where(axis, np.clip(factors, least.max(), most), 1), direction, size)
    factor = (_sides(pulled, size) / sides)[axis]
    return _placed(pulled, sides * factor, np.zeros(2), size).fitted(size)


def _sides(crop: Crop, size: Size) -> np.ndarray:
    return np.array([crop.width, crop.height]) * size


def _least(sides: np.ndarray, size: Size) -> np.ndarray:
    """The smallest factor by which each side may be scaled."""
    return np.minimum(1.0, max(1.0, SMALLEST * min(size)) / sides)


def _placed(crop: Crop, sides: np.ndarray, shift: np.ndarray, size: Size) -> Crop:
    x, y = crop.centre + turn(shift / size, crop.angle, size)
    half_width, half_height = sides / size / 2
    return Crop(x - half_width, y - half_height, x + half_width, y + half_height, crop.angle)


def _stretched(crop: Crop, factors: np.ndarray, direction: np.ndarray, size: Size) -> Crop:
    """Scale the sides towards `direction`, stopping where a corner meets the edge of the photo."""
    sides = _sides(crop, size)
    growth = sides * (factors - 1)
    start = crop.corners(size)
    travel = _placed(crop, sides + growth, direction * growth / 2, size).corners(size) - start
    moving = np.abs(travel) > 1e-12
    room = np.where(travel > 0, 1 - start, -start)
    growth *= max(0.0, np.min(room[moving] / travel[moving], initial=1.0))
    return _placed(crop, sides + growth, direction * growth / 2, size)
