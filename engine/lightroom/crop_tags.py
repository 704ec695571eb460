"""Lightroom's crop: two opposite corners of the tilted rectangle, in fractions of the stored pixels."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from engine.geometry import Crop, turn
from engine.photo.facts import Facts
from engine.photo.failures import Refusal
from engine.photo.metadata.xmp import CRS

ALREADY_APPLIED = CRS + "AlreadyApplied"
HAS_CROP = CRS + "HasCrop"
_DEFAULTS = {"CropLeft": 0, "CropTop": 0, "CropRight": 1, "CropBottom": 1, "CropAngle": 0}
# An earlier crop's size or aspect, which Camera Raw would force on the new one.
_OUTPUT_SIZE = ("CropWidth", "CropHeight", "CropUnit", "CropUnits")
# Lightroom rounds what it saves, but by less than a hand can move a crop: a pixel in 5,000, and 0.01°.
_ROUNDING = (2e-4, 2e-4, 2e-4, 2e-4, 0.006)


@dataclass(frozen=True)
class CropTags:
    """The top left and bottom right corners. In a narrow crop with a strong tilt, `left` can exceed `right`."""

    left: float
    top: float
    right: float
    bottom: float
    angle: float

    @classmethod
    def from_values(cls, values: Mapping[str, str]) -> Self | None:
        """The crop that is still to be applied, among the properties of a packet."""
        if values.get(HAS_CROP) != "True" or is_applied(values):
            return None
        numbers = []
        for name, default in _DEFAULTS.items():
            try:
                numbers.append(float(values.get(CRS + name, default)))
            except ValueError:
                raise Refusal(f"the crop is damaged: {name} is {values[CRS + name][:20]!r}, not a number") from None
        return cls(*numbers)

    @classmethod
    def from_crop(cls, crop: Crop, facts: Facts) -> Self:
        stored = facts.orientation.stored_crop(crop)
        (left, top), _, (right, bottom), _ = stored.corners(facts.stored_size).clip(0, 1).tolist()
        return cls(left, top, right, bottom, stored.angle)

    def crop(self, facts: Facts) -> Crop:
        """As a crop of the upright photo, and inside it."""
        first, last = np.array([(self.left, self.top), (self.right, self.bottom)])
        try:
            with np.errstate(all="ignore"):
                centre, half = (first + last) / 2, turn((last - first) / 2, -self.angle, facts.stored_size)
                (left, top), (right, bottom) = centre - half, centre + half
            crop = facts.orientation.inverse.stored_crop(Crop(left, top, right, bottom, self.angle))
        except ValueError:
            raise Refusal(f"the crop is damaged: left, top, right, bottom and angle are {astuple(self)}") from None
        return crop if crop.is_inside(facts.size) else crop.fitted(facts.size)

    def values(self) -> dict[str, str | None]:
        """The properties to set; None for those to remove."""
        texts = (f"{round(number, 6) + 0.0:.6f}".rstrip("0").rstrip(".") for number in astuple(self))
        return {
            **{CRS + name: text for name, text in zip(_DEFAULTS, texts, strict=True)},
            **{CRS + name: None for name in _OUTPUT_SIZE},
            HAS_CROP: "True",
        }

    def matches(self, other: "CropTags | None") -> bool:
        """Whether the two differ by no more than rounding."""
        return other is not None and bool((np.abs(np.subtract(astuple(self), astuple(other))) <= _ROUNDING).all())


def is_applied(values: Mapping[str, str]) -> bool:
    """Whether the photo is an export, whose pixels already show its crop and its develop settings."""
    return values.get(ALREADY_APPLIED) == "True"
