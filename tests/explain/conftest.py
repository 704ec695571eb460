from dataclasses import dataclass

import numpy as np
import pytest

from engine import ATTRIBUTES, PATTERNS, WHOLE, Composition, Crop, Hint, Photo, read_photo
from engine.critique.hints import TURNS, moved
from engine.geometry import OUTSIDE


def made_up_hint(direction, crop=WHOLE, size=(300, 200), share=0.2):
    magnitude = 100 * share if direction in TURNS else share
    frame = moved(crop, direction, magnitude, size)
    return Hint(direction, magnitude, 0.8, frame, frame.is_inside(size))


@dataclass
class MadeUpAnalysis:
    """One salient thing in the left half, which scores 1 in the first layer, and rises to 5 in the last."""

    photo: Photo
    faces = (Crop(0.2, 0.2, 0.3, 0.35),)
    people = (Crop(0.15, 0.15, 0.35, 0.95),)
    saliency = np.repeat([[1.0] * 6 + [0.0] * 6], 8, axis=0).astype(np.float32)
    placement = np.linspace(1, 5, 10, dtype=np.float32)[:, None, None] * np.ones((8, 12), np.float32)

    @property
    def size(self):
        return self.photo.size

    def heatmap(self, crop, layers):
        return layers[0 if crop == WHOLE else OUTSIDE]

    def score(self, crops):
        return [3.0] * len(crops)

    def hint(self, crop):
        return made_up_hint("clockwise", crop, self.size)

    def composition(self, crop):
        return Composition(3.0, (0, 0.2, 0.6, 0.2, 0), dict.fromkeys(ATTRIBUTES, 0.5), dict.fromkeys(PATTERNS, 1 / 8))


@pytest.fixture
def hint_of():
    return made_up_hint


@pytest.fixture
def analysis_of():
    return lambda source: MadeUpAnalysis(read_photo(source))


@pytest.fixture
def analysis(analysis_of):
    return analysis_of(np.full((80, 120, 3), (20, 200, 40), np.uint8))
