"""Made-up scenes, so that the rules are tested apart from what the trained network happens to think."""

import numpy as np
import pytest

from engine import Analysis, read_photo
from engine.geometry import iou
from engine.runtime.backend import Maps


def centre_maps(boxes, cells=(60, 90)):
    maps = np.full((5, *cells), -9.0)
    for box in np.reshape(boxes, (-1, 4)) * (cells[::-1] * 2):
        column, row = ((box[:2] + box[2:]) / 2).astype(int)
        maps[:, row, column] = [3, *np.log(np.abs(box - np.array([column, row] * 2) - 0.5))]
    return maps


def painted(box, shape=(64, 96)):
    cells = np.zeros(shape, np.float32)
    left, top, right, bottom = np.round(np.multiply(box, shape[::-1] * 2)).astype(int)
    cells[top:bottom, left:right] = 1
    return cells


class Staged:
    """A back end that sees what it is told to, and likes crops by their overlap with one favourite."""

    device = "cpu"

    def __init__(self, favourite, faces, persons, subject, distraction, slope):
        self.favourite, self.slope, self.looks = np.array([favourite]), slope, 0
        placement = np.full((10, 64, 96), 3.0, np.float32)
        placement[9] += painted(distraction) - 1.5 * painted(subject)
        saliency = np.maximum(painted(subject), painted(distraction))
        self.maps = Maps(saliency, placement, centre_maps(persons), centre_maps(faces), centre_maps(faces), np.zeros(1))

    def look(self, pixels, finer_pixels):
        self.looks += 1
        return self.maps

    def score(self, evidence, boxes, ratio):
        return 4.4 - self.slope * (1 - iou(boxes, self.favourite)[:, 0])


@pytest.fixture
def stage():
    def analysis(
        favourite=(0, 0, 1, 1),
        faces=(),
        persons=(),
        subject=(0, 0, 0, 0),
        distraction=(0, 0, 0, 0),
        slope=2.0,
    ):
        backend = Staged(favourite, faces, persons, subject, distraction, slope)
        return Analysis(read_photo(np.full((1000, 1500, 3), 128, np.uint8)), backend)

    return analysis
