"""SAMP-Net's teacher: the ranker's teachers, taught to rate composition. It is never shipped.

It pools DINOv2 features of the whole photo, so it labels any frame of it for next to nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.critique.composition import ATTRIBUTES, PATTERNS
from engine.training.critique.moves import rated_rows, rated_shots
from engine.training.critique.ratings import label_of
from engine.training.critique.shots import Shot, pick
from engine.training.datasets import Row, View, boxes_of, read_index, read_own_labels
from engine.training.evidence import Example
from engine.training.loop import Losses, Schedule, fit, restore
from engine.training.teacher import Features, Teacher, TeacherRecipe, stored_features

_OUTPUTS = (1, len(ATTRIBUTES), len(PATTERNS))


@dataclass(frozen=True)
class AssessorRecipe:
    schedule: Schedule = Schedule(steps=700, learning_rate=1.5e-3, weight_decay=0.1)
    views: int = 24
    """In each step, from the composition set."""
    own_views: int = 40
    rival_sets: int = 8
    voted_photos: int = 8
    rivals_weight: float = 0.4
    pairs_weight: float = 0.5


class Verdict(NamedTuple):
    rating: Tensor
    attributes: Tensor
    patterns: Tensor
    """Logits."""


def own_ratings(data: Path) -> list[Row]:
    """The project's model-labelled views, on the composition set's scale: a line fitted to the views in both."""
    return [row | {"scores": [1.11 * row["score"] - 0.4]} for row in read_own_labels(data, "composition")]


class Assessor:
    def __init__(self, data: Path, runs: Path, recipe: AssessorRecipe = AssessorRecipe()) -> None:
        """Trains its members, or loads them."""
        self._example, self._features = cache(lambda path: Example(View(path))), stored_features(runs)
        in_memory = cache(self._features)
        self._members = [self._train(data, runs, in_memory, recipe, seed) for seed in range(TeacherRecipe.members)]
        self._maps = cache(self._maps_of)

    def _maps_of(self, path: Path) -> list[Tensor]:
        features = self._features(self._example(path), False)[None]
        return [member.maps(features) for member in self._members]

    @torch.no_grad()
    def judge(self, shots: Sequence[Shot]) -> Verdict:
        """The members' mean verdict on each frame, as if it were not turned."""
        boxes = torch.tensor([[shot.frame.box] for shot in shots]).clamp(0, 1)
        ratios = torch.tensor([self._example(shot.path).ratio for shot in shots])
        maps = map(torch.cat, zip(*(self._maps(shot.path) for shot in shots), strict=True))
        said = [member(each, boxes, ratios) for member, each in zip(self._members, maps, strict=True)]
        return _verdict(torch.stack(said).mean(0)[:, 0])

    def _train(self, data: Path, runs: Path, features: Features, recipe: AssessorRecipe, seed: int) -> Teacher:
        torch.manual_seed(seed)
        member = Teacher(TeacherRecipe())
        restore(member, runs / f"teacher-{seed}.pt")
        member.judge.verdicts[-1] = nn.Linear(member.judge.content.out_features, sum(_OUTPUTS))
        views, own = read_index(data, "composition", "train"), own_ratings(data)
        rivals, voted = rated_rows(data), read_index(data, "fcdb", "train")

        def ask(rows: Sequence[Row], boxes: Sequence[Sequence[object]]) -> Verdict:
            photos = [self._example(row["path"]) for row in rows]
            maps = member.maps(torch.stack([features(photo, False) for photo in photos]))
            ratios = torch.tensor([photo.ratio for photo in photos])
            return _verdict(member(maps, torch.from_numpy(np.stack([boxes_of(each) for each in boxes])), ratios))

        def losses(rng: np.random.Generator) -> Losses:
            rows = [pick(views, rng) for _ in range(recipe.views)] + [pick(own, rng) for _ in range(recipe.own_views)]
            said = Verdict(*(part[:, 0] for part in ask(rows, [row["crop"] for row in rows])))
            _, attributes, patterns = map(torch.stack, zip(*map(label_of, rows[: recipe.views]), strict=True))
            terms = {
                "rating": F.mse_loss(said.rating, torch.tensor([np.mean(row["scores"]) for row in rows]).float()),
                "attributes": 2 * F.mse_loss(said.attributes[: recipe.views], attributes),
                "patterns": 0.1 * F.cross_entropy(said.patterns[: recipe.views], patterns),
            }

            # Crops of one photo share their content, so their order teaches composition alone.
            rows = [pick(rivals, rng) for _ in range(recipe.rival_sets)]
            ratings = ask(rows, [[shot.frame.box for shot in rated_shots(row)] for row in rows]).rating
            errors = ratings - 0.7 * torch.tensor([row["scores"] for row in rows])
            terms["rivals"] = recipe.rivals_weight * errors.var(1).mean()

            rows = [pick(voted, rng) for _ in range(recipe.voted_photos)]
            pairs = [[pick(row["pairs"], rng) for _ in range(10)] for row in rows]
            ratings = ask(rows, [[(pair["a"], pair["b"]) for pair in each] for each in pairs]).rating
            votes = torch.tensor([pair["votes"] for each in pairs for pair in each])
            return terms | {"pairs": recipe.pairs_weight * vote_loss(ratings.view(-1, 2), votes)}

        fit(member.train(), losses, replace(recipe.schedule, seed=seed), runs / f"assessor-{seed}.pt")
        return member


def vote_loss(ratings: Tensor, votes: Tensor) -> Tensor:
    """For the (n, 2) ratings of pairs of crops, and people's (n, 2) votes."""
    return F.cross_entropy(1.5 * ratings, F.normalize(votes.float(), p=1))


def _verdict(outputs: Tensor) -> Verdict:
    rating, attributes, patterns = outputs.split(_OUTPUTS, dim=-1)
    return Verdict(3 + rating[..., 0], attributes.sigmoid(), patterns)
