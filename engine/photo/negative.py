"""A photo that is decoded once, for its analysis and for any number of copies."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.geometry import Crop, Size
from engine.photo.failures import naming
from engine.photo.header import Header
from engine.photo.reading import Photo
from engine.photo.sources import Source, file_of, name_of, opened
from engine.photo.spares import Spares

if TYPE_CHECKING:
    from engine.photo.raster import Raster

_INCOMPLETE = "The original is damaged: its last rows are missing, and show as grey."
_MARGIN = 2  # a decoder's own reduction aliases, so at least this much is left to Lanczos


def reduction(crop: Crop, photo_size: Size, size: Size, share: float = 1.0) -> int:
    """How many times smaller a photo may be decoded, for a copy at this size of a `share` of this crop's sides."""
    return max(1, int(share * max(crop.pixel_size(photo_size)) / (_MARGIN * max(size))))


class Negative:
    """Nothing is read until it is needed, and then no more finely than needed. For one thread."""

    def __init__(self, source: Source, most_reduced: int = 8, lean: bool = False, spares: Spares | None = None) -> None:
        """`most_reduced` is the least `reduction` expected. A copy that needs a finer decode gets one.

        `lean` saves memory, and suits only reduced copies in 8 bits.
        """
        self.source = source
        self.damage: tuple[str, ...] = ()
        self._most_reduced, self._lean, self._spares = most_reduced, lean, spares
        self._held: tuple[Raster, int] | None = None

    @cached_property
    def header(self) -> Header:
        with opened(self.source) as original:
            return original.header

    @property
    def modified_ns(self) -> int | None:
        file = file_of(self.source)
        return file.stat().st_mtime_ns if file else None

    def photo(self, short_side: int) -> Photo:
        """What `read_photo` gives, but for rounding."""
        factor = max(1, min(self.header.size) // short_side)
        raster, shrink = self._decoded(factor)
        with naming(name_of(self.source)):
            # A JPEG is read at a whole number of times the decoder's own scale.
            step = min(8, 1 << (factor.bit_length() - 1))
            small = raster.flattened().shrunk(factor // step * step // shrink).decoded().in_srgb().to_pillow()
        return Photo(np.array(self.header.exif.orientation.upright(small)), self.header.upright_size, self.source)

    def cropped(self, crop: Crop, size: Size) -> "Raster":
        """An upright crop at this size. It is turned last, when it is smallest."""
        orientation, photo_size = self.header.exif.orientation, self.header.upright_size
        raster, _ = self._decoded(reduction(crop, photo_size, size))
        if not crop.angle:  # rounded to pixels before the turn, so that every orientation keeps the same ones
            crop = Crop(*np.divide(crop.pixel_box(photo_size), photo_size * 2))
        return raster.cropped(orientation.stored_crop(crop), orientation.size(size)).upright(orientation)

    def _decoded(self, factor: int) -> tuple["Raster", int]:
        if self._held is None or self._held[1] > factor:
            self._held = None
            with opened(self.source) as original:
                raster, shrink = original.reduced_raster(min(factor, self._most_reduced), self._lean)
                self._held = raster.decoded(self._spares), shrink
                self.damage = (_INCOMPLETE,) if original.lacks_pixels(self._held[0]) else ()
        return self._held
