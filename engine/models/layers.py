"""Layers that the networks share."""

from collections.abc import Sequence
from itertools import pairwise

import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn
from torch.nn import functional as F


def normalise(pixels: Tensor) -> Tensor:
    """(b, h, w, 3) sRGB bytes to the (b, 3, h, w) floats that ImageNet backbones expect."""
    # Whole rows at a time: torch is ten times slower over an innermost axis of three.
    mean, std = (
        torch.tensor(values, device=pixels.device).repeat(pixels.shape[2]) * 255
        for values in (IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
    )
    return ((pixels.flatten(2).float() - mean) / std).view(pixels.shape).permute(0, 3, 1, 2)


def backbone(name: str, strides: Sequence[int], pretrained: bool) -> nn.Module:
    """A timm network that gives its feature maps at these strides."""
    levels = [stride.bit_length() - 2 for stride in strides]
    return timm.create_model(name, pretrained=pretrained, features_only=True, out_indices=levels)


def pointwise(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def doubled(maps: Tensor) -> Tensor:
    return F.interpolate(maps, scale_factor=2.0, mode="nearest")


class TopDown(nn.Module):
    """Merges feature maps from the coarsest to the finest, each twice the size of the last (Lin et al. 2017)."""

    def __init__(self, inputs: Sequence[int], widths: Sequence[int]) -> None:
        """Both run from the finest map to the coarsest."""
        super().__init__()
        self.lateral = nn.ModuleList(pointwise(*pair) for pair in zip(inputs, widths, strict=True))
        self.narrow = nn.ModuleList(nn.Conv2d(wide, narrow, 1) for narrow, wide in pairwise(widths))
        self.merge = nn.ModuleList(convolution(width, width) for width in widths)

    def forward(self, maps: Sequence[Tensor]) -> list[Tensor]:
        merged = [self.merge[-1](self.lateral[-1](maps[-1]))]
        for level in reversed(range(len(maps) - 1)):
            above = doubled(self.narrow[level](merged[0]))
            merged.insert(0, self.merge[level](self.lateral[level](maps[level]) + above))
        return merged


class BoxHead(nn.Module):
    """Finds objects by their centres (Zhou et al. 2019).

    Gives (b, 5, h, w): the logit that a cell is an object's centre, then the logarithms of the distances, in cells,
    from the middle of the cell to that object's left, top, right and bottom edges.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = convolution(width, width)
        self.output = nn.Conv2d(width, 5, 1)
        self.output.bias = nn.Parameter(torch.tensor([-4.0, 0.7, 0.7, 0.7, 0.7]))  # few cells are centres

    def forward(self, features: Tensor) -> Tensor:
        return self.output(self.hidden(features))
