"""How one photographer's habits change the scores of crops.

A habit is a pull towards the value that a plain measure has in their crops. The measures speak of geometry and of
where the subject is, never of the network's insides, so they mean the same under any weights.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.cropping.scene import Scene, on_scale
from engine.cropping.steering import TIGHTEST
from engine.geometry import turn

TOLERANCES = {
    "scale": 0.2,  # log of the crop's sides over those of the largest crop of its aspect
    "fill": 0.4,  # log of the subject's size over the crop's
    "across": 0.2,  # the subject's middle in the crop: 0 at the left edge, 1 at the right
    "aside": 0.12,  # the same, as a distance from the centre to either side
    "down": 0.2,  # 0 at the top, 1 at the bottom
    "headroom": 0.2,  # the share of the crop's height that lies above the subject
    "shift across": 0.08,  # the crop's centre, from the photo's
    "shift down": 0.08,
}
"""The measures, each with the distance from its target at which a pull costs 0.7 of its weight."""
MEASURES = tuple(TOLERANCES)
_WIDTHS = np.array(list(TOLERANCES.values()))
_IDEAL = 4.5  # what is not trusted of the network's score is replaced by this, so that a fitting crop scores well


def measures(scene: Scene, boxes: np.ndarray, angle: float) -> np.ndarray:
    """(measures, n) of (n, 4) crops."""
    subject = scene.subject
    left, top, right, bottom = boxes.T
    width, height = right - left, bottom - top
    reach = np.abs(turn(np.eye(2), angle, scene.size)).T @ [width, height] if angle else (width, height)
    across = (subject.x - left) / width
    return np.array(
        [
            np.log(np.maximum(*reach)),
            0.5 * np.log(subject.area / (width * height)),
            across,
            np.abs(across - 0.5),
            (subject.y - top) / height,
            (subject.top - top) / height,
            left + width / 2 - 0.5,
            top + height / 2 - 0.5,
        ]
    )


def misses(measured: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """(measures, n): how far each is from its target. It grows ever more slowly, so an odd crop weighs little."""
    return np.log1p(np.square((measured - targets[:, None]) / _WIDTHS[:, None]))


@dataclass(frozen=True)
class Pull:
    measure: str
    target: float
    weight: float
    """In points of score."""


@dataclass(frozen=True)
class Habits:
    trust: float
    """From 0 to 1: how much of the differences between the network's scores is kept."""
    tightest: float
    """The smallest scale at which crops are looked for."""
    pulls: tuple[Pull, ...]

    def cost(self, measured: np.ndarray) -> np.ndarray:
        """(n,) points that crops with these (measures, n) lose."""
        targets, weights = self._targets_and_weights
        return weights @ misses(measured, targets)

    def scores(self, plain: np.ndarray, cost: np.ndarray) -> np.ndarray:
        """(n,) from 1 to 5, from the scores without a taste."""
        return on_scale(_IDEAL + self.trust * (plain - _IDEAL) - cost)

    @cached_property
    def _targets_and_weights(self) -> np.ndarray:
        table = np.zeros((2, len(MEASURES)))
        for pull in self.pulls:
            table[:, MEASURES.index(pull.measure)] = pull.target, pull.weight
        return table


NEUTRAL = Habits(1.0, TIGHTEST, ())
