"""What every way of training the adjuster shares: its losses, its views and the trunk that it starts from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from engine.critique.hints import DIRECTIONS, MIRRORED
from engine.models.adjuster import Adjustment
from engine.models.critic import Trunk
from engine.models.network import Network
from engine.runtime.backend import NETWORK
from engine.runtime.cuda import with_weights
from engine.training.critique.moves import Move, draw_move
from engine.training.critique.shots import Shot
from engine.training.loop import Losses


def adjustment_losses(said: Adjustment, moves: Sequence[Move], mirrored: Sequence[bool]) -> Losses:
    """Cross-entropy for whether and which way to move, and L1 for how far in that direction."""
    helps = torch.tensor([move.direction is not None for move in moves])
    ways = torch.tensor([DIRECTIONS.index(move.direction or "left") for move in moves])
    ways = torch.where(torch.tensor(mirrored), torch.tensor(MIRRORED)[ways], ways)
    errors = said.magnitudes[torch.arange(len(moves)), ways] - torch.tensor([move.magnitude for move in moves])
    return {
        "suggestion": F.binary_cross_entropy_with_logits(said.suggestion, helps.float()),
        "direction": (F.cross_entropy(said.directions, ways, reduction="none") * helps).mean(),
        "magnitude": 3 * (errors.abs() * helps).mean(),
    }


def draw_moves(goals: Mapping[str, Sequence[Shot]], counts: Mapping[str, int], rng: np.random.Generator) -> list[Move]:
    return [draw_move(goals[kind], rng) for kind, count in counts.items() for _ in range(count)]


def rankers_trunk(weights: Path) -> Trunk:
    """A trunk with the weights of the ranker in this folder."""
    analyser, trunk = with_weights(Network(), weights / NETWORK).analyser, Trunk()
    trunk.backbone.load_state_dict(analyser.backbone.state_dict())
    for name, levels in trunk.neck.named_children():
        assert isinstance(levels, nn.ModuleList)
        levels.load_state_dict(getattr(analyser.neck, name)[-len(levels) :].state_dict())
    return trunk
