"""TIFF. Its tags are EXIF's first directory, so the two are read and written together."""

from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO

from PIL import TiffTags
from PIL.ExifTags import Base

from engine.photo.failures import DAMAGED, Refusal, Unsupported
from engine.photo.header import Header
from engine.photo.metadata.exif import Exif, Tag

if TYPE_CHECKING:
    from engine.photo.raster import Raster

_RAW_PHOTOMETRICS = (32803, 34892)  # a colour filter array; linear raw
_PREVIEW = 1  # of NewSubfileType


def read_header(file: BinaryIO) -> Header:
    exif = Exif.from_file(file)
    if exif.value(Base.PhotometricInterpretation) in _RAW_PHOTOMETRICS or (
        exif.value(Base.NewSubfileType) == _PREVIEW and Base.SubIFDs in exif.main
    ):
        raise Unsupported("camera RAW")
    if Base.ImageWidth not in exif.main or Base.ImageLength not in exif.main:
        raise Refusal(DAMAGED)
    return Header(
        (exif.value(Base.ImageWidth), exif.value(Base.ImageLength)),
        icc=exif.block(Base.InterColorProfile),
        exif=exif,
        xmp=(exif.block(Base.XMLPacket),),
        iptc=exif.block(Base.IPTCNAA),
        has_spare_channels=exif.value(Base.ExtraSamples) == 0,
    )


def encode(raster: "Raster", header: Header, quality: int) -> bytes:
    """libvips writes no EXIF into a TIFF, so its pixels are put behind a directory that has both."""
    plain = raster.image.tiffsave_buffer(keep="none", compression="deflate", predictor="horizontal")
    layout = Exif.from_file(BytesIO(plain))
    blocks = {
        Base.InterColorProfile: Tag(TiffTags.UNDEFINED, header.icc),
        Base.XMLPacket: Tag(TiffTags.BYTE, b"".join(header.xmp)),
        Base.IPTCNAA: Tag(TiffTags.UNDEFINED, header.iptc),
    }
    tags = {**layout.main, **header.exif.main, **{number: tag for number, tag in blocks.items() if tag.value}}
    tags.pop(Base.YCbCrPositioning, None)
    tags[Base.StripOffsets] = Tag(TiffTags.LONG, tags[Base.StripOffsets].value)
    # Pillow counts the strips' offsets from the end of the directory, which is where `plain` begins.
    return replace(header.exif, main=tags, byte_order=layout.byte_order).to_bytes() + plain
