"""The ranker's trunk, frozen, for the papers' comparisons: they need many passes, and no fine-tuning."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor, nn

from engine.models.critic import Layout
from engine.training.critique.adjusting import rankers_trunk
from engine.training.critique.shots import Shot, batch_of
from engine.training.freezing import prepare_for_fine_tuning
from engine.training.loop import low_precision


class Looks(NamedTuple):
    maps: Tensor
    """(n, 224, 7, 7), in bfloat16."""
    extras: Tensor
    """What the head takes beside them: the views' outlines, or for SAMP-Net their saliency."""


class FrozenTrunk:
    def __init__(self, weights: Path) -> None:
        self._trunk = rankers_trunk(weights).eval().requires_grad_(False).to(memory_format=torch.channels_last)
        prepare_for_fine_tuning(self._trunk.backbone, frozen_stages=7)

    def look(self, shots: Sequence[Shot], extra: Literal["outlines", "saliency"] = "outlines") -> Looks:
        maps = torch.empty(len(shots), 224, 7, 7, dtype=torch.bfloat16, memory_format=torch.channels_last)
        extras = []
        for first in range(0, len(shots), 8):
            batch = batch_of(shots[first : first + 8])
            extras.append(getattr(batch, extra))
            with low_precision():
                maps[first : first + 8] = self._trunk(batch.views)
        return Looks(maps, torch.cat(extras))


class OnFrozen(nn.Module):
    """A head with a layout of its own, on the frozen trunk's maps."""

    def __init__(self, head: nn.Module) -> None:
        super().__init__()
        self.layout, self.head = Layout(), head

    def forward(self, looks: Looks, which: Tensor | slice = slice(None)) -> Any:
        with low_precision():
            cells = self.layout(nn.functional.dropout2d(looks.maps[which].float(), 0.1, self.training))
        return self.head(cells, looks.extras[which])
