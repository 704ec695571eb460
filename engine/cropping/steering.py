"""What a photographer asks of the suggestions, beyond their aspect."""

from dataclasses import dataclass
from typing import Literal, get_args

from engine.geometry import WHOLE, Crop

Side = Literal["left", "right", "top", "bottom"]
TIGHTEST = 0.2


@dataclass(frozen=True)
class Steering:
    """Wishes for `Analysis.suggest`. Those that a suggestion cannot meet are named in its `unmet`."""

    keep: Crop | None = None
    """A region that must be wholly inside."""
    leave_out: Crop | None = None
    """A region that must be wholly outside."""
    min_megapixels: float | None = None
    scale: float | None = None
    """Looser or tighter: the crop's sides as a share of the largest crop's, from 1 down to 0.2."""
    text_space: Side | None = None
    """The side whose third of the crop is to be empty."""

    def __post_init__(self) -> None:
        for region in (self.keep, self.leave_out):
            if region and (region.angle or min(region.box) < WHOLE.left or max(region.box) > WHOLE.right):
                raise ValueError(f"a region is an unturned box with edges from 0 to 1, not {region.box}")
        if self.min_megapixels is not None and not 0 < self.min_megapixels < float("inf"):
            raise ValueError(f"the megapixels to keep must be above 0, not {self.min_megapixels}")
        if self.scale is not None and not TIGHTEST <= self.scale <= 1:
            raise ValueError(f"the scale must be from {TIGHTEST} to 1, not {self.scale}")
        if self.text_space not in (None, *get_args(Side)):
            raise ValueError(f"the space for text goes left, right, top or bottom, not {self.text_space!r}")
