"""Pixels at their full depth, in libvips. Slow to import, so it is imported where it is first needed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyvips
from PIL import Image

from engine.geometry import Crop, Size
from engine.photo.colour import describes, needs_conversion
from engine.photo.failures import Refusal
from engine.photo.formats.hdr import tone_mapped
from engine.photo.framing import sampling_matrix
from engine.photo.header import Header
from engine.photo.orientation import Orientation
from engine.photo.spares import Spares

# What libvips calls each mode, at 8 and at 16 bits.
_INTERPRETATIONS = {"L": ("b-w", "grey16"), "RGB": ("srgb", "rgb16"), "CMYK": ("cmyk", "cmyk")}
_BICUBIC = pyvips.Interpolate.new("bicubic")
_GAP = 32.0  # Lanczos alone makes reductions of up to twice this; libvips limits the size of its kernel
_GAP_IN_BYTES = 2.0  # bytes are filtered six times as fast as floats, but a longer kernel would darken them

pyvips.cache_set_max(0)  # nothing is computed twice, and a cached step would keep its whole photo in memory


@dataclass(frozen=True)
class Raster:
    """8-bit or 16-bit colour channels, and perhaps straight alpha. Nothing is computed until it is used."""

    image: pyvips.Image
    mode: str  # of the colour channels: "L", "RGB" or "CMYK"
    profile: bytes

    @classmethod
    def from_decoder(cls, image: pyvips.Image, header: Header) -> Self:
        """What a format's `load` gave, as stored and in standard range."""
        if header.is_decoded_upright:  # first, while it is in memory and cheap to turn
            image = _turned(image, header.exif.orientation.inverse)
        if image.interpretation in ("lab", "labs"):
            image = image.colourspace("rgb16")
        if image.format in ("float", "double"):
            image = (image * 65535).rint().cast("ushort")
        if image.format not in ("uchar", "ushort"):
            raise Refusal("its pixels are signed or 32-bit integers, which are not supported")
        mode = "CMYK" if image.interpretation == "cmyk" else "RGB" if image.bands >= 3 else "L"
        bands = min(image.bands, len(mode) + (not header.has_spare_channels))
        image = image.extract_band(0, n=bands)
        if header.hdr_curve:
            colours = tone_mapped(image[: len(mode)], header.hdr_curve)
            image = colours.bandjoin(image[-1]) if bands > len(mode) else colours
        return cls._of(image, mode, header.profile)

    @classmethod
    def from_array(cls, samples: np.ndarray, mode: str, profile: bytes) -> Self:
        return cls._of(pyvips.Image.new_from_array(samples), mode, profile)

    @classmethod
    def _of(cls, image: pyvips.Image, mode: str, profile: bytes) -> Self:
        image = image.copy(interpretation=_INTERPRETATIONS[mode][image.format == "ushort"])
        return cls(image, mode, profile if describes(profile, mode) else b"")

    @property
    def size(self) -> Size:
        return self.image.width, self.image.height

    @property
    def is_deep(self) -> bool:
        return self.image.format == "ushort"

    @property
    def has_alpha(self) -> bool:
        return self.image.bands > len(self.mode)

    @property
    def _peak(self) -> int:
        return 65535 if self.is_deep else 255

    def decoded(self, spares: Spares | None = None) -> Self:
        """Read the file to its end, so that damage anywhere in it is found now."""
        image = self.image
        # NumPy asks the system for huge pages, which saves a quarter of the time of a JPEG's decode.
        empty = spares.empty if spares else np.empty
        samples = empty((image.height, image.width, image.bands), np.uint16 if self.is_deep else np.uint8)
        return self._of(_computed_into(samples, image), self.mode, self.profile)

    def upright(self, orientation: Orientation) -> Self:
        # A turn asks for columns, and the steps before it are several times slower at those than at rows.
        return replace(self, image=_turned(self.image.copy_memory() if orientation.swap else self.image, orientation))

    def shrunk(self, factor: int) -> Self:
        return replace(self, image=self.image.shrink(factor, factor, ceil=True)) if factor > 1 else self

    def cropped(self, crop: Crop, size: Size) -> Self:
        """The crop at this size. Pixels are copied where they can be, and otherwise filtered by Lanczos."""
        full = crop.pixel_size(self.size)
        enlarges = size[0] > full[0] or size[1] > full[1]
        in_bytes = not (self.is_deep or self.has_alpha)
        if crop.angle or enlarges:
            image = _warp(self.image if in_bytes else self._premultiplied(self.image), crop, size if enlarges else full)
        else:
            image = self.image.crop(*crop.pixel_box(self.size)[:2], *full)
            if size == full:
                return replace(self, image=image)
            image = image if in_bytes else self._premultiplied(image)
        if (image.width, image.height) != size:
            gap = _GAP_IN_BYTES if in_bytes else _GAP
            image = image.reduce(image.width / size[0], image.height / size[1], kernel="lanczos3", gap=gap)
        if self.has_alpha:
            alpha = image[-1]
            image = (image[:-1] * self._peak / alpha).bandjoin(alpha)  # libvips divides by 0 to 0
        if image.format != self.image.format:
            image = image.rint().cast(self.image.format)
        return self._of(image, self.mode, self.profile)

    def bordered(self, size: Size) -> Self:
        """In the middle of an opaque white ground of this size."""
        white = [0 if self.mode == "CMYK" else self._peak] * len(self.mode) + [self._peak] * self.has_alpha
        return replace(self, image=self.image.gravity("centre", *size, extend="background", background=white))

    def _premultiplied(self, image: pyvips.Image) -> pyvips.Image:
        """Weighted by alpha, so that the colour of what is transparent does not bleed into what is not."""
        if not self.has_alpha:
            return image.cast("float")
        return (image[:-1] * (image[-1] / self._peak)).bandjoin(image[-1])

    def flattened(self) -> Self:
        """Without alpha: on white."""
        if not self.has_alpha:
            return self
        white = 0 if self.mode == "CMYK" else self._peak
        image = (self.image[:-1].cast("float") - white) * (self.image[-1] / self._peak) + white
        return replace(self, image=image.rint().cast(self.image.format))

    def in_8_bits(self) -> Self:
        if not self.is_deep:
            return self
        return self._of((self.image / 257).rint().cast("uchar"), self.mode, self.profile)

    def in_srgb(self) -> Self:
        colours = self.image[: len(self.mode)]
        if needs_conversion(self.profile, self.mode):
            colours = colours.copy()
            colours.set_type(pyvips.GValue.blob_type, "icc-profile-data", self.profile)
            colours = colours.icc_transform(
                "srgb",
                embedded=True,
                intent="relative",
                black_point_compensation=True,
                depth=16 if self.is_deep else 8,
            )
        elif self.mode == "CMYK":
            light = colours.invert()
            colours = (light[:3] * (light[3] / self._peak)).rint().cast(self.image.format)
        elif self.mode == "L":
            colours = colours.bandjoin([colours, colours])
        image = colours.bandjoin(self.image[-1]) if self.has_alpha else colours
        return self._of(image, "RGB", pyvips.Image.profile_load("srgb"))

    def to_pillow(self) -> Image.Image:
        mode = self.mode + "A" * self.has_alpha
        return Image.frombytes(mode, self.size, self.in_8_bits().image.write_to_memory())

    def to_encode(self) -> Image.Image:
        """As `to_pillow`, but RGB comes padded to RGBX, which Pillow can encode without making a copy of its own."""
        if self.mode != "RGB" or self.has_alpha:
            return self.to_pillow()
        samples = np.empty((*self.size[::-1], 4), np.uint8)
        _computed_into(samples, self.in_8_bits().image.bandjoin(255))
        return Image.frombuffer("RGBX", self.size, samples, "raw", "RGBX", 0, 1)


def _computed_into(samples: np.ndarray, image: pyvips.Image) -> pyvips.Image:
    """Fill an array of the image's shape and depth, and give an image that reads from it."""
    held = pyvips.Image.new_from_memory(samples.data, image.width, image.height, image.bands, image.format)
    image.write(held)
    return held


def _turned(image: pyvips.Image, orientation: Orientation) -> pyvips.Image:
    image = image.rot90().fliphor() if orientation.swap else image
    image = image.fliphor() if orientation.flip_x else image
    return image.flipver() if orientation.flip_y else image


def _warp(image: pyvips.Image, crop: Crop, size: Size) -> pyvips.Image:
    """Sample the crop bicubically. The photo's edge is continued outwards, so corners do not darken."""
    matrix = sampling_matrix(crop, (image.width, image.height), size)
    first = matrix @ (0.5, 0.5, 1) - 0.5  # libvips counts from the centre of the first pixel
    forward = np.linalg.inv(matrix[:, :2])
    dx, dy = (-forward @ first).tolist()
    return image.affine(
        forward.ravel().tolist(),
        interpolate=_BICUBIC,
        oarea=[0, 0, *size],
        odx=dx,
        ody=dy,
        extend="copy",
        premultiplied=True,
    )
