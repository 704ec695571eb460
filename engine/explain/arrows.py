"""Where a hint's arrows go. They show how the frame should move, not how the picture in it would."""

from dataclasses import dataclass

import numpy as np

from engine.critique.hints import MOST, TURNS, Hint
from engine.geometry import Crop, Size, turn

Point = tuple[float, float]

# Lengths are in short sides of the crop. The arrows keep to its edges, where they hide the least.
_INSET, _HEAD, _LABEL_GAP = 0.07, 0.055, 0.14
_SHIFTS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class Arrows:
    """All points are x and y in fractions of the photo, and lie inside the crop."""

    lines: tuple[tuple[Point, ...], ...]
    """Open polylines to stroke: each arrow's shaft from tail to tip, then its head."""
    label: Point
    """Where to centre `Hint.amount`."""


def hint_arrows(hint: Hint, crop: Crop, size: Size) -> Arrows | None:
    """A straight arrow for a shift, four corner arrows for a zoom, a curved one for a turn; None for no move."""
    if hint.direction is None:
        return None
    extent = np.multiply((crop.width, crop.height), size)
    reach = extent / extent.min() / 2 - _INSET
    length = 0.15 + 0.15 * min(hint.magnitude / (100 * MOST if hint.direction in TURNS else MOST), 1)
    label = np.array([0, -reach[1]])
    if hint.direction in _SHIFTS:
        way = np.array(_SHIFTS[hint.direction])
        shafts = [np.array([way * (reach - length), way * reach])]
        label = way * (reach - length - _LABEL_GAP)
    elif hint.direction in TURNS:
        angles = np.linspace(-1, 1, 25) * (length + _HEAD) / reach[1]
        shafts = [reach[1] * np.column_stack([np.sin(angles), -np.cos(angles)])]
        label += (0, _LABEL_GAP)
    else:
        shafts = list(_CORNERS[:, None] * np.array([reach - 0.8 * length * reach / np.hypot(*reach), reach]))
    if hint.direction in ("zoom-in", "counter-clockwise"):
        shafts = [shaft[::-1] for shaft in shafts]

    def in_photo(points: np.ndarray) -> tuple[Point, ...]:
        placed = crop.centre + turn(points * extent.min() / size, crop.angle, size)
        return tuple((x, y) for x, y in placed.tolist())

    lines = tuple(in_photo(line) for shaft in shafts for line in (shaft, _head(shaft)))
    return Arrows(lines, in_photo(label[None])[0])


def _head(shaft: np.ndarray) -> np.ndarray:
    tip, back = shaft[-1], shaft[-2] - shaft[-1]
    back *= _HEAD / np.hypot(*back)
    return np.array([tip + turn(back, -35, (1, 1)), tip, tip + turn(back, 35, (1, 1))])
