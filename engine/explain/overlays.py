"""The network's maps as coloured veils: the colour is the score, and the opacity is the saliency.

An overlay is (h, w, 4) uint8 straight RGBA at the size of the maps, to be stretched over the whole photo.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from engine.explain.colours import saliency_colours, score_colours
from engine.geometry import OUTSIDE, REGIONS, Crop, size_at

if TYPE_CHECKING:
    from engine.analysis import Analysis

LAYER_CAPTIONS = (*(f"Best placed {region}" for region in REGIONS[:OUTSIDE]), "Better left out")

_OPACITY = 0.8  # the subject still shows through


def saliency_overlay(analysis: Analysis) -> np.ndarray:
    """What draws the eye."""
    return _overlay(saliency_colours(), analysis.saliency, analysis.saliency)


def layer_overlay(analysis: Analysis, layer: int) -> np.ndarray:
    """How well each thing would sit in one of the ten regions. All layers share one scale."""
    return _score_overlay(analysis.placement[layer], analysis.saliency)


def heatmap_overlay(analysis: Analysis, crop: Crop) -> np.ndarray:
    """How well each thing sits where this crop puts it."""
    return _score_overlay(analysis.heatmap(crop, layers=analysis.placement), analysis.saliency)


def layer_tiles(analysis: Analysis, long_edge: int) -> list[np.ndarray]:
    """Ten (h, w, 3) uint8 pictures: the photo under each layer."""
    size = size_at(analysis.size[0] / analysis.size[1], long_edge)
    photo = Image.fromarray(analysis.photo.pixels).resize(size, Image.Resampling.LANCZOS)
    return [np.array(overlaid(photo, layer_overlay(analysis, layer))) for layer in range(len(REGIONS))]


def overlaid(photo: Image.Image, overlay: np.ndarray) -> Image.Image:
    """The overlay on a dim grey copy of the photo, so that every colour in the picture is the overlay's."""
    ground = photo.convert("L").point(lambda grey: 24 + grey * 0.6).convert("RGBA")
    ground.alpha_composite(Image.fromarray(overlay).resize(photo.size, Image.Resampling.BILINEAR))
    return ground.convert("RGB")


def _score_overlay(scores: np.ndarray, saliency: np.ndarray) -> np.ndarray:
    return _overlay(score_colours(), (scores - 1) / 4, saliency)


def _overlay(colours: np.ndarray, shares: np.ndarray, saliency: np.ndarray) -> np.ndarray:
    return np.dstack([colours[_byte(shares)], _byte(saliency * _OPACITY)])


def _byte(shares: np.ndarray) -> np.ndarray:
    return (shares.clip(0, 1) * 255).round().astype(np.uint8)
