"""What someone would write with pyvips or the PyPI smartcrop, reading no more of a file than is needed."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pillow_heif
import pyvips
import rawpy
from PIL import Image
from smartcrop import SmartCrop

from engine import Size, largest_crop, size_at

LONG_EDGE, QUALITY = 2048, 92
LIKE_OURS = 500
"""The long edge at which pyvips finds a crop in about as many pixels as our network is shown."""
QUICKEST = 240
"""The same, small enough for libvips to decode 24 MP at 1/8 scale."""

pyvips.cache_set_max(0)  # or every round but the first would be free
Image.MAX_IMAGE_PIXELS = None


def bare_decode(photo: Path) -> None:
    with Image.open(photo) as image:
        image.draft("RGB", (image.width // 8, image.height // 8))
        image.load()


def vips_reads(photo: Path) -> bool:
    """Its wheel has no decoder for HEVC."""
    return photo.suffix in (".jpg", ".tif")


def vips_reduced(photo: Path, short_side: int) -> pyvips.Image:
    return pyvips.Image.thumbnail(photo, 100 * short_side, height=short_side).copy_memory()


def attention(photo: Path, ratio: float, long_edge: int) -> np.ndarray:
    return _thumbnail(photo, size_at(ratio, long_edge)).numpy()


def attention_again(reduced: pyvips.Image, ratio: float) -> np.ndarray:
    return reduced.smartcrop(*size_at(ratio, min(reduced.width, reduced.height)), interesting="attention").numpy()


def export(photo: Path, ratios: list[float], out: Path) -> None:
    header = pyvips.Image.new_from_file(photo)
    size = header.width, header.height
    for ratio in ratios:
        long_edge = min(LONG_EDGE, max(largest_crop(ratio, size).pixel_size(size)))  # never enlarged, as ours
        _save(_thumbnail(photo, size_at(ratio, long_edge)), photo, out)


def export_decoding_once(photo: Path, ratios: list[float], out: Path) -> None:
    image = pyvips.Image.new_from_file(photo, access="sequential").copy_memory()
    for width, height in (size_at(ratio, LONG_EDGE) for ratio in ratios):
        _save(image.thumbnail_image(width, height=height, crop="attention"), photo, out)


def _thumbnail(photo: Path, size: Size) -> pyvips.Image:
    return pyvips.Image.thumbnail(photo, size[0], height=size[1], crop="attention")


def _save(image: pyvips.Image, photo: Path, out: Path) -> None:
    image.jpegsave(out / f"{photo.stem}-{image.width}x{image.height}.jpg", Q=QUALITY, subsample_mode="off")


def pillow_reduced(photo: Path, short_side: int) -> Image.Image:
    image: Image.Image
    if photo.suffix == ".dng":
        with rawpy.imread(str(photo)) as raw:
            image = Image.open(BytesIO(bytes(raw.extract_thumb().data)))
    else:
        image = pillow_heif.open_heif(photo).to_pillow() if photo.suffix == ".heic" else Image.open(photo)
    scale = short_side / min(image.size)
    image.thumbnail((image.width * scale, image.height * scale), reducing_gap=1)
    return image


def smartcrop(reduced: Image.Image, ratio: float) -> object:
    """Asked for 100 px, as its own command line asks."""
    return SmartCrop().crop(reduced, round(100 * max(ratio, 1)), round(100 / min(ratio, 1)))
