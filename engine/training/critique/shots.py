"""Frames of the training photos, rendered as the critic sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.critique.view import frame_pixels, outline, spectral_residual, squeezed
from engine.geometry import Crop, Size
from engine.runtime.inputs import resized
from engine.training.augmentation import vary_look
from engine.training.datasets import View

T = TypeVar("T")
_DETAIL = (100, 300)  # pixels a side. A tighter view has fewer, and the network must not learn to tell it by that


@cache
def pixels_of(path: Path) -> np.ndarray:
    return View(path).pixels()


@dataclass(frozen=True)
class Shot:
    """A frame of a photo, which may be turned or reach past its edges."""

    path: Path
    frame: Crop
    border: Crop | None = None
    """Another frame, whose black border this one is given."""

    @property
    def size(self) -> Size:
        height, width, _ = pixels_of(self.path).shape
        return width, height

    def render(self, rng: np.random.Generator | None = None) -> np.ndarray:
        """What lies outside the photo is black. With `rng`, the view gets another look, and less detail."""
        beyond = cv2.BORDER_REPLICATE if self.frame.is_inside(self.size) else cv2.BORDER_CONSTANT
        pixels = frame_pixels(pixels_of(self.path), self.frame, beyond)
        if self.border:
            shown = frame_pixels(np.ones_like(pixels_of(self.path)), self.border, cv2.BORDER_CONSTANT)
            pixels = pixels * resized(shown, (pixels.shape[1], pixels.shape[0]))
        if rng is None:
            return squeezed(pixels)
        shrink = min(rng.uniform(*_DETAIL) / pixels[..., 0].size ** 0.5, rng.uniform(0.8, 1))
        height, width = (max(1, round(side * shrink)) for side in pixels.shape[:2])
        return vary_look(squeezed(resized(pixels, (width, height))), rng, 0.7)


class Batch(NamedTuple):
    views: Tensor
    saliency: Tensor
    outlines: Tensor


def batch_of(shots: Sequence[Shot], mirrored: Sequence[bool] = (), rng: np.random.Generator | None = None) -> Batch:
    views = np.stack([shot.render(rng) for shot in shots])
    for index in np.flatnonzero(mirrored):
        views[index] = cv2.flip(views[index], 1)
    saliency = np.stack([spectral_residual(view) for view in views])
    outlines = np.stack([outline(view, shot.frame.ratio(shot.size)) for view, shot in zip(views, shots, strict=True)])
    return Batch(*map(torch.from_numpy, (views, saliency, outlines)))


def pick(choices: Sequence[T], rng: np.random.Generator) -> T:
    return choices[int(rng.integers(len(choices)))]
