"""DINOv2 features (Oquab et al. 2023) of views, computed once and kept on disk. Only the teacher reads them."""

from functools import cached_property
from pathlib import Path

import cv2
import torch
from torch import Tensor, nn

from engine.models.layers import normalise
from engine.training.datasets import View
from engine.training.loop import low_precision, save

CHANNELS = 384
_PATCH = 14
_PATCHES = 320  # about 15 × 22 for a 3:2 photo


class FeatureStore:
    def __init__(self, runs: Path) -> None:
        self._folder = runs / "features"

    @cached_property
    def _network(self) -> nn.Module:
        from transformers import AutoModel  # slow to import, and not needed once the features are on disk

        return AutoModel.from_pretrained("facebook/dinov2-small").eval()

    def __getitem__(self, view: View) -> Tensor:
        """(h, w, 384) features, in bfloat16."""
        path = self._folder / f"{view.key}.pt"
        if not path.exists():
            pixels = view.pixels()
            ratio = pixels.shape[1] / pixels.shape[0]
            height, width = round((_PATCHES / ratio) ** 0.5), round((_PATCHES * ratio) ** 0.5)
            pixels = cv2.resize(pixels, (width * _PATCH, height * _PATCH), interpolation=cv2.INTER_AREA)
            with torch.no_grad(), low_precision():
                tokens = self._network(normalise(torch.from_numpy(pixels)[None])).last_hidden_state
            save(tokens[0, 1:].reshape(height, width, CHANNELS).bfloat16().clone(), path)
        return torch.load(path)
