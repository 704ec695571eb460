"""Trains the shipped ranker, backbone and all: saliency, people, the score map and the verdicts together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.cropping.score_map import build_score_map, salient
from engine.geometry import Size
from engine.models.judge import blend
from engine.models.ranker import FEATURES, Analyser, Scorer, Seen
from engine.runtime.inputs import RANKER_SIDE, input_size, resized
from engine.training.augmentation import vary_look
from engine.training.datasets import mirror
from engine.training.detection import box_loss
from engine.training.distillation import Lesson, read_lessons
from engine.training.evidence import Example
from engine.training.freezing import prepare_for_fine_tuning
from engine.training.loop import Losses, Schedule, fit, low_precision
from engine.training.losses import mostly_relative, pair_loss
from engine.training.persons import known_persons

_RATIOS = np.array([2 / 3, 3 / 4, 1, 4 / 3, 3 / 2, 16 / 9])  # a batch is of one of these shapes
_TAUGHT, _RATED, _PAIRS = 56, 12, 4  # crops of each kind, for each photo of a batch
_BACKGROUND = 0.25
_GOOD_CROPS = 0.35
"""A crop that scores this much more counts e times as much in the score map. With equal weights, the many hopeless
crops pull down the layer "outside", and nothing is ever better left out."""


@dataclass(frozen=True)
class RankerRecipe:
    schedule: Schedule = Schedule(steps=14000, learning_rate=2e-3, weight_decay=0.03, backbone_rate=0.2)
    photos: int = 12
    frozen_stages: int = 3
    """The backbone's first stages stay as ImageNet left them. They cost half of a step, and hold little."""
    use_score_map: bool = True


class Ranker(nn.Module):
    def __init__(self, hints: int, use_score_map: bool = True, pretrained: bool = False) -> None:
        super().__init__()
        self.analyser = Analyser(pretrained)
        self.scorer = Scorer(use_score_map)
        self.hint = nn.Linear(FEATURES, hints)


@dataclass(frozen=True, eq=False)
class Sample:
    """An example as one step sees it."""

    example: Example
    lesson: Lesson | None
    persons: np.ndarray | None
    mirrored: bool

    def boxes(self, boxes: np.ndarray) -> np.ndarray:
        return mirror(boxes) if self.mirrored else boxes

    def picture(self, pixels: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(pixels[:, ::-1]) if self.mirrored else pixels


def train_ranker(examples: Sequence[Example], runs: Path, recipe: RankerRecipe, name: str = "ranker") -> Ranker:
    lessons, persons = read_lessons(runs), known_persons(runs)
    hints = torch.stack([lesson.maps for lesson in list(lessons.values())[::20]]).float().flatten(0, 2)
    hint_mean, hint_spread = hints.mean(0), hints.std(0).mean()

    torch.manual_seed(recipe.schedule.seed)
    model = Ranker(hints.shape[1], recipe.use_score_map, pretrained=True)
    model.analyser.to(memory_format=torch.channels_last)
    prepare_for_fine_tuning(model.analyser.backbone, recipe.frozen_stages)

    by_size: dict[Size, list[Example]] = defaultdict(list)
    for example in examples:
        size = input_size(_RATIOS[np.abs(np.log(_RATIOS / example.ratio)).argmin()], RANKER_SIDE)
        by_size[size] += [example] * _repeats(example, example.view.key in lessons)
    shares = np.array([len(group) for group in by_size.values()]) / sum(map(len, by_size.values()))

    @cache
    def pixels_of(example: Example, size: Size) -> np.ndarray:
        return resized(example.view.pixels(), size)

    def losses(rng: np.random.Generator) -> Losses:
        size, group = list(by_size.items())[rng.choice(len(by_size), p=shares)]
        batch = []
        for example in (group[index] for index in rng.integers(len(group), size=recipe.photos)):
            found = persons.get(example.view.path.stem)
            placed = None if found is None else example.view.place(found).clip(0, 1)
            batch.append(Sample(example, lessons.get(example.view.key), placed, bool(rng.integers(2))))
        pixels = [vary_look(sample.picture(pixels_of(sample.example, size)), rng, 0.7) for sample in batch]
        with low_precision():
            seen = model.analyser(torch.from_numpy(np.stack(pixels)))
        terms = _subject_losses(seen, batch)

        taught = [index for index, sample in enumerate(batch) if sample.lesson]
        if taught:
            seen, batch = Seen(*(maps[taught] for maps in seen)), [batch[index] for index in taught]
            terms |= _verdict_losses(model.scorer, seen, batch, rng)
            wanted = (_hint_maps(batch, seen.evidence.shape[1:3]) - hint_mean) / hint_spread
            terms["hint"] = 1.5 * F.mse_loss(model.hint(seen.evidence[..., :FEATURES]), wanted)
            if recipe.use_score_map:
                terms["score map"] = 2 * _score_map_loss(seen, batch)
        return terms

    fit(model, losses, recipe.schedule, runs / f"{name}.pt")
    return model


def _repeats(example: Example, is_taught: bool) -> int:
    """How often a view is drawn. Everyday photos, with their clutter and their people, are the scarce kind."""
    if example.mask:
        return 2 if is_taught else 1
    return 3 if example.favourite is not None else 6


def _subject_losses(seen: Seen, batch: Sequence[Sample]) -> Losses:
    terms = {}
    masks = {
        index: sample.picture(replace(sample.example.view, path=sample.example.mask).pixels("L"))
        for index, sample in enumerate(batch)
        if sample.example.mask
    }
    if masks:
        logits = seen.saliency[list(masks), 0]
        small = [cv2.resize(mask, tuple(logits.shape[:0:-1]), interpolation=cv2.INTER_AREA) for mask in masks.values()]
        wanted, belief = torch.from_numpy(np.stack(small)) / 255, logits.sigmoid()
        shared = (belief * wanted).sum((1, 2))
        overlap = (shared + 1) / ((belief + wanted).sum((1, 2)) - shared + 1)
        terms["saliency"] = (
            (F.binary_cross_entropy_with_logits(logits, wanted) + 1 - overlap.mean()) * 4 * len(masks) / len(batch)
        )
    for name, maps, labels in (
        ("persons", seen.persons, [sample.persons for sample in batch]),
        ("faces", seen.faces, [sample.example.faces for sample in batch]),
    ):
        if known := {index: batch[index].boxes(boxes) for index, boxes in enumerate(labels) if boxes is not None}:
            terms[name] = 0.5 * box_loss(maps[list(known)], list(known.values()))
    return terms


def _verdict_losses(scorer: Scorer, seen: Seen, batch: Sequence[Sample], rng: np.random.Generator) -> Losses:
    boxes, taught = [], []
    ratings, votes = (
        np.zeros((len(batch), _RATED), np.float32),
        np.full((len(batch), _PAIRS), np.nan, np.float32),
    )
    for index, sample in enumerate(batch):
        example, lesson = sample.example, sample.lesson
        assert lesson
        picks = [0, *1 + rng.permutation(len(lesson.boxes) - 1)[: _TAUGHT + _RATED + 2 * _PAIRS - 1]]
        crops = lesson.boxes[picks].numpy()  # those past the taught ones fill the place of missing labels
        taught.append(lesson.verdicts[picks[:_TAUGHT]])
        if len(example.rated):
            rated = np.resize(rng.permutation(len(example.rated)), _RATED)
            crops[_TAUGHT : _TAUGHT + _RATED], ratings[index] = example.rated[rated], example.ratings[rated]
        if len(example.pairs):
            pairs = rng.integers(len(example.pairs), size=_PAIRS)
            crops[-2 * _PAIRS :], votes[index] = example.pairs[pairs].reshape(-1, 4), example.votes[pairs]
        boxes.append(sample.boxes(crops))

    ratios = torch.tensor([sample.example.ratio for sample in batch])
    verdicts = scorer.verdicts(seen.evidence, torch.from_numpy(np.stack(boxes)), ratios)
    on_taught, on_rated, on_pairs = verdicts.split([_TAUGHT, _RATED, 2 * _PAIRS], dim=1)
    errors = (on_taught - torch.stack(taught)) * torch.tensor([1.0, 0.8, 0.8, 1.6])
    rated_errors = on_rated[..., 0] + 3 - torch.from_numpy(ratings)
    terms = {
        "taught": 40 * mostly_relative(errors.transpose(1, 2).flatten(0, 1)),
        "rated": 4 * mostly_relative(rated_errors, torch.from_numpy(ratings > 0).float()),
    }
    voted = torch.from_numpy(~np.isnan(votes))
    if voted.any():
        terms["pairs"] = 0.3 * pair_loss((on_pairs[:, 0::2] - on_pairs[:, 1::2])[voted], torch.from_numpy(votes)[voted])
    return terms


def _hint_maps(batch: Sequence[Sample], shape: Sequence[int]) -> Tensor:
    maps = np.stack([sample.picture(sample.lesson.maps.numpy()) for sample in batch if sample.lesson])
    return F.interpolate(torch.from_numpy(maps).float().permute(0, 3, 1, 2), tuple(shape), mode="bilinear").permute(
        0, 2, 3, 1
    )


def _score_map_loss(seen: Seen, batch: Sequence[Sample]) -> Tensor:
    """The squared error from Algorithm 1's map, wherever that is defined.

    The background counts a little too: a passer-by is often not salient, and must still be explained.
    """
    targets = []
    for saliency, sample in zip(seen.evidence[..., -1].detach().numpy(), batch, strict=True):
        assert sample.lesson
        boxes, scores = sample.boxes(sample.lesson.boxes.numpy()), blend(sample.lesson.verdicts).clamp(1, 5).numpy()
        wanted, defined = build_score_map(np.ones_like(saliency), boxes, scores, np.exp(scores / _GOOD_CROPS))
        targets.append((wanted, defined * np.where(salient(saliency), 1, _BACKGROUND).astype(np.float32)))
    maps, counts = (torch.from_numpy(np.stack(part)) for part in zip(*targets, strict=True))
    return ((seen.placement - maps).square() * counts).sum() / counts.sum()
