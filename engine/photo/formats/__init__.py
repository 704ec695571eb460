"""The file formats: what each can hold, and how it is told from the others."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from PIL import Image
from PIL.ExifTags import Base

from engine.geometry import Size
from engine.photo.failures import Refusal, Unsupported
from engine.photo.formats import heif, jpeg, jxl, mpf, png, raw, tiff, webp
from engine.photo.formats.raw_containers import is_raw_tiff
from engine.photo.header import Header
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster


@dataclass(frozen=True)
class Readable:
    name: str
    signature: bytes  # a pattern for the first bytes of a file
    read_header: Callable[[BinaryIO], Header]
    load: Callable[[Path, Header], "pyvips.Image"]
    # An embedded RGB picture of the same frame, as stored, of at least this size, if there is one.
    preview: Callable[[Path, Header, Size], Image.Image | None] | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Format(Readable):
    """One that can also be written."""

    encode: Callable[["Raster", Header, int], bytes]  # the int is the quality
    modes: tuple[str, ...] = ("RGB", "L", "CMYK")
    holds_alpha: bool = True
    holds_16_bits: bool = True
    holds_iptc: bool = True
    longest_edge: int = 10_000_000
    longest_block: int = 2**31  # of EXIF, XMP or IPTC, in bytes


JPEG = Format(
    "JPEG", rb"\xff\xd8\xff", jpeg.read_header, jpeg.load, jpeg.encode, preview=mpf.preview,
    holds_alpha=False, holds_16_bits=False, longest_edge=65500, longest_block=65500,
)  # fmt: skip
PNG = Format(
    "PNG", rb"\x89PNG\r\n\x1a\n", png.read_header, png.load, png.encode,
    modes=("RGB", "L"), holds_iptc=False,
)  # fmt: skip
TIFF = Format("TIFF", rb"II[*+]\0|MM\0[*+]", tiff.read_header, tiff.load, tiff.encode)
WEBP = Format(
    "WebP", rb"RIFF....WEBP", webp.read_header, webp.load, webp.encode,
    modes=("RGB",), holds_16_bits=False, holds_iptc=False, longest_edge=16383,
)  # fmt: skip

BY_SUFFIX = {".jpg": JPEG, ".jpeg": JPEG, ".png": PNG, ".tif": TIFF, ".tiff": TIFF, ".webp": WEBP}
"""The formats that a copy can be written in."""

RAW = Readable(
    "RAW", rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILM|FOVb|\0MRM|II....HEAPCCDR|....ftypcrx ",
    raw.read_header, raw.load, preview=raw.preview,
)  # fmt: skip
DNG = replace(RAW, name="DNG")
AVIF = Readable("AVIF", rb"....ftyp(.{4})*?avi[fs]", heif.read_header, heif.load_avif)
HEIC = Readable(
    "HEIC", rb"....ftyp(hei[cxms]|hev[cx]|mif1|msf1)", heif.read_header, heif.load_heic, preview=heif.preview
)
JPEG_XL = Readable("JPEG XL", rb"\xff\x0a|\0\0\0\x0cJXL ", jxl.read_header, jxl.load)

_UNSUPPORTED = {"GIF": rb"GIF8[79]a", "BMP": rb"BM....\0\0\0\0", "Photoshop": rb"8BPS"}
RAW_SUFFIXES = frozenset({
    ".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff", ".iiq", ".kdc", ".mef", ".mos",
    ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl", ".sr2", ".srf", ".srw", ".x3f",
})  # fmt: skip


def identify(file: BinaryIO, suffix: str) -> Readable:
    """The format by the file's content, whatever its name says."""
    start = file.read(32)
    for format in (JPEG, PNG, RAW, TIFF, WEBP, AVIF, HEIC, JPEG_XL):
        if re.match(format.signature, start, re.DOTALL):
            found = _kind_of_tiff(Exif.from_file(file), suffix) if format is TIFF else format
            file.seek(0)
            return found
    for name, signature in _UNSUPPORTED.items():
        if re.match(signature, start, re.DOTALL):
            raise Unsupported(name)
    raise Refusal("this is not a picture: its content is not JPEG, PNG, TIFF, WebP, HEIC, AVIF, JPEG XL or camera RAW")


def _kind_of_tiff(exif: Exif, suffix: str) -> Readable:
    """Most RAW files are TIFF inside, and not all of them admit that their first picture is only a preview."""
    if Base.DNGVersion in exif.main:
        return DNG
    return RAW if suffix.lower() in RAW_SUFFIXES or is_raw_tiff(exif) else TIFF
