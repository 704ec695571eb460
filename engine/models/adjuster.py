"""The heads of the view adjustment model of Su et al. 2021."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.critique.hints import DIRECTIONS, LEAST, MOST
from engine.critique.view import OUTLINE

CELLS = 7


class PyramidHead(nn.Module):
    """Pyramid pooling over 1, 2 and 5 bins a side, then two layers. The paper's are four times as wide."""

    def __init__(self, channels: int, outputs: int, narrow: int = 32, width: int = 256) -> None:
        super().__init__()
        self.reduce = nn.Linear(channels, narrow)
        cells = torch.eye(CELLS * CELLS).view(-1, CELLS, CELLS)
        bins = torch.cat([F.adaptive_avg_pool2d(cells, side).flatten(1) for side in (2, 5)], dim=1)
        self.register_buffer("bins", bins.T.contiguous(), persistent=False)
        self.outline = nn.Sequential(nn.Linear(OUTLINE, 128), nn.SiLU(), nn.Linear(128, 64), nn.SiLU())
        self.shortcut = nn.Linear(64, outputs, bias=False)
        self.layers = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(channels + bins.shape[1] * narrow + 64, width),
            nn.SiLU(),
            nn.Linear(width, width),
            nn.SiLU(),
            nn.Linear(width, outputs),
        )

    def forward(self, cells: Tensor, outlines: Tensor) -> Tensor:
        """(b, outputs) from views' (b, 49, channels) cells and their `engine.critique.view.outline`."""
        binned, lines = self.get_buffer("bins") @ self.reduce(cells), self.outline(outlines)
        return self.layers(torch.cat([cells.mean(1), binned.flatten(1), lines], dim=1)) + self.shortcut(lines)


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

    def forward(self, cells: Tensor, outlines: Tensor) -> Adjustment:
        suggestion, directions, magnitudes = self.head(cells, outlines).split([1, len(DIRECTIONS), len(DIRECTIONS)], 1)
        return Adjustment(suggestion[:, 0], directions, LEAST + (MOST - LEAST) * magnitudes.sigmoid())
