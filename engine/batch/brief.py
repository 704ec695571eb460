"""All that is settled about one photo's crops before the model is asked."""

import math
from dataclasses import dataclass

from engine.batch.planning import Item
from engine.batch.proposals import Origin
from engine.batch.recipe import Recipe, Target
from engine.cropping.enclosure import Enclosure
from engine.cropping.steering import Steering
from engine.edits import Edits, Framing, Uncropped, shape
from engine.geometry import WHOLE, Crop, aspect_ratio

_SAME_SHAPE = 0.005  # Lightroom rounds its crops to whole pixels


@dataclass(frozen=True)
class Brief:
    item: Item
    recipe: Recipe
    edits: Edits

    @property
    def within(self) -> Crop | None:
        """The crop made in Lightroom, unless the user has let go of it."""
        if self.item.own_crop is None or self.recipe.replace_crops or self.edits.released:
            return None
        return Enclosure.of(self.item.own_crop, self.item.size).crop

    @property
    def frame(self) -> Crop:
        return self.within or WHOLE

    @property
    def steering(self) -> Steering:
        """Wishes for this very photo come before those for the run."""
        return self.recipe.steering if self.edits.steering == Steering() else self.edits.steering

    @property
    def is_plain(self) -> bool:
        """Whether it is steered by the recipe alone, as the frames of a burst must be."""
        return self.steering == self.recipe.steering

    def aspect(self, target: Target) -> str:
        return target.aspect_for(self.frame.pixel_size(self.item.size))

    def ratio(self, target: Target) -> float | None:
        return aspect_ratio(self.aspect(target), self.item.size)

    def has_shape(self, crop: Crop, target: Target) -> bool:
        ratio = self.ratio(target)
        return ratio is None or math.isclose(ratio, crop.ratio(self.item.size), rel_tol=_SAME_SHAPE)

    def uncropped(self, target: Target) -> Uncropped | None:
        return self.edits.uncropped.get(shape(self.aspect(target), self.item.size))

    def framing(self, target: Target) -> Framing | None:
        return self.edits.framings.get(shape(self.aspect(target), self.item.size))

    def settled(self, target: Target) -> tuple[Crop, Origin] | None:
        """The crop that no suggestion may replace."""
        framing = self.framing(target)
        if framing and framing.is_users:
            return framing.crop, Origin.USER
        if (own := self.within) is None:
            return None
        ratio = self.ratio(target)
        if ratio is None or self.recipe.writes_xmp(self.item.path):
            return own, Origin.LIGHTROOM
        if not self.has_shape(own, target):
            return None
        stretch = ratio / own.ratio(self.item.size)
        dx, dy = own.width * max(1 - stretch, 0) / 2, own.height * max(1 - 1 / stretch, 0) / 2
        return Crop(own.left + dx, own.top + dy, own.right - dx, own.bottom - dy, own.angle), Origin.LIGHTROOM
