"""The one network behind hints and composition reports: a trunk, the view adjuster and SAMP-Net's head."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.critique.composition import MIRRORED_PATTERNS
from engine.critique.hints import MIRRORED
from engine.critique.view import MIRRORED_OUTLINE
from engine.models.adjuster import Adjuster
from engine.models.layers import TopDown, backbone, convolution, normalise, pointwise
from engine.models.ranker import coordinates
from engine.models.samp import SampHead

CHANNELS = 128


class Trunk(nn.Module):
    """The ranker's backbone and the top of its neck. It starts from their weights, which know subjects and people."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = backbone("mobilenetv2_100.ra_in1k", (16, 32), pretrained=False)
        self.neck = TopDown((96, 320), (96, 128))

    def forward(self, views: Tensor) -> Tensor:
        """(b, 224, 224, 3) bytes to (b, 224, 7, 7)."""
        middle, coarse = self.neck(self.backbone(normalise(views)))
        return torch.cat([F.avg_pool2d(middle, 2), coarse], dim=1)


class Layout(nn.Module):
    """Tells each cell where it lies and what is around it, before the heads pool it."""

    def __init__(self, inputs: int = 96 + 128) -> None:
        super().__init__()
        self.enter = pointwise(inputs + 2, CHANNELS)
        self.around = nn.Sequential(convolution(CHANNELS, CHANNELS // 2), convolution(CHANNELS // 2, CHANNELS))

    def forward(self, maps: Tensor) -> Tensor:
        """(b, inputs, 7, 7) to (b, 49, CHANNELS)."""
        maps = self.enter(torch.cat([maps, coordinates(maps)], dim=1))
        return (maps + self.around(maps)).flatten(2).transpose(1, 2).float()


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.adjuster_layout, self.adjuster = Layout(), Adjuster(CHANNELS)
        self.samp_layout, self.samp = Layout(), SampHead(CHANNELS)

    def forward(self, view: Tensor, saliency: Tensor, outline: Tensor) -> tuple[Tensor, ...]:
        """The fields of `engine.runtime.backend.Opinion`, for a batch of one view.

        Each is the mean over the view and its mirror image, so a mirrored photo gets the mirrored answer.
        """
        maps = self.trunk(torch.cat([view, view.flip(2)]))
        move = self.adjuster(self.adjuster_layout(maps), torch.cat([outline, outline[:, MIRRORED_OUTLINE]]))
        report = self.samp(self.samp_layout(maps), torch.cat([saliency, saliency.flip(2)]))
        return (
            move.suggestion.mean().sigmoid(),
            _mean(move.directions, MIRRORED).softmax(0),
            _mean(move.magnitudes, MIRRORED),
            report.distribution.mean(0),
            report.attributes.mean(0),
            _mean(report.patterns, MIRRORED_PATTERNS),
        )


def _mean(pair: Tensor, mirrored: list[int]) -> Tensor:
    return (pair[0] + pair[1, mirrored]) / 2
