"""TIFF. Its tags are EXIF's first directory, so the two are read and written together."""

import os
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from PIL import TiffTags
from PIL.ExifTags import Base

from engine.photo.failures import CUT_SHORT, DAMAGED, Refusal, Unsupported
from engine.photo.formats.streaming import stream
from engine.photo.header import Header
from engine.photo.metadata.exif import Exif, Tag

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster

_RAW_PHOTOMETRICS = (32803, 34892)  # a colour filter array; linear raw
_PREVIEW = 1  # of NewSubfileType
_ONLY_IN_JPEG = (
    Base.YCbCrPositioning,
    Base.ComponentsConfiguration,
    Base.ExifImageWidth,
    Base.ExifImageHeight,
)


def read_header(file: BinaryIO) -> Header:
    exif = Exif.from_file(file)
    if exif.value(Base.PhotometricInterpretation) in _RAW_PHOTOMETRICS or (
        exif.value(Base.NewSubfileType) == _PREVIEW and Base.SubIFDs in exif.main
    ):
        raise Unsupported("camera RAW")
    if Base.ImageWidth not in exif.main or Base.ImageLength not in exif.main:
        raise Refusal(DAMAGED)
    header = Header(
        (exif.value(Base.ImageWidth), exif.value(Base.ImageLength)),
        icc=exif.block(Base.InterColorProfile),
        exif=exif,
        xmp=(exif.block(Base.XMLPacket),),
        iptc=exif.block(Base.IPTCNAA),
        has_spare_channels=exif.value(Base.ExtraSamples) == 0,
    )
    for offsets, lengths in (
        (Base.StripOffsets, Base.StripByteCounts),
        (Base.TileOffsets, Base.TileByteCounts),
    ):
        if offsets in exif.main and lengths in exif.main:
            end = np.max(np.add(exif.main[offsets].value, exif.main[lengths].value))
            if end > file.seek(0, os.SEEK_END):
                raise Refusal(CUT_SHORT)
    return header


def load(path: Path, header: Header) -> "pyvips.Image":
    # libtiff reports an invalid value in these tags just as it reports damaged pixels.
    valid = {Base.Orientation: range(1, 9), Base.ResolutionUnit: range(1, 4)}
    sloppy = any(header.exif.value(number) not in (None, *values) for number, values in valid.items())
    return stream("tiffload_source", path, fail_on="none" if sloppy else "error")


def is_8_bit_lab(header: Header) -> bool:
    """The one kind that Pillow reads and libvips does not."""
    return (header.exif.value(Base.PhotometricInterpretation), header.exif.value(Base.BitsPerSample)) == (
        8,
        8,
    )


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
