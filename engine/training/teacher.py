"""The teacher: small heads on DINOv2 features, trained on all the labels. It is never shipped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.geometry import areas, iou, sides
from engine.models.judge import VERDICTS, Judge
from engine.models.pooling import BINS, pool
from engine.training.datasets import mirror
from engine.training.evidence import Example
from engine.training.features import CHANNELS, FeatureStore
from engine.training.loop import HAS_BFLOAT16, Losses, Schedule, fit, low_precision
from engine.training.losses import choice_loss, mostly_relative, pair_loss
from engine.training.sampling import crops_of_shape, free_crops

GRID = 18
CHOICE = len(VERDICTS)
"""The teacher's extra output: the logit that a person would choose a crop, among `free_crops` or those of a shape."""
_AT_ASPECT, _FREE, _PAIRS, _RATED = 24, 40, 10, 12

Features = Callable[[Example, bool], Tensor]
"""The (GRID, GRID, channels) features of an example, mirrored or not."""


@dataclass(frozen=True)
class TeacherRecipe:
    schedule: Schedule = Schedule(steps=2500, learning_rate=2e-3, weight_decay=0.1)
    members: int = 3
    hidden: int = 96
    channels: int = 24
    dropout: float = 0.15
    chosen_photos: int = 5
    """In each step, as are the next two. People's crops are few, and are soon learned by heart."""
    favourite_photos: int = 4
    rated_photos: int = 24
    favourite_weight: float = 0.25


class Teacher(nn.Module):
    def __init__(self, recipe: TeacherRecipe) -> None:
        super().__init__()
        self.dropout = recipe.dropout
        self.reduce = nn.Linear(CHANNELS, recipe.hidden)
        self.gate = nn.Linear(recipe.hidden, recipe.hidden)
        self.narrow = nn.Linear(recipe.hidden, recipe.channels)
        self.judge = Judge(BINS * BINS * recipe.channels, CHOICE + 1, dropout=0.1)

    def _drop_channels(self, maps: Tensor) -> Tensor:
        return maps * F.dropout(maps.new_ones(len(maps), 1, 1, maps.shape[-1]), self.dropout, self.training)

    def maps(self, features: Tensor) -> Tensor:
        """(b, h, w, 384) features to the (b, h, w, channels) maps that are pooled."""
        with low_precision():
            hidden = self.reduce(self._drop_channels(features.to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)))
        hidden = F.gelu(hidden.float() / 2)
        hidden = hidden * (1 + self.gate(hidden.mean((1, 2), keepdim=True)).tanh())
        return self.narrow(self._drop_channels(hidden))

    def forward(self, maps: Tensor, boxes: Tensor, ratios: Tensor) -> Tensor:
        """(b, n, verdicts + 1) for (b, n, 4) crops."""
        return self.judge(pool(maps, boxes).flatten(2), boxes, ratios)


def stored_features(runs: Path) -> Features:
    store = FeatureStore(runs)

    def features(example: Example, mirrored: bool) -> Tensor:
        maps = store[replace(example.view, mirrored=mirrored)].permute(2, 0, 1)[None].float()
        return F.interpolate(maps, (GRID, GRID), mode="bilinear")[0].permute(1, 2, 0).bfloat16().contiguous()

    return features


def train_teacher(examples: Sequence[Example], features: Features, recipe: TeacherRecipe, checkpoint: Path) -> Teacher:
    torch.manual_seed(recipe.schedule.seed)
    teacher = Teacher(recipe)
    chosen = [example for example in examples if example.chosen is not None]
    favoured = [example for example in examples if example.favourite is not None]
    favoured += 2 * [example for example in favoured if areas(np.asarray(example.favourite)) < 1]  # the scarcer kind
    rated = [example for example in examples if len(example.rated)]

    def judge(batch: Sequence[Example], boxes: Sequence[np.ndarray], rng: np.random.Generator) -> Tensor:
        # Mirroring takes a second DINOv2 pass, which only the photos with people's labels are worth.
        flips = [example.chosen is not None and rng.random() < 0.5 for example in batch]
        maps = teacher.maps(torch.stack([features(*pair) for pair in zip(batch, flips, strict=True)]))
        placed = np.stack([mirror(each) if flip else each for each, flip in zip(boxes, flips, strict=True)])
        return teacher(maps, torch.from_numpy(placed), torch.tensor([example.ratio for example in batch]))

    def choices(verdicts: Tensor, boxes: Sequence[np.ndarray], best: Sequence[np.ndarray]) -> Tensor:
        overlaps = torch.from_numpy(np.stack([iou(*pair)[:, 0] for pair in zip(boxes, best, strict=True)]))
        parts = (slice(_AT_ASPECT), "fit"), (slice(_AT_ASPECT, _AT_ASPECT + _FREE), "agreement")
        return torch.stack(
            [
                choice_loss(verdicts[:, part, CHOICE], verdicts[:, part, VERDICTS.index(name)], overlaps[:, part])
                for part, name in parts
            ]
        ).sum()

    def losses(rng: np.random.Generator) -> Losses:
        batch = _draw(chosen, recipe.chosen_photos, rng)
        best = [np.asarray(example.chosen) for example in batch]
        picks = [np.resize(rng.permutation(len(example.votes)), _PAIRS) for example in batch]
        boxes = [
            np.concatenate([_rivals_of(crop, rng), example.pairs[pick].reshape(-1, 4)])
            for example, crop, pick in zip(batch, best, picks, strict=True)
        ]
        verdicts = judge(batch, boxes, rng)
        pairs = verdicts[:, -2 * _PAIRS :].reshape(-1, 2, CHOICE + 1)
        votes = np.concatenate([example.votes[pick] for example, pick in zip(batch, picks, strict=True)])
        terms = {
            "chosen": 0.5 * choices(verdicts, boxes, best),
            "pairs": pair_loss(pairs[:, 0] - pairs[:, 1], torch.from_numpy(votes)),
        }

        batch = _draw(favoured, recipe.favourite_photos, rng)
        best = [np.asarray(example.favourite) for example in batch]
        boxes = [_rivals_of(crop, rng) for crop in best]
        terms["favourite"] = recipe.favourite_weight * choices(judge(batch, boxes, rng), boxes, best)

        batch = _draw(rated, recipe.rated_photos, rng)
        picks = [np.resize(rng.permutation(len(example.rated)), _RATED) for example in batch]
        verdicts = judge(batch, [example.rated[pick] for example, pick in zip(batch, picks, strict=True)], rng)
        ratings = np.stack([example.ratings[pick] for example, pick in zip(batch, picks, strict=True)])
        return terms | {"rated": 6 * mostly_relative(verdicts[..., 0] + 3 - torch.from_numpy(ratings))}

    fit(teacher, losses, recipe.schedule, checkpoint)
    return teacher


def train_teachers(examples: Sequence[Example], runs: Path, recipe: TeacherRecipe) -> list[Teacher]:
    """An ensemble, whose members differ in their seed."""
    features = cache(stored_features(runs))
    return [
        train_teacher(
            examples,
            features,
            replace(recipe, schedule=replace(recipe.schedule, seed=seed)),
            runs / f"teacher-{seed}.pt",
        )
        for seed in range(recipe.members)
    ]


def _draw(examples: Sequence[Example], count: int, rng: np.random.Generator) -> list[Example]:
    return [examples[index] for index in rng.integers(len(examples), size=count)]


def _rivals_of(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    width, height = sides(crop[0])
    return np.concatenate([crops_of_shape(width / height, _AT_ASPECT, rng), free_crops(_FREE, rng)])
