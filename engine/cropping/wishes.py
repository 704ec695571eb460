"""How far crops fall short of a `Steering`."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from engine.cropping.people import ramp
from engine.cropping.scene import Scene
from engine.cropping.steering import Steering
from engine.geometry import areas

_SCALE_TOLERANCE = 0.06  # of the scale asked for
_BUSY = 0.25  # a strip for text that is busier than this is not empty
_TEXT_EDGES = {"left": (2, 0), "right": (0, 2), "top": (3, 1), "bottom": (1, 3)}  # (which moves, which stays)


@dataclass(frozen=True)
class Shortfall:
    amounts: np.ndarray
    """(n,) from 0, for a crop that meets the wish, to about 1."""
    price: float
    """In faces lost. The order of the prices is the order in which wishes give way."""
    message: str


@dataclass(frozen=True, eq=False)
class Wishes:
    steering: Steering
    scene: Scene
    angle: float
    largest_area: float

    def shortfalls(self, boxes: np.ndarray) -> list[Shortfall]:
        steering, people, found = self.steering, self.scene.people, []
        if steering.keep:
            kept = people.kept(boxes, self.angle, np.array([steering.keep.box]))[:, 0]
            found.append(Shortfall(1 - kept, 1e8, "The region to keep does not fit in this crop."))
        if steering.leave_out:
            shown = people.kept(boxes, self.angle, np.array([steering.leave_out.box]))[:, 0]
            found.append(Shortfall(shown, 1e6, "Part of the region to leave out is still in the crop."))
        if steering.min_megapixels:
            width, height = self.scene.size
            pixels = np.sqrt(areas(boxes) * width * height)
            # Rounding each side to whole pixels may cost half a pixel, so that much is kept in hand.
            share = (pixels - 0.5 * (areas(boxes) < self.largest_area - 1e-9)) ** 2 / (steering.min_megapixels * 1e6)
            found.append(Shortfall(1 - share, 1e4, f"The crop has fewer than {steering.min_megapixels:g} megapixels."))
        if steering.scale:
            miss = np.abs(np.log(np.sqrt(areas(boxes) / self.largest_area) / steering.scale)) - _SCALE_TOLERANCE
            found.append(Shortfall(miss, 1e2, "The crop is not as tight or as loose as asked."))
        if steering.text_space:
            message = f"There is no empty space for text at the {steering.text_space}."
            found.append(Shortfall(self.busyness(boxes) - _BUSY, 0.3, message))
        return found

    def breach(self, boxes: np.ndarray) -> np.ndarray:
        """(n,) all shortfalls together. Missing a wish at all costs half its price."""
        total = np.zeros(len(boxes))
        for wish in self.shortfalls(boxes):
            total += wish.price * (wish.amounts > 1e-9) * (1 + wish.amounts) / 2
        return total

    def unmet(self, box: np.ndarray) -> tuple[str, ...]:
        return tuple(wish.message for wish in self.shortfalls(box[None]) if wish.amounts[0] > 1e-9)

    def busyness(self, boxes: np.ndarray) -> np.ndarray:
        """(n,) from 0 to 1: how much there is to see in the third of each crop that is to hold text."""
        if not self.steering.text_space:
            return np.zeros(len(boxes))
        moves, stays = _TEXT_EDGES[self.steering.text_space]
        strips = boxes.clip(0, 1)
        strips[:, moves] = strips[:, stays] + (strips[:, moves] - strips[:, stays]) / 3
        table = self._summed_busyness
        cells = np.array(table.shape[::-1]) - 1
        (left, top), (right, bottom) = (
            np.floor(strips[:, :2] * cells).astype(int).T,
            np.ceil(strips[:, 2:] * cells).astype(int).T,
        )
        sums = table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]
        return sums / np.maximum((right - left) * (bottom - top), 1)

    @cached_property
    def _summed_busyness(self) -> np.ndarray:
        saliency = self.scene.maps.saliency
        grey = cv2.cvtColor(self.scene.pixels, cv2.COLOR_RGB2GRAY)
        detail = cv2.resize(np.abs(cv2.Laplacian(grey, cv2.CV_32F)), saliency.shape[::-1], interpolation=cv2.INTER_AREA)
        return cv2.integral(np.maximum(2 * saliency, 0.5 * ramp(detail, 4, 40)))
