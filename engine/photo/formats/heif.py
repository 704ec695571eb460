"""HEIC and AVIF: two codecs in one container. The primary picture is the photo."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

from engine.geometry import Size
from engine.photo.formats import hdr
from engine.photo.formats.boxes import box, boxes
from engine.photo.formats.declared_colour import declared_profile
from engine.photo.formats.streaming import stream
from engine.photo.header import Header
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    import pyvips

_GAIN_MAP_MARKS = (b"hdrgainmap", b"tmap")  # Apple's, and ISO 21496's


def read_header(file: BinaryIO) -> Header:
    import pillow_heif

    items = box(file, b"meta")[4:]
    picture = pillow_heif.open_heif(file)
    info = picture.info
    exif = Exif.from_block(info["exif"] or b"")
    turns = boxes(box(box(items, b"iprp"), b"ipco"), b"irot", b"imir")
    # A turn in the container, which the decoder makes, is repeated in EXIF. Converters that turn the pixels
    # themselves leave EXIF's behind, and are given away by its dimensions.
    was = exif.value(Base.ExifImageHeight), exif.value(Base.ExifImageWidth)
    is_upright = any(kind == b"imir" or any(body) for kind, body in turns) or was == picture.size != was[::-1]
    nclx = info.get("nclx_profile")
    codes = bytes([nclx["color_primaries"], nclx["transfer_characteristics"], 0, 1]) if nclx else b""
    header = Header(
        exif.orientation.size(picture.size) if is_upright else picture.size,
        icc=info.get("icc_profile") or declared_profile(picture.mode[0] in "LI", codes=codes),
        exif=exif,
        xmp=(info.get("xmp", b""),),
        has_gain_map=any(mark in items for mark in _GAIN_MAP_MARKS),
        is_decoded_upright=is_upright,
    )
    return hdr.declared(header, codes)


def load_heic(path: Path, header: Header) -> "pyvips.Image":
    import pillow_heif
    import pyvips

    with path.open("rb") as file:
        picture = pillow_heif.open_heif(file, convert_hdr_to_8bit=False)
    image = pyvips.Image.new_from_array(np.asarray(picture))
    if picture.premultiplied_alpha:
        return image.unpremultiply(max_alpha=np.iinfo(np.asarray(picture).dtype).max).cast(image.format)
    return image


def load_avif(path: Path, header: Header) -> "pyvips.Image":
    """By libvips, since Pillow keeps only 8 bits. Its decoder cannot be read out of order, as a turn would."""
    return stream("heifload_source", path, fail_on="error").copy_memory()


def preview(path: Path, header: Header, least: Size) -> Image.Image | None:
    """The smallest thumbnail that is large enough, and has the photo's shape, crop, turn and colours."""
    from pillow_heif.as_plugin import HeifImageFile

    orientation = header.exif.orientation
    with path.open("rb") as file:
        image = HeifImageFile(file)
        if image.mode != "RGB" or not image.draft(
            None, orientation.size(least) if header.is_decoded_upright else least
        ):
            return None
        pixels = np.asarray(image)
    pixels = orientation.stored(pixels) if header.is_decoded_upright else pixels
    return Image.fromarray(hdr.tone_mapped_array(pixels, header.hdr_curve) if header.hdr_curve else pixels)
