"""Work that is timed through the Python API."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.timing import CORES, scratch
from engine import Analysis, Recomposer, find_photos, taste
from engine.geometry import iou

ASPECTS = {"3:2": 3 / 2, "4:5": 4 / 5, "1:1": 1.0, "16:9": 16 / 9, "9:16": 9 / 16}


def every_aspect(analysis: Analysis) -> np.ndarray:
    """(5, 4): the first suggestion at each."""
    return np.array([analysis.suggest(aspect)[0].crop.box for aspect in ASPECTS])


def critique(analysis: Analysis) -> None:
    analysis.hint()
    analysis.composition()


def analyse_all(recomposer: Recomposer, folder: Path) -> None:
    """A photo a core, as learning does it."""
    analyze = recomposer.for_batch().analyze
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda photo: analyze(photo).size, find_photos([folder])))


def learn(recomposer: Recomposer, folder: Path) -> taste.Taste:
    return taste.learn(recomposer, folder, scratch().name).taste


def overlap(ones: list[Analysis], others: list[Analysis]) -> float:
    """The mean IoU between two analyses of each photo, of their first suggestions at five aspects."""
    pairs = zip(map(every_aspect, ones), map(every_aspect, others), strict=True)
    return float(np.mean([iou(one, other).diagonal() for one, other in pairs]))


def score_gap(ones: list[Analysis], others: list[Analysis]) -> float:
    """The largest difference between their scores of the same crops."""
    gaps = []
    for one, other in zip(ones, others, strict=True):
        crops = [suggestion.crop for aspect in ASPECTS for suggestion in one.suggest(aspect)]
        gaps.append(np.abs(np.subtract(one.score(crops), other.score(crops))).max())
    return float(max(gaps))
