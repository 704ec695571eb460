"""Our own model as a paper's code would run it: eager torch in float32, pooling with torchvision's RoI Align."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor
from torchvision.ops import roi_align

from engine.models.network import Network
from engine.models.pooling import BAND, BINS
from engine.runtime.backend import NETWORK, shipped_weights
from engine.runtime.cuda import TorchBackend, with_weights

WEIGHTS = shipped_weights()


class RoiAlignBackend(TorchBackend):
    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        with patch("engine.models.ranker.pool", pool):
            return super().score(evidence, boxes, ratio)


def pool(maps: Tensor, boxes: Tensor) -> Tensor:
    """As `engine.models.pooling.pool`, for one photo, in one call with the usual 2 × 2 samples a bin.

    The bins are uneven and overlap, so each is a region of its own.
    """
    _, height, width, channels = maps.shape
    left, right, across = (part[:, None, :] for part in _bins(boxes[0, :, 0], boxes[0, :, 2]))
    top, bottom, down = (part[:, :, None] for part in _bins(boxes[0, :, 1], boxes[0, :, 3]))
    regions = torch.stack(torch.broadcast_tensors(left * width, top * height, right * width, bottom * height), -1)
    means = roi_align(maps.permute(0, 3, 1, 2), [regions.view(-1, 4)], 1, sampling_ratio=2, aligned=True)
    return means.view(1, -1, BINS, BINS, channels) * (across * down)[..., None]


def _bins(start: Tensor, end: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each (n, BINS): where the bins begin and end, and what their means are multiplied by."""
    third, zero = (end - start) / 3, torch.zeros_like(start)
    band = zero + BAND
    lows = [zero, start - band, start, start, start + third, end - third, end - band, end, end]
    highs = [start, start, start + band, start + third, end - third, end, end, end + band, zero + 1]
    extents = [zero + 0.25, band, band, third, third, third, band, band, zero + 0.25]
    low, high = (torch.stack(edges, -1).clamp(0, 1) for edges in (lows, highs))
    return low, high, (high - low) / torch.stack(extents, -1)


def export_backbone(path: Path, pixels: np.ndarray) -> None:
    """The ranker's MobileNetV2 alone, as an ONNX graph for (1, 3, h, w) floats of this size."""
    backbone = with_weights(Network(), WEIGHTS / NETWORK).analyser.backbone
    torch.onnx.export(
        backbone, (torch.from_numpy(pixels),), path, input_names=["pixels"], external_data=False, verbose=False
    )
