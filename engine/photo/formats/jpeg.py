"""JPEG, and MPO, whose first picture is the photo."""

import os
import struct
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO

from PIL.Image import Image
from PIL.JpegImagePlugin import JpegImageFile

from engine.geometry import Size
from engine.photo.failures import CUT_SHORT, Refusal
from engine.photo.formats.streaming import stream
from engine.photo.header import Header
from engine.photo.metadata import iptc
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster

_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_BLOCK = 1 << 16
_GAIN_MAP_MARKS = (b"hdr-gain-map", b"urn:iso:std:iso:ts:21496", b"HDRGainMap", b"hdrgainmap")


class JpegFile(JpegImageFile):
    """Unlike Image.open, heeds neither Pillow's limit on size nor its switch that allows truncated files."""

    def _read_dpi_from_exif(self) -> None:
        """Skipped: EXIF is read elsewhere, and here a flaw in it would make the whole file unreadable."""

    def load_read(self, read_bytes: int) -> bytes:
        assert self.fp is not None
        if data := self.fp.read(read_bytes):
            return data
        raise Refusal(CUT_SHORT)


def read_header(file: BinaryIO) -> Header:
    image = JpegFile(file)
    pixels_start = file.tell()
    header = header_of(image)
    if not _has_end_marker(file, pixels_start):
        raise Refusal(CUT_SHORT)
    return header


def _has_end_marker(file: BinaryIO, start: int) -> bool:
    """An interrupted copy can leave zeros in place of the rest, and a decoder would make a picture of them."""
    for end in range(file.seek(0, os.SEEK_END), start, -_BLOCK):
        file.seek(max(start, end - _BLOCK))
        if b"\xff\xd9" in file.read(_BLOCK + 1):
            return True
    return False


def header_of(image: Image) -> Header:
    """Of any PIL image: Pillow gives these names in every format, and hands them on to images made from it."""
    info = image.info
    segments = [content for _, content in getattr(image, "applist", ())]
    # After its name, a piece of extended XMP has a 32-byte digest, the whole length and its own offset.
    pieces = sorted(part[len(_EXTENDED_XMP) + 36 :] for part in segments if part.startswith(_EXTENDED_XMP))
    icc, exif, xmp, comment = (_as_bytes(info.get(name)) for name in ("icc_profile", "exif", "xmp", "comment"))
    earlier = [part[len(_XMP) :] for part in segments if part.startswith(_XMP)][:-1]  # Pillow keeps the last
    appended = _appended(image)
    return Header(
        image.size,
        icc=icc,
        exif=Exif.from_block(exif),
        xmp=(xmp, *earlier, b"".join(piece[4:] for piece in pieces)),
        iptc=info.get("photoshop", {}).get(iptc.RESOURCE, b""),
        comment=comment,
        ppi=round(float(info["dpi"][0]), 1) if "dpi" in info else None,
        has_gain_map="mp" in info and _has_gain_map(getattr(image, "fp", None), appended, segments),
        appended=appended,
    )


def _as_bytes(value: object) -> bytes:
    return value.encode() if isinstance(value, str) else value if isinstance(value, bytes) else b""


def _appended(image: Image) -> tuple[tuple[int, int], ...]:
    """The start and length of the further pictures that the file's MPF index lists."""
    if isinstance(image, JpegImageFile) and "mp" in image.info:
        with suppress(SyntaxError, TypeError, IndexError, KeyError):
            entries = (image._getmp() or {})[0xB002][1:8]
            return tuple((image.info["mpoffset"] + entry["DataOffset"], entry["Size"]) for entry in entries)
    return ()


def _has_gain_map(file: IO[bytes] | None, appended: tuple[tuple[int, int], ...], segments: list[bytes]) -> bool:
    """Apple marks a gain map only in the header of the gain map itself, so those are searched as well."""
    starts = []
    for start, _ in appended:
        if file:
            file.seek(start)
            starts.append(file.read(4096))
    return any(mark in part for part in segments + starts for mark in _GAIN_MAP_MARKS)


def scale_for(factor: int, size: Size) -> int:
    """The divisor of the smallest of 1, 1/2, 1/4 and 1/8 that `factor` allows."""
    return next(scale for scale in (8, 4, 2, 1) if scale <= min(factor, *size))


def decode_reduced(image: JpegFile, factor: int, mode: str | None = None) -> int:
    """Decode at the scale for `factor`, and return its divisor."""
    scale = scale_for(factor, image.size)
    image.draft(mode, (image.width // scale, image.height // scale))
    image.decodermaxblock = 1 << 20  # fewer returns to Python, each of which waits for other threads
    image.load()
    return scale


def decode_at_least(image: JpegFile, least: Size) -> None:
    decode_reduced(image, max(1, min(image.width // least[0], image.height // least[1])))


def load(path: Path, header: Header, factor: int = 1) -> "pyvips.Image":
    # As forgiving as Pillow, so that a photo which opens can also be exported.
    return stream("jpegload_source", path, fail_on="truncated", shrink=factor)


def lacks_pixels(path: Path, decoded: "pyvips.Image") -> bool:
    """Whether the end marker came early. Decoders fill the rest with middle grey, which a photo may also end in."""
    import pyvips

    if set(decoded(decoded.width - 1, decoded.height - 1)) - {127, 128}:
        return False
    try:
        stream("jpegload_source", path, fail_on="warning").avg()
    except pyvips.Error:
        return True
    return False


def encode(raster: "Raster", header: Header, quality: int) -> bytes:
    resources = b"Photoshop 3.0\0" + iptc.as_resource(header.iptc) if header.iptc else b""
    output = BytesIO()
    raster.to_encode().save(
        output,
        "JPEG",
        quality=quality,
        subsampling="4:4:4",
        icc_profile=header.icc,
        exif=b"Exif\0\0" + header.exif.to_bytes(),
        xmp=b"".join(header.xmp),
        comment=header.comment,
        dpi=(header.ppi or 0,) * 2,
        extra=resources and struct.pack(">HH", 0xFFED, len(resources) + 2) + resources,
    )
    return output.getvalue()
