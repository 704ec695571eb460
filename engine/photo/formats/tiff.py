"""TIFF. Its tags are EXIF's first directory, so the two are read and written together."""

import os
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from PIL import TiffTags
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import TiffImageFile

from engine.photo.failures import CUT_SHORT, DAMAGED, Refusal, Unsupported, quietly
from engine.photo.formats import memory
from engine.photo.formats.streaming import stream
from engine.photo.header import Header
from engine.photo.metadata import iptc
from engine.photo.metadata.exif import Exif, Tag, main_directory_is_whole

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster

_YCBCR, _LAB = 6, 8
_JPEG = (6, 7)  # of Compression
_RARE_COMPRESSIONS = {34925: "LZMA", 50000: "Zstandard"}
_ONLY_IN_JPEG = (
    Base.YCbCrPositioning,
    Base.ComponentsConfiguration,
    Base.ExifImageWidth,
    Base.ExifImageHeight,
)


def read_header(file: BinaryIO) -> Header:
    exif = Exif.from_file(file)
    if Base.ImageWidth not in exif.main or Base.ImageLength not in exif.main:
        raise Refusal(DAMAGED)
    # Most writers put the directory last, with the ICC profile.
    if not main_directory_is_whole(file) or exif.pixels_end > file.seek(0, os.SEEK_END):
        raise Refusal(CUT_SHORT)
    return Header(
        (exif.value(Base.ImageWidth), exif.value(Base.ImageLength)),
        icc=exif.block(Base.InterColorProfile),
        exif=exif,
        xmp=(exif.block(Base.XMLPacket),),
        iptc=exif.block(Base.IPTCNAA) or iptc.from_resources(exif.block(Base.ImageResources)),
        has_spare_channels=exif.value(Base.ExtraSamples) == 0,
    )


def load(path: Path, header: Header) -> "pyvips.Image":
    if _needs_pillow(header.exif):
        return _load_with_pillow(path, header)
    depth = header.exif.value(Base.BitsPerSample) or 1
    if depth not in (1, 2, 4, 8, 16, 32, 64):
        raise Unsupported(f"{depth}-bit TIFF", "8 or 16 bits")
    if compression := _RARE_COMPRESSIONS.get(header.exif.value(Base.Compression)):
        raise Unsupported(f"{depth}-bit {compression} TIFF", "LZW or ZIP compression")
    # libtiff reports an invalid value in these tags just as it reports damaged pixels.
    valid = {Base.Orientation: range(1, 9), Base.ResolutionUnit: range(1, 4)}
    sloppy = any(header.exif.value(number) not in (None, *values) for number, values in valid.items())
    return stream("tiffload_source", path, fail_on="none" if sloppy else "error")


def _needs_pillow(exif: Exif) -> bool:
    """libvips misreads 8-bit Lab and the YCbCr of older cameras, and is built without some compressions."""
    colours, compression = exif.value(Base.PhotometricInterpretation), exif.value(Base.Compression)
    return exif.value(Base.BitsPerSample) == 8 and (
        colours == _LAB or (colours == _YCBCR and compression not in _JPEG) or compression in _RARE_COMPRESSIONS
    )


def _load_with_pillow(path: Path, header: Header) -> "pyvips.Image":
    import pyvips

    with path.open("rb") as file:
        try:
            with quietly():
                image = TiffImageFile(file)
        except SyntaxError as error:
            raise Refusal("this kind of TIFF is not supported: save it again as RGB") from error
        upright, mode = memory.samples(memory.checked(image))
    stored = pyvips.Image.new_from_array(header.exif.orientation.stored(upright))
    return stored.copy(interpretation="cmyk") if mode == "CMYK" else stored


def encode(raster: "Raster", header: Header, quality: int) -> bytes:
    """libvips writes no EXIF into a TIFF, so its pixels are put behind a directory that has both."""
    plain = raster.image.tiffsave_buffer(keep="none", compression="deflate", predictor="horizontal")
    layout = Exif.from_file(BytesIO(plain))
    blocks: dict[int, Tag] = {
        Base.InterColorProfile: Tag(TiffTags.UNDEFINED, header.icc),
        Base.XMLPacket: Tag(TiffTags.BYTE, b"".join(header.xmp)),
        Base.IPTCNAA: Tag(TiffTags.UNDEFINED, header.iptc),
    }
    tags = {**layout.main, **header.exif.main, **{number: tag for number, tag in blocks.items() if tag.value}}
    tags = {number: tag for number, tag in tags.items() if number not in _ONLY_IN_JPEG}
    capture = {number: tag for number, tag in header.exif.capture.items() if number not in _ONLY_IN_JPEG}
    tags[Base.StripOffsets] = Tag(TiffTags.LONG, tags[Base.StripOffsets].value)
    # Pillow counts the strips' offsets from the end of the directory, which is where `plain` begins.
    return replace(header.exif, main=tags, capture=capture, interop={}, byte_order=layout.byte_order).to_bytes() + plain
