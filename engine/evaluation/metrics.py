"""Measures of agreement with people's labels."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import stats

from engine.geometry import Size, bounds, shares_kept, sides

Numbers = Sequence[float] | np.ndarray


def pcc(predicted: Numbers, true: Numbers) -> float:
    """Pearson's correlation; 0 if either side is constant."""
    return float(np.corrcoef(predicted, true)[0, 1]) if np.ptp(predicted) and np.ptp(true) else 0.0


def srcc(predicted: Numbers, true: Numbers) -> float:
    return pcc(stats.rankdata(predicted), stats.rankdata(true))


def auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The area under the ROC curve: how often a positive outscores a negative."""
    return float(stats.mannwhitneyu(scores[positive], scores[~positive]).statistic / positive.sum() / (~positive).sum())


def is_in_top(predicted: Numbers, true: Numbers, n: int) -> bool:
    """Whether the crop predicted best is among the n rated best: Acc1/n of Zeng et al. 2019, for one photo."""
    return bool(true[int(np.argmax(predicted))] >= np.sort(true)[-n:][0])


def saliency_figures(pairs: Iterable[tuple[np.ndarray, np.ndarray]]) -> tuple[float, float]:
    """Maximum F (β² = 0.3) and mean absolute error, over pairs of a saliency from 0 to 1 and its boolean mask."""
    precisions, recalls, errors = [], [], []
    for saliency, mask in pairs:
        levels = (saliency * 255).round().astype(int)
        hits, taken = (np.bincount(part.ravel(), minlength=256)[::-1].cumsum() for part in (levels[mask], levels))
        precisions.append(hits / np.maximum(taken, 1))
        recalls.append(hits / max(mask.sum(), 1))
        errors.append(np.abs(saliency - mask).mean())
    precision, recall = np.mean(precisions, axis=0), np.mean(recalls, axis=0)
    return float(np.max(1.3 * precision * recall / np.maximum(0.3 * precision + recall, 1e-9))), float(np.mean(errors))


def main_faces(faces: np.ndarray, size: Size) -> np.ndarray:
    """Those of (n, 4) faces that are 5 % of the short side high, and half as high as the largest."""
    heights = sides(faces)[:, 1] * size[1]
    return faces[heights >= max(0.05 * min(size), heights.max(initial=0) / 2)]


def can_hold(largest: np.ndarray, faces: np.ndarray) -> bool:
    """Whether a box of the same sides as the (4,) `largest` could hold all of (n, 4) faces."""
    return len(faces) > 0 and bool((sides(bounds(faces)) <= sides(largest)).all())


def harms(box: np.ndarray, faces: np.ndarray) -> bool:
    return bool(shares_kept(box[None], faces).min() < 0.95)
