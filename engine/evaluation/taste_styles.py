"""Simulated photographers. Each makes their crop from the one that a person chose; no model has a part in it."""

from dataclasses import dataclass

import numpy as np

from engine.geometry import Crop, boxes_at, centres, sides

# Standard deviations, as shares of the crop's sides.
_SIZE_NOISE, _PLACE_NOISE = 0.06, 0.04


@dataclass(frozen=True)
class Style:
    zoom: float = 1.0
    """The crop's sides over those of the person's."""
    centring: float = 0.0
    """How far the crop moves towards the middle of the photo, from 0 to 1."""
    aside: float = 0.0
    """How far the middle of the person's crop, taken as the subject, lies beside the centre of this one,"""
    below: float = 0.0
    """and how far below it."""

    def __call__(self, chosen: Crop, random: np.random.Generator) -> Crop:
        box = np.array(chosen.box)
        subject, extent = centres(box), sides(box) * self.zoom * np.exp(random.normal(0, _SIZE_NOISE))
        extent /= max(1, extent.max())
        side = 1 if subject[0] > 0.5 else -1  # the subject goes on the third that it is nearer to
        offset = np.array([side * self.aside, self.below]) + random.normal(0, _PLACE_NOISE, 2)
        return _inside(subject + self.centring * (0.5 - subject) - offset * extent, extent)


def at_random(chosen: Crop, random: np.random.Generator) -> Crop:
    """Of the person's aspect, and of any size and place."""
    extent = sides(np.array(chosen.box)) / max(chosen.width, chosen.height) * random.uniform(0.4, 1)
    return _inside(random.uniform(extent / 2, 1 - extent / 2), extent)


def _inside(middle: np.ndarray, extent: np.ndarray) -> Crop:
    return Crop(*boxes_at(middle.clip(extent / 2, 1 - extent / 2), extent))


STYLES = {
    "tight": Style(zoom=0.75),
    "very tight": Style(zoom=0.45),
    "loose": Style(zoom=1.3),
    "centred": Style(centring=0.9),
    "on a third, with headroom": Style(zoom=0.9, aside=1 / 6, below=0.12),
    "as people chose": Style(),
}
