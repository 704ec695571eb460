"""Fine-tunes the shipped critic: one trunk under the adjuster and SAMP-Net, on the losses of both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from engine.geometry import WHOLE, Crop
from engine.models.critic import Critic
from engine.models.samp import Assessment
from engine.training.critique.adjusting import adjustment_losses, draw_moves, rankers_trunk
from engine.training.critique.assessor import Assessor, vote_loss
from engine.training.critique.frozen import FrozenTrunk
from engine.training.critique.moves import good_frames
from engine.training.critique.ratings import Rated, in_mirror, samp_losses, spread_about
from engine.training.critique.scoring import ScorerRecipe, label_casual_photos
from engine.training.critique.shots import Shot, batch_of, pick
from engine.training.datasets import read_index, saliency_rows
from engine.training.evidence import Sources
from engine.training.freezing import fold_norms, prepare_for_fine_tuning
from engine.training.loop import Losses, Schedule, fit, low_precision
from engine.training.sampling import free_crops


@dataclass(frozen=True)
class CriticRecipe:
    schedule: Schedule = Schedule(steps=7000, learning_rate=1.5e-3, weight_decay=0.05, backbone_rate=0.2)
    moves: Mapping[str, int] = field(default_factory=lambda: {"chosen": 9, "published": 10, "rated": 9})
    """In each step, from each kind of `good_frames`. The next four are also counts a step."""
    pseudo_labelled: int = 4
    rated: int = 4
    pairs: int = 2
    unlabelled: int = 4
    tilt_costs: float = 0.5
    """A frame turned by 5° or more is to be rated at least this far below the same frame level."""


def train_critic(sources: Sources, rated: Sequence[Rated], weights: Path, runs: Path, recipe: CriticRecipe) -> None:
    """`weights` holds the ranker, which gives the trunk its start."""
    data = sources.data
    unlabelled = [row["path"] for row in saliency_rows(data, sources.duts)[::3] + read_index(data, "people", "train")]
    assessor, goals, voted = Assessor(data, runs), good_frames(data), read_index(data, "fcdb", "train")
    _, casual = label_casual_photos(data, FrozenTrunk(weights), runs, ScorerRecipe())
    torch.manual_seed(recipe.schedule.seed)
    critic = Critic()
    critic.trunk = rankers_trunk(weights)
    critic.to(memory_format=torch.channels_last)
    prepare_for_fine_tuning(critic.trunk.backbone, frozen_stages=3)
    fold_norms(critic.trunk.backbone)

    def losses(rng: np.random.Generator) -> Losses:
        moves = draw_moves(goals, recipe.moves, rng) + [pick(casual, rng) for _ in range(recipe.pseudo_labelled)]
        pairs = [(row["path"], pick(row["pairs"], rng)) for row in (pick(voted, rng) for _ in range(recipe.pairs))]
        views = [pick(rated, rng) for _ in range(recipe.rated)]
        taught = [
            *(move.shot for move in moves),
            *(Shot(pick(unlabelled, rng), _any_frame(rng)) for _ in range(recipe.unlabelled)),
            *(Shot(path, Crop(*pair[side])) for path, pair in pairs for side in "ab"),
        ]
        shots = taught + [view.shot for view in views]
        mirrored = (rng.random(len(shots)) < 0.5).tolist()
        batch = batch_of(shots, mirrored, rng)
        with low_precision():
            maps = critic.trunk(batch.views)
            cells, samp_cells = critic.adjuster_layout(maps[: len(moves)]), critic.samp_layout(maps)
        adjustment = critic.adjuster(cells, batch.outlines[: len(moves)])
        assessment = critic.samp(samp_cells, batch.saliency)
        pupil, labelled = map(Assessment._make, zip(*(part.split(len(taught)) for part in assessment), strict=True))
        votes = torch.tensor([pair["votes"] for _, pair in pairs])
        return {
            **adjustment_losses(adjustment, moves, mirrored[: len(moves)]),
            **samp_losses(labelled, views, mirrored[len(taught) :]),
            **_lesson_losses(pupil, assessor, taught, mirrored[: len(taught)], recipe.tilt_costs),
            "pairs": 0.25 * vote_loss(pupil.rating[-votes.numel() :].view(-1, 2), votes),
        }

    fit(critic, losses, recipe.schedule, runs / "critic.pt")


def _any_frame(rng: np.random.Generator) -> Crop:
    return WHOLE if rng.random() < 0.3 else Crop(*free_crops(1, rng)[0])


def _lesson_losses(
    said: Assessment, assessor: Assessor, shots: Sequence[Shot], mirrored: Sequence[bool], tilt_costs: float
) -> dict[str, Tensor]:
    verdict = assessor.judge(shots)
    turned = torch.tensor([shot.frame.angle != 0 for shot in shots])
    rating = torch.where(turned, torch.minimum(verdict.rating - tilt_costs, said.rating.detach()), verdict.rating)
    lesson = in_mirror(Assessment(spread_about(rating), verdict.attributes, verdict.patterns.softmax(1)), mirrored)
    return {
        "taught rating": F.kl_div(said.distribution.log(), lesson.distribution, reduction="batchmean"),
        "taught attributes": 3 * F.mse_loss(said.attributes, lesson.attributes),
        "taught patterns": 0.15 * F.kl_div(said.patterns.log(), lesson.patterns, reduction="batchmean"),
    }
