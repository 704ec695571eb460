"""One of the photographer's crops, beside every crop that Recomposer could have suggested in its place."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from engine.analysis import Analysis
from engine.cropping.habits import Habits
from engine.cropping.search import Survey
from engine.geometry import Crop, iou, sides

_PLACES = np.array(list(product((0.125, 0.375, 0.625, 0.875), repeat=2)))


@dataclass(frozen=True, eq=False)
class Example:
    """It holds no pixels and no analysis, so that hundreds are small."""

    crop: Crop
    default: Crop
    """The first suggestion without a taste, at the same aspect and angle."""
    measured: np.ndarray
    """(measures, 2), of `crop` and of `default`."""
    survey: Survey
    burst: int = 0
    """Examples that share this are one decision: they are held out together, and together weigh as one."""

    @classmethod
    def of(cls, analysis: Analysis, crop: Crop) -> Self:
        """From an analysis without a taste."""
        ratio = crop.ratio(analysis.size)
        default = analysis.suggest(ratio, 1, angle=crop.angle)[0].crop
        return cls(crop, default, analysis.measures([crop, default]), analysis.survey(ratio, crop.angle))

    @cached_property
    def overlaps(self) -> np.ndarray:
        """(n,) IoU of each candidate with the photographer's crop."""
        return iou(self.survey.boxes, np.array([self.crop.box]))[:, 0]

    def choice(self, habits: Habits) -> Crop:
        """The first suggestion under these habits, short of the search's last small refinements."""
        survey = self.survey
        merits = habits.scores(survey.scores, habits.cost(survey.measures)) + survey.extras
        left, top, right, bottom = survey.boxes[merits.argmax()]
        return Crop(left, top, right, bottom, self.crop.angle)

    def agreement(self, crop: Crop) -> float:
        return float(iou(np.array([crop.box]), np.array([self.crop.box]))[0, 0])

    def chance(self, crop: Crop) -> float:
        """The agreement to expect if the photographer's crop had been put down anywhere."""
        extent = sides(np.array(self.crop.box))
        corners = _PLACES * (1 - extent)
        return float(iou(np.array([crop.box]), np.hstack([corners, corners + extent])).mean())
