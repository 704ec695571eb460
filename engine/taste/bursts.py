"""Which photos are one decision: the frames of a burst, and copies of one picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from engine.geometry import Crop, iou
from engine.photo import Photo
from engine.photo.facts import Facts

_GAP = 2.0  # seconds
_SAME_PICTURE, _SAME_SCENE = 0.97, 0.8  # correlations of miniatures
_SAME_CROP = 0.99


@dataclass(frozen=True, eq=False)
class Shot:
    facts: Facts
    look: np.ndarray
    """A miniature, as a vector whose product with another is their correlation."""

    @classmethod
    def of(cls, photo: Photo, facts: Facts) -> Self:
        miniature = cv2.resize(photo.pixels, (16, 16), interpolation=cv2.INTER_AREA)
        look = (miniature - miniature.mean(axis=(0, 1))).ravel()
        return cls(facts, look / (np.linalg.norm(look) + 1e-9))


def repeats(shots: Sequence[Shot], crops: Sequence[Crop]) -> list[bool]:
    """For each crop, whether it is an earlier one again in a copy of the file, as a batch makes for Lightroom."""
    keys = [(shot.facts.captured, shot.look.tobytes(), crop) for shot, crop in zip(shots, crops, strict=True)]
    return [key in keys[:index] for index, key in enumerate(keys)]


def bursts_of(shots: Sequence[Shot], crops: Sequence[Crop]) -> list[int]:
    """A number for each crop, shared by those of one burst, one picture, or one crop pasted over one scene."""
    looks, boxes = np.array([shot.look for shot in shots]), np.array([crop.box for crop in crops])
    likeness = looks @ looks.T
    times = np.array([shot.facts.captured for shot in shots], "datetime64[ms]")
    cameras = np.array([shot.facts.camera for shot in shots])
    linked = (np.abs(times - times[:, None]) / np.timedelta64(1, "s") <= _GAP) & (cameras == cameras[:, None])
    linked |= (likeness >= _SAME_PICTURE) | ((likeness >= _SAME_SCENE) & (iou(boxes, boxes) >= _SAME_CROP))
    linked |= [[shot is other for other in shots] for shot in shots]

    bursts = np.arange(len(shots))
    for links in linked:
        joined = np.isin(bursts, bursts[links])
        bursts[joined] = bursts[joined].min()
    return bursts.tolist()
