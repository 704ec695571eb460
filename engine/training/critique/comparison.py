"""The two papers' comparisons, on a frozen trunk: ways to train the adjuster, and SAMP against global pooling."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional as F

from engine.models.adjuster import Adjuster
from engine.models.critic import CHANNELS
from engine.models.samp import SampHead
from engine.training.critique.adjusting import adjustment_losses, draw_moves
from engine.training.critique.frozen import FrozenTrunk, Looks, OnFrozen
from engine.training.critique.moves import Move, good_frames
from engine.training.critique.ratings import rated_views, samp_losses, spread_about
from engine.training.critique.scoring import ScorerRecipe, label_casual_photos
from engine.training.datasets import read_index
from engine.training.loop import Losses, Schedule, fit, kept


@dataclass(frozen=True)
class ComparisonRecipe:
    scorer: ScorerRecipe = ScorerRecipe()  # noqa: RUF009 (it is frozen)
    schedule: Schedule = Schedule(steps=500, learning_rate=1.5e-3, weight_decay=0.1)
    pooling: Schedule = Schedule(steps=250, learning_rate=1.5e-3, weight_decay=0.1)
    views: int = 8000
    """Drawn once from each kind of good frame."""
    labelled: int = 64
    """In each step, as is the next."""
    pseudo_labelled: int = 16


def labelled_views(data: Path, trunk: FrozenTrunk, runs: Path, count: int) -> tuple[list[Move], Looks]:
    """`count` views from each kind of good frame in turn."""
    frames = good_frames(data)
    moves = draw_moves(frames, dict.fromkeys(frames, count), np.random.default_rng(0))
    return moves, kept(runs / "frozen-views.pt", lambda: trunk.look([move.shot for move in moves]))


def compare_adjusters(data: Path, trunk: FrozenTrunk, runs: Path, recipe: ComparisonRecipe) -> dict[str, OnFrozen]:
    """An adjuster for each way, by its name."""
    moves, looks = labelled_views(data, trunk, runs, recipe.views)
    casual = [move for labels in label_casual_photos(data, trunk, runs, recipe.scorer) for move in labels]
    moves += casual
    looks = Looks(*map(torch.cat, zip(looks, trunk.look([move.shot for move in casual]), strict=True)))
    chosen, every = range(recipe.views), range(3 * recipe.views)
    by_labelled, by_full = np.array_split(range(len(every), len(moves)), 2)
    ways = {
        "Supervised": (chosen, []),
        "Scorer without unlabelled photos": (chosen, by_labelled.tolist()),
        "Full method": (chosen, by_full.tolist()),
        "All good frames": (every, []),
        "All good frames and pseudo-labels": (every, by_full.tolist()),
    }
    return {
        name: _train(moves, looks, *pools, recipe, runs / f"compared-{number}.pt")
        for number, (name, pools) in enumerate(ways.items())
    }


def compare_poolings(data: Path, trunk: FrozenTrunk, runs: Path, recipe: ComparisonRecipe) -> dict[str, OnFrozen]:
    """SAMP-Net's head with and without its patterns, each trained on the composition set."""
    views = rated_views(read_index(data, "composition", "train"), runs)
    looks = trunk.look([view.shot for view in views], "saliency")
    spreads = spread_about(torch.stack([view.label.rating for view in views]))

    def train(use_patterns: bool) -> OnFrozen:
        torch.manual_seed(recipe.pooling.seed)
        head = OnFrozen(SampHead(CHANNELS, use_patterns))

        def losses(rng: np.random.Generator) -> Losses:
            which = torch.randint(len(views), (recipe.labelled,))
            said = head(looks, which)
            # Under the EMD alone both heads saturate at "ordinary" and learn no more.
            spread = F.kl_div(said.distribution.log(), spreads[which], reduction="batchmean")
            return {"spread": spread} | samp_losses(said, [views[index] for index in which], [False] * len(which))

        fit(head, losses, recipe.pooling, runs / f"compared-{'samp' if use_patterns else 'global'}.pt")
        return head

    return {"Global pooling": train(use_patterns=False), "SAMP": train(use_patterns=True)}


def _train(
    moves: Sequence[Move],
    looks: Looks,
    labelled: Sequence[int],
    pseudo_labelled: Sequence[int],
    recipe: ComparisonRecipe,
    checkpoint: Path,
) -> OnFrozen:
    torch.manual_seed(recipe.schedule.seed)
    adjuster = OnFrozen(Adjuster(CHANNELS))

    def losses(rng: np.random.Generator) -> Losses:
        which = rng.choice(labelled, recipe.labelled).tolist()
        which += rng.choice(pseudo_labelled, recipe.pseudo_labelled).tolist() if pseudo_labelled else []
        said = adjuster(looks, torch.tensor(which))
        return adjustment_losses(said, [moves[index] for index in which], [False] * len(which))

    fit(adjuster, losses, recipe.schedule, checkpoint)
    return adjuster
