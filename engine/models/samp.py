"""The head of SAMP-Net (Zhang et al. 2021), narrowed for a few thousand rated views."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.critique.composition import ATTRIBUTES, PATTERNS
from engine.critique.view import SALIENCY_SIDE
from engine.models.adjuster import CELLS

RATINGS = 5


def pattern_parts() -> list[Tensor]:
    """For each of `PATTERNS`, (parts, 49) weights that average the cells of each of its parts."""
    steps = (torch.arange(12 * CELLS) + 0.5) / (12 * CELLS)
    y, x = torch.meshgrid(steps, steps, indexing="ij")
    patterns = []
    for name, lines in PATTERNS.items():
        # Points belong together if they lie on the same side of every line; the surround is all that is not centre.
        sides = torch.stack([((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)).sign() for x0, y0, x1, y1 in lines], dim=-1)
        kinds = sides.flatten(0, 1).unique(dim=0)
        masks = torch.stack([(sides == kind).all(-1) for kind in kinds if kind.all()])
        if name == "centre and surround":
            centre = masks[masks[:, 6 * CELLS, 6 * CELLS]]
            masks = torch.cat([centre, ~centre])
        patterns.append(F.normalize(F.avg_pool2d(masks.float(), 12).flatten(1), p=1))
    return patterns


class Assessment(NamedTuple):
    distribution: Tensor
    """(b, 5) probabilities of the ratings 1 to 5."""
    attributes: Tensor
    """(b, 5), from 0 to 1."""
    patterns: Tensor
    """(b, 8) weights that add up to 1."""

    @property
    def rating(self) -> Tensor:
        return self.distribution @ torch.arange(1.0, RATINGS + 1)


class PatternPooling(nn.Module):
    """Saliency-augmented multi-pattern pooling.

    The paper joins each part's saliency, unpooled, to its mean feature. Over all parts that is the whole map,
    so the eight layers that read it share their first, narrow factor.
    """

    def __init__(self, channels: int, width: int, narrow: int = 32) -> None:
        super().__init__()
        parts = pattern_parts()
        self.counts = [len(each) for each in parts]
        self.register_buffer("parts", torch.cat(parts), persistent=False)
        self.reduce = nn.Linear(channels, narrow)
        self.saliency = nn.Sequential(nn.Flatten(), nn.Dropout(0.3), nn.Linear(SALIENCY_SIDE**2, narrow // 2))
        self.vectors = nn.ModuleList(nn.Linear(count * narrow + narrow // 2, width) for count in self.counts)

    def forward(self, cells: Tensor, saliency: Tensor, weights: Tensor) -> Tensor:
        pooled = (self.get_buffer("parts") @ self.reduce(cells)).split(self.counts, dim=1)
        salient = self.saliency(saliency - 0.25) / 8
        vectors = [
            layer(torch.cat([parts.flatten(1), salient], 1)) for layer, parts in zip(self.vectors, pooled, strict=True)
        ]
        return (weights[:, None] @ torch.stack(vectors, dim=1).relu())[:, 0]


class SampHead(nn.Module):
    def __init__(self, channels: int, use_patterns: bool = True, width: int = 128) -> None:
        """Without `use_patterns`, this is the paper's baseline: plain global pooling."""
        super().__init__()
        self.weights = nn.Linear(channels, len(PATTERNS))
        self.pooling = PatternPooling(channels, width) if use_patterns else None
        self.whole = None if use_patterns else nn.Sequential(nn.Linear(channels, width), nn.ReLU())
        self.split = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, width))
        self.attention = nn.Linear(width, 2)
        self.attributes = nn.Linear(width // 2, len(ATTRIBUTES))
        self.ratings = nn.Linear(width, RATINGS)

    def forward(self, cells: Tensor, saliency: Tensor) -> Assessment:
        """From (b, 49, channels) cells and (b, 56, 56) spectral-residual saliency."""
        weights = self.weights(cells.mean(1)).softmax(1)
        pooled = self.whole(cells.mean(1)) if self.whole else self.pooling(cells, saliency, weights)  # type: ignore[misc]
        halves = self.split(pooled).unflatten(1, (2, -1))  # composition, then attributes
        fused = (self.attention(halves.flatten(1)).sigmoid()[..., None] * halves).flatten(1)
        return Assessment(self.ratings(fused).softmax(1), self.attributes(halves[:, 1]).sigmoid(), weights)
