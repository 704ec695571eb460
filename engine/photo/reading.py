"""Reads a photo, or a part of it, as upright 8-bit sRGB: what the models and the screen need."""

import math
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from engine.geometry import Crop, Size, size_at
from engine.photo.colour import to_srgb
from engine.photo.framing import sampling_matrix
from engine.photo.options import ExportOptions
from engine.photo.sources import Source, opened


@dataclass(frozen=True, eq=False)
class Photo:
    """The whole frame, reduced."""

    pixels: np.ndarray = field(repr=False)  # (h, w, 3) uint8, upright, sRGB
    size: Size  # of the upright photo at full size
    source: Source  # to read it again: an absolute path, or a copy of the image or array


def read_photo(source: Source, short_side: int | None = 256) -> Photo:
    """The cheapest decode whose short side is at least `short_side`; None for full size. Never enlarges.

    That may be an embedded preview of the same frame, except at full size.
    """
    if short_side is not None and short_side < 1:
        raise ValueError(f"the short side must be at least one pixel, not {short_side}")
    with opened(source) as original:
        header = original.header
        factor = max(1, min(header.size) // short_side) if short_side else 1
        if short_side and (image := original.small_preview(short_side)):
            profile = header.profile
        else:
            reduced = original.reduced(factor)
            image, profile = reduced.image, reduced.profile
        pixels = np.array(header.exif.orientation.upright(to_srgb(image, profile)))
        return Photo(pixels, header.upright_size, original.lasting())


def render_crop(source: Source | Photo, crop: Crop, long_edge: int) -> np.ndarray:
    """(h, w, 3) upright sRGB pixels of a crop, at most `long_edge` long and never enlarged.

    A Photo is drawn from the pixels that it holds; anything else is decoded at the reduction needed.
    """
    limit = ExportOptions(long_edge)
    with opened(source.pixels if isinstance(source, Photo) else source) as original:
        header, orientation = original.header, original.header.exif.orientation
        size = limit.output_size(crop, header.upright_size)
        if isinstance(source, Photo):  # its pixels have the photo's shape only to the nearest pixel
            size = size_at(crop.ratio(source.size), max(size))
        full = max(crop.pixel_size(header.upright_size))
        matrix = sampling_matrix(orientation.stored_crop(crop), header.size, orientation.size(size))
        if image := original.preview(max(size) / full):
            matrix, profile = matrix * np.divide(image.size, header.size)[:, None], header.profile
        else:
            reduced = original.reduced(full // max(size))
            image, matrix, profile = reduced.image, matrix / reduced.factor, reduced.profile
        return np.array(orientation.upright(to_srgb(_sample(image, matrix, orientation.size(size)), profile)))


def _sample(image: Image.Image, matrix: np.ndarray, size: Size) -> Image.Image:
    corners = np.array([(0, 0, 1), (size[0], 0, 1), (0, size[1], 1), (*size, 1)]) @ matrix.T
    low = corners.min(axis=0).clip(0, np.subtract(image.size, 1e-3))
    high = corners.max(axis=0).clip(low + 1e-3, image.size)
    box = (low[0], low[1], high[0], high[1])
    if not matrix[0, 1]:
        return image.resize(size, Image.Resampling.LANCZOS, box)
    # Pillow's transform does not filter, so the surroundings of a turned crop are brought to scale first.
    width, height = (math.ceil(side) for side in (high - low) / np.linalg.norm(matrix[:, 0]))
    around = image.resize((width, height), Image.Resampling.LANCZOS, box)
    matrix = np.column_stack([matrix[:, :2], matrix[:, 2] - low]) * (around.size / (high - low))[:, None]
    return around.transform(size, Image.Transform.AFFINE, tuple(matrix.flat), Image.Resampling.BICUBIC)
