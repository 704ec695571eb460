"""A photo as the network saw it: all that is needed to score its crops."""

from functools import cached_property

import cv2
import numpy as np

from engine.cropping.people import People
from engine.cropping.score_map import heatmap, reachable
from engine.cropping.subject import Subject
from engine.geometry import OUTSIDE, WHOLE, Size
from engine.runtime.backend import Backend
from engine.runtime.inputs import network_inputs

CUT_FACE = 0.5  # the points that a crop loses for slicing a face; tuned on the validation split of the rated crops
_KNEE = 0.5


class Scene:
    def __init__(self, backend: Backend, pixels: np.ndarray, size: Size) -> None:
        """From the (h, w, 3) reduced pixels of a photo of this size."""
        self.size = size
        self._backend = backend
        self.pixels, finer = network_inputs(pixels, size[0] / size[1])
        self.maps = backend.look(self.pixels, finer)
        self.people = People.found_in(self.maps, size)

    @cached_property
    def placement(self) -> np.ndarray:
        """(10, h, w) at the resolution of the saliency."""
        layers = cv2.resize(self.maps.placement.transpose(1, 2, 0), self.maps.saliency.shape[::-1])
        return 1 + reachable(self.maps.saliency.shape) * (layers.transpose(2, 0, 1) - 1)

    @cached_property
    def stakes(self) -> np.ndarray:
        """(h, w): how much higher crops score with each point where it is now than with it outside."""
        return heatmap(self.placement, WHOLE, self.size) - self.placement[OUTSIDE]

    @cached_property
    def subject(self) -> Subject:
        return Subject.of(self.maps.saliency, self.people)

    def score(self, boxes: np.ndarray, angle: float = 0.0) -> np.ndarray:
        """(n,) scores from 1 to 5 of (n, 4) crops. The network sees a turned crop as its unturned box."""
        if not len(boxes):
            return np.empty(0)
        scores = self._backend.score(self.maps.evidence, boxes.clip(0, 1), self.size[0] / self.size[1])
        return on_scale(scores - CUT_FACE * self.people.cut_face(boxes, angle))


def on_scale(scores: np.ndarray) -> np.ndarray:
    """Bends the ends of the scale in. Clipping would tie the best crops."""
    excess = np.maximum(np.abs(scores - 3) - (2 - _KNEE), 0)
    return scores - np.sign(scores - 3) * (excess - _KNEE * excess / (excess + _KNEE))
