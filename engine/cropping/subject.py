"""Where the weight of a photo lies, in a few numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.cropping.people import People

_FLOOR = 1e-4  # a photo in which nothing is salient has its subject in the middle


@dataclass(frozen=True)
class Subject:
    """In fractions of the photo."""

    x: float
    y: float
    top: float
    area: float

    @classmethod
    def of(cls, saliency: np.ndarray, people: People) -> Self:
        """The middle of the (h, w) saliency, and the box that holds most of it. Main faces decide its top."""
        mass = np.square(saliency) + _FLOOR
        (left, x, right), (top, y, bottom) = (_quantiles(mass.sum(axis=axis)) for axis in (0, 1))
        return cls(x, y, people.main_faces[:, 1].min() if people.main.any() else top, (right - left) * (bottom - top))


def _quantiles(mass: np.ndarray) -> list[float]:
    reached = np.concatenate([[0], mass.cumsum()])
    return (np.interp(reached[-1] * np.array([0.05, 0.5, 0.95]), reached, np.arange(len(reached))) / len(mass)).tolist()
