"""The heads of the view adjustment model of Su et al. 2021."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.critique.hints import DIRECTIONS, LEAST, MOST

CELLS = 7


class PyramidHead(nn.Module):
    """Pyramid pooling over 1, 2 and 5 bins a side, then two layers. The paper's are four times as wide."""

    def __init__(self, channels: int, outputs: int, narrow: int = 32, width: int = 256) -> None:
        super().__init__()
        self.reduce = nn.Linear(channels, narrow)
        cells = torch.eye(CELLS * CELLS).view(-1, CELLS, CELLS)
        bins = torch.cat([F.adaptive_avg_pool2d(cells, side).flatten(1) for side in (2, 5)], dim=1)
        self.register_buffer("bins", bins.T.contiguous(), persistent=False)
        self.layers = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(channels + bins.shape[1] * narrow + 1, width),
            nn.SiLU(),
            nn.Linear(width, width),
            nn.SiLU(),
            nn.Linear(width, outputs),
        )

    def forward(self, cells: Tensor, ratios: Tensor) -> Tensor:
        """(b, outputs) from the (b, 49, channels) cells of views whose width over height is `ratios`."""
        binned = self.get_buffer("bins") @ self.reduce(cells)
        return self.layers(torch.cat([cells.mean(1), binned.flatten(1), ratios.log().clamp(-1, 1)[:, None]], dim=1))


class Adjustment(NamedTuple):
    suggestion: Tensor
    """(b,) logits that some move helps."""
    directions: Tensor
    """(b, 8) logits."""
    magnitudes: Tensor
    """(b, 8): how far to go in each direction, a turn in hundreds of degrees."""


class Adjuster(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.head = PyramidHead(channels, 1 + 2 * len(DIRECTIONS))

    def forward(self, cells: Tensor, ratios: Tensor) -> Adjustment:
        suggestion, directions, magnitudes = self.head(cells, ratios).split([1, len(DIRECTIONS), len(DIRECTIONS)], 1)
        return Adjustment(suggestion[:, 0], directions, LEAST + (MOST - LEAST) * magnitudes.sigmoid())
