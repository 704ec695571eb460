"""The eight ways to move a frame, after Su et al. 2021."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from engine.geometry import MAX_ANGLE, Crop, Size, boxes_at, turn

Direction = Literal["left", "right", "up", "down", "zoom-in", "zoom-out", "clockwise", "counter-clockwise"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
TURNS = DIRECTIONS[-2:]
MIRRORED = [1, 0, 2, 3, 4, 5, 7, 6]
"""The index of each direction in a mirrored photo."""
LEAST, MOST = 0.05, 0.45
"""The range of a move, as a fraction of the view. A turn has a hundred times as many degrees."""

# What a unit of each does to the frame: across, down, to its sides, to its angle.
_EFFECTS = dict(zip(DIRECTIONS, np.kron(np.diag([1, 1, 1, -1]), [[-1], [1]]), strict=True))
_VERBS = ("Move left", "Move right", "Move up", "Move down", "Zoom in", "Zoom out")


@dataclass(frozen=True)
class Hint:
    """How the frame should move."""

    direction: Direction | None
    """None: the view is fine as it is."""
    magnitude: float
    """A fraction of the view; degrees for a turn; 0 without a direction."""
    probability: float
    """That some adjustment helps."""
    frame: Crop
    """Where the hint leads, in fractions of the photo. It may reach past the photo's edges."""
    inside: bool
    """Whether `frame` lies in the photo, and so can be had by cropping. If not, it is advice for the next shot."""

    @property
    def amount(self) -> str:
        return f"{self.magnitude:.0f}°" if self.direction in TURNS else f"{100 * self.magnitude:.0f} %"

    @property
    def advice(self) -> str:
        """The hint as a sentence."""
        if self.direction is None:
            return "No move of the frame is likely to help."
        verb = f"Turn {self.direction}" if self.direction in TURNS else _VERBS[DIRECTIONS.index(self.direction)]
        return f"{verb} {self.amount}." if self.inside else f"Next shot: {verb.lower()} {self.amount}."


def moved(frame: Crop, direction: Direction, magnitude: float, size: Size) -> Crop:
    """A frame of a photo of this size, after a move along its own axes.

    >>> moved(Crop(0.5, 0.0, 1.0, 1.0), "left", 0.5, (300, 200)).box
    (0.25, 0.0, 0.75, 1.0)
    """
    across, down, growth, angle = _EFFECTS[direction] * magnitude
    extent = np.array([frame.width, frame.height])
    centre = frame.centre + turn(extent * (across, down), frame.angle, size)
    left, top, right, bottom = boxes_at(centre, extent * (1 + growth))
    return Crop(left, top, right, bottom, np.clip(frame.angle + angle, -MAX_ANGLE, MAX_ANGLE))
