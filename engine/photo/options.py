"""What can be asked of an export."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from engine.geometry import MAX_RATIO, Crop, Size, largest_crop, size_at
from engine.photo.header import MAX_MEGAPIXELS


@dataclass(frozen=True)
class ExportOptions:
    """How to write a cropped copy. The format follows from the destination's suffix."""

    long_edge: int | None = None  # an upper limit: never enlarges
    size: Size | None = None  # may enlarge; a crop of another shape is fitted inside it
    quality: int = 92  # of JPEG and WebP; a WebP of 100 is lossless
    web: bool = False  # an sRGB JPEG without location or serial numbers, in place of a master
    ppi: float | None = None  # None keeps the original's
    overwrite: bool = False
    borders: float | None = None  # width over height of a white ground that the whole crop is set on
    keep_date: bool = False  # give the copy the date of its original's file

    def __post_init__(self) -> None:
        if self.long_edge is not None and not _is_count(self.long_edge):
            raise ValueError(f"the long edge must be a whole number of pixels, not {self.long_edge!r}")
        if self.size is not None:
            if self.long_edge is not None:
                raise ValueError("give either a long edge or a size, not both")
            if len(self.size) != 2 or not all(map(_is_count, self.size)):
                raise ValueError(f"the size must be a width and a height in whole pixels, not {self.size!r}")
            if math.prod(self.size) > MAX_MEGAPIXELS * 1e6:
                raise ValueError(f"the size {self.size[0]}×{self.size[1]} is over {MAX_MEGAPIXELS} megapixels")
        if not _is_count(self.quality, 100):
            raise ValueError(f"the quality must be a whole number from 1 to 100, not {self.quality!r}")
        if self.ppi is not None and not is_ppi(self.ppi):
            raise ValueError(f"the resolution must be from 1 to 65535 pixels per inch, not {self.ppi!r}")
        if self.borders is not None and not (
            isinstance(self.borders, Real) and 1 / MAX_RATIO <= self.borders <= MAX_RATIO
        ):
            raise ValueError(f"the borders need a width over height up to {MAX_RATIO:g}:1, not {self.borders!r}")

    def output_size(self, crop: Crop, photo_size: Size) -> Size:
        """The size in pixels that this crop of a photo is exported at, with its borders."""
        if self.borders:
            width, height = crop.pixel_size(photo_size)
            ground = max(width, math.ceil(height * self.borders)), max(height, math.ceil(width / self.borders))
            crop, photo_size = largest_crop(self.borders, ground), ground
        ratio, full = crop.ratio(photo_size), crop.pixel_size(photo_size)
        if self.size is None:
            return size_at(ratio, int(self.long_edge)) if self.long_edge and self.long_edge < max(full) else full
        width, height = map(int, self.size)
        fitted = size_at(ratio, math.ceil(min(width / ratio, height) * max(ratio, 1)), within=(width, height))
        # A crop that misses the shape only by a pixel, of its own or of the copy, was meant to have it.
        slack = max(1.0, min(max(fitted) / max(full), max(fitted) / 200))
        return (width, height) if min(abs(width / ratio - height), abs(height * ratio - width)) <= slack else fitted

    def picture_size(self, crop: Crop, photo_size: Size) -> Size:
        """The `output_size` less its borders."""
        size = self.output_size(crop, photo_size)
        if not self.borders:
            return size
        inside = ExportOptions(size=size).output_size(crop, photo_size)
        return inside if self.size else min(inside, crop.pixel_size(photo_size))


def is_ppi(value: object) -> bool:
    """Whether every format can store this resolution."""
    return isinstance(value, Real) and 1 <= float(value) <= 65535


def _is_count(value: object, most: float = math.inf) -> bool:
    return isinstance(value, Integral) and 1 <= int(value) <= most
