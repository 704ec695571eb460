"""What a RAW file's container holds besides sensor data: its metadata, and where the data should end."""

import os
import struct
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from PIL.ExifTags import IFD, Base

from engine.photo.formats import jpeg
from engine.photo.formats.boxes import box, boxes
from engine.photo.metadata.exif import Directory, Exif, sub_directories

_CANON_METADATA = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_RAW_PHOTOMETRICS = (32803, 34892)  # a colour filter array; linear raw
_PREVIEW = 1  # of NewSubfileType
_FUJIFILM = b"FUJIFILM"
_HEAD = 1 << 18  # holds a JPEG's metadata, and all that a CR2's maker note points to


def is_raw_tiff(exif: Exif) -> bool:
    """Whether a TIFF admits that it holds sensor data, or that its first picture is only a preview."""
    return _is_sensor_data(exif.main) or (exif.value(Base.NewSubfileType) == _PREVIEW and Base.SubIFDs in exif.main)


def read_metadata(file: BinaryIO) -> tuple[Exif, bytes]:
    """EXIF and XMP. Nothing for the formats that keep theirs in the preview, such as RW2."""
    start = _start(file)
    if start[4:8] == b"ftyp":
        parts = dict(boxes(_identified(box(file, b"moov"), _CANON_METADATA), b"CMT1", b"CMT2", b"CMT4"))
        main, capture, gps = (Exif.from_block(parts.get(kind, b"")) for kind in (b"CMT1", b"CMT2", b"CMT4"))
        tags = {number: tag for number, tag in capture.main.items() if number != IFD.Interop}
        return replace(main, capture=tags, gps=gps.main), _identified(file, _XMP)
    if start == _FUJIFILM:  # its preview follows, at an offset given here
        file.seek(84)
        file.seek(int.from_bytes(file.read(4)))
        described = jpeg.header_of(jpeg.JpegFile(BytesIO(file.read(_HEAD))))
        return described.exif, described.xmp[0]
    exif = Exif() if start.startswith(b"IIU") else Exif.from_file(file)
    file.seek(0)
    return replace(exif, source=file.read(_HEAD)), exif.block(Base.XMLPacket)


def sensor_directory(file: BinaryIO, exif: Exif) -> Directory:
    """The TIFF directory that describes the full sensor data, where the format has one."""
    found = filter(_is_sensor_data, (exif.main, *sub_directories(file, exif)))
    return next((tags for tags in found if not Exif(tags).value(Base.NewSubfileType)), {})


def is_cut_short(file: BinaryIO, sensor: Directory) -> bool:
    """LibRaw finds out only when it decodes, and a preview that is whole would hide it until then."""
    length = file.seek(0, os.SEEK_END)
    if _start(file) == _FUJIFILM:
        file.seek(100)
        return sum(struct.unpack(">II", file.read(8))) > length
    return Exif(sensor).pixels_end > length


def _is_sensor_data(tags: Directory) -> bool:
    return Exif(tags).value(Base.PhotometricInterpretation) in _RAW_PHOTOMETRICS


def _start(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(8)


def _identified(content: BinaryIO | bytes, uuid: bytes) -> bytes:
    return next((body[16:] for _, body in boxes(content, b"uuid") if body.startswith(uuid)), b"")
