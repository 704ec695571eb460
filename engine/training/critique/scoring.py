"""The first two stages of Su et al. 2021: a composition scorer, and the pseudo-labels that it gives casual photos."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from engine.critique.hints import DIRECTIONS, LEAST, MOST
from engine.geometry import WHOLE, Crop
from engine.models.adjuster import PyramidHead
from engine.models.critic import CHANNELS
from engine.training.critique.frozen import FrozenTrunk, Looks, OnFrozen
from engine.training.critique.moves import Move, good_frames, move_to, rated_shots, step
from engine.training.critique.shots import Shot, pick
from engine.training.datasets import read_index
from engine.training.loop import Losses, Schedule, fit, kept
from engine.training.sampling import crops_of_shape

SIMULATED = [(direction, float(magnitude)) for direction in DIRECTIONS for magnitude in np.linspace(LEAST, MOST, 9)]


@dataclass(frozen=True)
class ScorerRecipe:
    schedule: Schedule = Schedule(steps=500, learning_rate=1.5e-3, weight_decay=0.1)
    margin: float = 0.1
    gain: float = 0.2
    """By how much the best simulated view must beat a photo, to become its label."""
    well_composed_photos: int = 3000
    casual_photos: int = 1500
    groups: int = 8
    """Of each loss, in each step."""


class Ranked(NamedTuple):
    """Groups of views of one photo each, and which of them are better."""

    looks: Looks
    merits: Tensor
    """(groups, views a group)."""


def ranked_views(data: Path, trunk: FrozenTrunk, recipe: ScorerRecipe) -> dict[str, Ranked]:
    """The views for L_sc (scored crops), L_bc (best crops) and L_wc (well composed photos)."""
    rng, frames, rivals = np.random.default_rng(0), good_frames(data), read_index(data, "rivals", "train")
    scored = [rated_shots(row) for row in rivals]
    best = [[goal, *_spoilt_inside(goal, 5, rng)] for goal in frames["chosen"]]
    published = [_spoilt_anyhow(goal, rng) for goal in frames["published"][: recipe.well_composed_photos]]
    return {
        name: Ranked(trunk.look([shot for group in groups for shot in group]), torch.tensor(merits))
        for name, groups, merits in (
            ("sc", scored, [row["scores"] for row in rivals]),
            ("bc", best, [[1, 0, 0, 0, 0, 0]] * len(best)),
            ("wc", published, [[1, 1, 0, 0, 0, 0]] * len(published)),
        )
    }


def _spoilt_inside(goal: Shot, count: int, rng: np.random.Generator) -> list[Shot]:
    moves: list[Move] = []
    while len(moves) < count:
        moves += filter(None, [move_to(goal, pick(DIRECTIONS, rng), rng)])
    return [move.shot for move in moves]


def _spoilt_anyhow(goal: Shot, rng: np.random.Generator) -> list[Shot]:
    """The photo, the photo with a false black border, and four moves, which show black where they leave it.

    Without the false border, the scorer would learn only to spot black.
    """
    border, *moves = (step(goal.frame, *pick(SIMULATED, rng), goal.size) for _ in range(5))
    return [goal, replace(goal, border=border), *(Shot(goal.path, frame) for frame in moves)]


def train_scorer(views: dict[str, Ranked], recipe: ScorerRecipe, checkpoint: Path) -> OnFrozen:
    torch.manual_seed(recipe.schedule.seed)
    scorer = OnFrozen(PyramidHead(CHANNELS, 1))

    def losses(rng: np.random.Generator) -> Losses:
        drawn = {name: torch.randint(len(ranked.merits), (recipe.groups,)) for name, ranked in views.items()}
        parts = [
            [part.unflatten(0, views[name].merits.shape)[groups].flatten(0, 1) for part in views[name].looks]
            for name, groups in drawn.items()
        ]
        scores = scorer(Looks(*map(torch.cat, zip(*parts, strict=True)))).sigmoid()
        terms = {}
        for (name, groups), each in zip(drawn.items(), scores.split([len(maps) for maps, _ in parts]), strict=True):
            merits, each = views[name].merits[groups], each.view(recipe.groups, -1)
            better = merits[:, :, None] > merits[:, None]
            terms[name] = (recipe.margin - (each[:, :, None] - each[:, None]))[better].relu().mean()
        return terms

    fit(scorer, losses, recipe.schedule, checkpoint)
    return scorer


def casual_shots(data: Path, count: int) -> list[Shot]:
    """Amateurs' photos and everyday ones: every other one whole, and a window of the rest."""
    rng = np.random.default_rng(0)
    rows = [row for name in ("fcdb", "saliency") for row in read_index(data, name, "train")]
    return [
        Shot(rows[index]["path"], Crop(*crops_of_shape(1, 1, rng, spread=0.3)[0]) if number % 2 else WHOLE)
        for number, index in enumerate(rng.permutation(len(rows))[:count])
    ]


@torch.no_grad()
def pseudo_labels(
    shots: Sequence[Shot], trunk: FrozenTrunk, scorers: Sequence[OnFrozen], gain: float
) -> list[list[Move]]:
    """For each scorer, the best of each shot's 72 simulated moves, or none if it gains too little."""
    labels: list[list[Move]] = [[] for _ in scorers]
    for shot in tqdm(shots, "pseudo-labels", mininterval=60):
        looks = trunk.look([shot, *(Shot(shot.path, step(shot.frame, *move, shot.size)) for move in SIMULATED)])
        for scorer, found in zip(scorers, labels, strict=True):
            scores = scorer(looks)[:, 0].sigmoid()
            best = int(scores[1:].argmax())
            found.append(Move(shot, *SIMULATED[best]) if scores[1 + best] > scores[0] + gain else Move(shot))
    return labels


def label_casual_photos(data: Path, trunk: FrozenTrunk, runs: Path, recipe: ScorerRecipe) -> list[list[Move]]:
    """Pseudo-labels by a scorer that has seen no unlabelled photos, and by the full one."""

    def label() -> list[list[Move]]:
        views = ranked_views(data, trunk, recipe)
        labelled_only = {name: ranked for name, ranked in views.items() if name != "wc"}
        scorers = [
            train_scorer(labelled_only, recipe, runs / "scorer-labelled.pt"),
            train_scorer(views, recipe, runs / "scorer-full.pt"),
        ]
        return pseudo_labels(casual_shots(data, recipe.casual_photos), trunk, scorers, recipe.gain)

    return kept(runs / "pseudo-labels.pt", label)
