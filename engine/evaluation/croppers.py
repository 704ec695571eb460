"""Recomposer and what it is compared with, behind one interface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import numpy as np
import pyvips
import torch
from PIL import Image
from smartcrop import SmartCrop

from engine import Analysis, Photo, Recomposer
from engine.geometry import WHOLE, Aspect, Crop, aspect_ratio, largest_crop
from engine.models.judge import blend
from engine.runtime.backend import Device, Maps
from engine.training.evidence import Sources, gather
from engine.training.features import CHANNELS
from engine.training.loop import Schedule
from engine.training.teacher import CHOICE, TeacherRecipe, train_teacher


@dataclass(frozen=True)
class Opinion:
    """What a cropper thinks of one photo. Peers give a crop at a fixed aspect and nothing else."""

    first: Callable[[Aspect], Crop]
    score: Callable[[Sequence[Crop]], Sequence[float]] | None = None


Cropper = Callable[[Photo], Opinion]


def _opinion(analysis: Analysis) -> Opinion:
    return Opinion(lambda aspect: analysis.suggest(aspect, 1)[0].crop, analysis.score)


def ours(recomposer: Recomposer) -> Cropper:
    return lambda photo: _opinion(recomposer.analyze(photo))


def _largest(photo: Photo, aspect: Aspect) -> Crop:
    ratio = aspect_ratio(aspect, photo.size)
    return largest_crop(ratio, photo.size) if ratio else WHOLE


def centre(photo: Photo) -> Opinion:
    """The largest centred crop; of two crops, the larger wins."""
    return Opinion(lambda aspect: _largest(photo, aspect), lambda crops: [crop.area for crop in crops])


def _peer(find: Callable[[np.ndarray, int, int], Sequence[int]]) -> Cropper:
    """From a function that gives left, top, width and height for pixels and the largest size at an aspect."""

    def first(photo: Photo, aspect: Aspect) -> Crop:
        size = photo.pixels.shape[1], photo.pixels.shape[0]
        left, top, width, height = find(photo.pixels, *_largest(photo, aspect).pixel_size(size))
        return Crop(*np.array([left, top, left + width, top + height]) / (size * 2))

    return lambda photo: Opinion(lambda aspect: first(photo, aspect))


@_peer
def vips_attention(pixels: np.ndarray, width: int, height: int) -> Sequence[int]:
    cropped = pyvips.Image.new_from_array(pixels, interpretation="srgb").smartcrop(
        width, height, interesting="attention"
    )
    return -cropped.xoffset, -cropped.yoffset, width, height


@_peer
def smartcrop(pixels: np.ndarray, width: int, height: int) -> Sequence[int]:
    scale = 100 / min(width, height)  # as its own command line calls it
    found = SmartCrop().crop(Image.fromarray(pixels), round(width * scale), round(height * scale))["top_crop"]
    return [found[name] for name in ("x", "y", "width", "height")]


class _BlindBackend:
    """The teacher's head, trained on the same labels but shown no pixels."""

    device: Device = "cpu"
    trouble = None

    def __init__(self, data: Path, runs: Path) -> None:
        self._blank = torch.zeros(2, 2, CHANNELS)
        recipe = TeacherRecipe(Schedule(steps=1000, learning_rate=3e-3), hidden=1, channels=1)
        self._head = train_teacher(gather(Sources(data)), lambda *_: self._blank, recipe, runs / "blind.pt")
        self._head.requires_grad_(False)

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        nobody = np.full((5, 2, 2), -9.0)
        return Maps(
            np.zeros((2, 2)),
            np.ones((10, 2, 2)),
            nobody,
            nobody,
            nobody,
            self._head.maps(self._blank[None]).numpy(),
        )

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        verdicts = self._head(torch.from_numpy(evidence), torch.from_numpy(boxes).float()[None], torch.tensor([ratio]))
        return blend(verdicts[0, :, :CHOICE]).numpy()

    def criticise(self, view: np.ndarray, saliency: np.ndarray, outline: np.ndarray) -> NoReturn:
        raise NotImplementedError("the blind baseline only ranks crops")


def blind(data: Path, runs: Path) -> Cropper:
    backend = _BlindBackend(data, runs)
    return lambda photo: _opinion(Analysis(photo, backend))
