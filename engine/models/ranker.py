"""The crop evaluation model of Cheng, Lin and Allebach 2022, in two halves.

`Analyser` looks at a photo once. `Scorer` then scores any number of crops from what it saw.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.geometry import OUTSIDE, REGIONS
from engine.models.judge import VERDICTS, Judge, blend
from engine.models.layers import BoxHead, TopDown, backbone, convolution, doubled, normalise, pointwise
from engine.models.pooling import BINS, THIRDS, pool

FEATURES = 24
LAYERS = len(REGIONS)


class Hourglass(nn.Module):
    """An encoder and decoder with a skip connection (Newell et al. 2016), whose waist sees the whole photo."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.enter = pointwise(inputs + 2, width)
        self.down = nn.Sequential(convolution(width, width, stride=2), convolution(width, width))
        self.waist = nn.Sequential(nn.Conv2d(3 * width, width, 1), nn.ReLU(), nn.Conv2d(width, width, 1))
        self.up = convolution(width, width)
        self.leave = convolution(width, width)

    def forward(self, features: Tensor) -> Tensor:
        # Where a thing is best placed in a crop depends on where it lies in the photo, so cells are told that.
        skip = self.enter(torch.cat([features, coordinates(features)], dim=1))
        low = self.down(skip)
        x, y = coordinates(low).chunk(2, dim=1)
        moments = torch.cat([low, 2 * x * low, 2 * y * low], dim=1).mean((2, 3), keepdim=True)
        return self.leave(skip + doubled(self.up(low + self.waist(moments))))


def coordinates(maps: Tensor) -> Tensor:
    """(b, 2, h, w): x and y of each cell's middle, from -1 to 1."""
    batch, _, height, width = maps.shape
    x, y = ((torch.arange(cells, device=maps.device) + 0.5) / cells * 2 - 1 for cells in (width, height))
    planes = torch.stack([x[None].expand(height, width), y[:, None].expand(height, width)])
    return planes.to(maps.dtype).expand(batch, 2, height, width)


class Seen(NamedTuple):
    """What the analyser makes of (b, H, W, 3) photos."""

    saliency: Tensor
    """(b, 1, H / 4, W / 4) logits."""
    placement: Tensor
    """(b, 10, H / 16, W / 16) scores from 1 to 5. Times saliency, this is the 10-layer score map."""
    persons: Tensor
    """(b, 5, H / 16, W / 16), as `BoxHead` gives."""
    faces: Tensor
    """(b, 5, H / 8, W / 8): a second opinion to the face detector's, from a network that sees more context."""
    evidence: Tensor
    """(b, H / 16, W / 16, 35) for the scorer: features, then the score map's ten layers, then saliency."""


class Analyser(nn.Module):
    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.backbone = backbone("mobilenetv2_100.ra_in1k", (4, 8, 16, 32), pretrained)
        self.neck = TopDown((24, 32, 96, 320), (8, 32, 96, 128))
        self.saliency = nn.Conv2d(8, 1, 1)
        self.persons = nn.Sequential(pointwise(96, 48), BoxHead(48))
        self.faces = BoxHead(32)
        self.hourglass = Hourglass(96, 48)
        self.placement = nn.Conv2d(48, LAYERS, 1)
        self.features = nn.Conv2d(96 + 48, FEATURES, 1)

    def forward(self, pixels: Tensor) -> Seen:
        """From (b, H, W, 3) bytes, with H and W multiples of 32."""
        finest, fine, middle, _ = self.neck(self.backbone(normalise(pixels)))
        saliency = 4 * self.saliency(finest).float()
        context = self.hourglass(middle)
        placement = 1 + 4 * self.placement(context).float().sigmoid()
        features = self.features(torch.cat([middle, context], dim=1)).float()
        salient = F.avg_pool2d(saliency.detach().sigmoid(), 4)
        evidence = torch.cat([features, salient * placement, salient], dim=1).permute(0, 2, 3, 1)
        return Seen(saliency, placement, self.persons(middle), self.faces(fine), evidence)


class Scorer(nn.Module):
    def __init__(self, use_score_map: bool = True) -> None:
        """Without `use_score_map`, this is the paper's baseline: the same head on the features alone."""
        super().__init__()
        self.use_score_map = use_score_map
        self.judge = Judge(BINS * BINS * (FEATURES + 2) + 1, len(VERDICTS))
        self.register_buffer("own_layer", _own_layers().float(), persistent=False)

    def verdicts(self, evidence: Tensor, boxes: Tensor, ratios: Tensor) -> Tensor:
        """(b, n, verdicts) for (b, n, 4) crops of photos whose width over height is `ratios`, (b,)."""
        features, layers, saliency = pool(evidence, boxes).split([FEATURES, LAYERS, 1], dim=-1)
        heatmap = (layers * self.get_buffer("own_layer")).sum(-1).flatten(2) - 3 * saliency.flatten(2)
        parts = [heatmap, saliency.flatten(2), 10 * heatmap.mean(-1, keepdim=True)]
        parts = [part * float(self.use_score_map) for part in parts]
        return self.judge(torch.cat([features.flatten(2), *parts], dim=-1), boxes, ratios)

    def forward(self, evidence: Tensor, boxes: Tensor, ratios: Tensor) -> Tensor:
        """(b, n) scores."""
        return blend(self.verdicts(evidence, boxes, ratios))


def _own_layers() -> Tensor:
    """(BINS, BINS, 10), one-hot: the layer of the score map that belongs to the region in which each bin lies."""
    third = (torch.arange(BINS) - THIRDS.start).clamp(0, 2)
    inside = torch.zeros(BINS, dtype=torch.bool)
    inside[THIRDS.start - 1 : THIRDS.stop + 1] = True
    return F.one_hot(torch.where(inside[:, None] & inside, 3 * third[:, None] + third, OUTSIDE), LAYERS)
