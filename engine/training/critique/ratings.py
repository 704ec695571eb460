"""Views with a composition rating, and SAMP-Net's losses on them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from engine.critique.composition import ATTRIBUTES, MIRRORED_PATTERNS, PATTERNS
from engine.geometry import Crop, shares_kept
from engine.models.samp import RATINGS, Assessment
from engine.training.critique.shots import Shot
from engine.training.datasets import Row, boxes_of
from engine.training.loop import Losses, kept
from engine.training.objects import find_objects

_SPREAD = 0.5  # about the assessor's error on the validation split
_BINS = 4
_BIASED = 1.5  # bits: the entropy of a category's ratings under which it is biased
_RARE = 10  # views: fewer say nothing of a category's bias


@dataclass(frozen=True, eq=False)
class Rated:
    shot: Shot
    label: Assessment
    """Without the batch axis. `patterns` is all 0 where no layout is named."""
    weight: float = 1.0
    """β, which is small where the view's content gives its rating away."""


def label_of(row: Row) -> Assessment:
    def shares(numbers: Sequence[float], count: int) -> Tensor:
        return torch.bincount(torch.tensor(numbers).long() - 1, minlength=count) / max(len(numbers), 1)

    attributes = torch.tensor([row["attributes"][name] for name in ATTRIBUTES])
    return Assessment(shares(row["scores"], RATINGS), attributes, shares(row.get("patterns", []), len(PATTERNS)))


def rated_views(rows: Sequence[Row], runs: Path) -> list[Rated]:
    photos = sorted({row["path"] for row in rows})
    found = kept(
        runs / f"objects-{len(photos)}.pt", lambda: {photo.name: rest for photo, *rest in find_objects(photos)}
    )
    contents = []
    for row in rows:
        names, boxes = found[row["path"].name]
        contents.append(set(names[shares_kept(boxes_of(row["crop"]), boxes)[0] > 0.5]))
    weights = content_weights(contents, [fmean(row["scores"]) for row in rows])
    return [
        Rated(Shot(row["path"], Crop(*row["crop"])), label_of(row), weight)
        for row, weight in zip(rows, weights, strict=True)
    ]


def content_weights(contents: Sequence[Collection[str]], ratings: Sequence[float]) -> list[float]:
    """β for views with these object categories and mean ratings: the least α of their biased categories."""
    bins = np.minimum(np.array(ratings, int) - 1, _BINS - 1)
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(_BINS))
    for names, place in zip(contents, bins, strict=True):
        for name in names:
            counts[name][place] += 1
    alphas = {}
    for name, count in counts.items():
        shares = count[count > 0] / count.sum()
        if count.sum() >= _RARE and -shares @ np.log2(shares) < _BIASED:
            alphas[name] = count.sum() / _BINS / np.maximum(count, 1)
    return [
        min((float(alphas[name][place]) for name in names if name in alphas), default=1.0)
        for names, place in zip(contents, bins, strict=True)
    ]


def weighted_emd(said: Tensor, true: Tensor, weights: Tensor) -> Tensor:
    """The earth mover's distance, r = 2, between (b, 5) distributions."""
    return (weights * (said - true).cumsum(1).square().mean(1) + 1e-6).sqrt().mean()


def spread_about(ratings: Tensor) -> Tensor:
    """(b, 5) distributions around (b,) ratings. With one rating a view, the EMD alone ends far surer than any rater."""
    return (-((torch.arange(1, RATINGS + 1) - ratings[:, None]) / _SPREAD).square() / 2).softmax(1)


def in_mirror(labels: Assessment, mirrored: Sequence[bool]) -> Assessment:
    patterns = torch.where(torch.tensor(mirrored)[:, None], labels.patterns[:, MIRRORED_PATTERNS], labels.patterns)
    return labels._replace(patterns=patterns)


def samp_losses(said: Assessment, views: Sequence[Rated], mirrored: Sequence[bool]) -> Losses:
    """The paper's loss, and a light one that makes the heaviest pattern the layout that a rater would name."""
    true = in_mirror(Assessment(*map(torch.stack, zip(*(view.label for view in views), strict=True))), mirrored)
    return {
        "emd": weighted_emd(said.distribution, true.distribution, torch.tensor([view.weight for view in views])),
        "attributes": 0.1 * F.mse_loss(said.attributes, true.attributes),
        "patterns": 0.03 * F.cross_entropy(said.patterns.log(), true.patterns),
    }
