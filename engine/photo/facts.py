"""What can be learned about a photo file without decoding it."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from PIL.ExifTags import Base

from engine.geometry import Size
from engine.photo.header import Header
from engine.photo.metadata.exif import Exif
from engine.photo.orientation import Orientation
from engine.photo.sources import opened_file

_RATING = "{http://ns.adobe.com/xap/1.0/}Rating"
_DATES = ("{http://ns.adobe.com/exif/1.0/}DateTimeOriginal", "{http://ns.adobe.com/photoshop/1.0/}DateCreated")


@dataclass(frozen=True)
class Facts:
    size: Size  # upright
    stored_size: Size
    orientation: Orientation
    format: str  # "JPEG", "PNG", "TIFF", "WebP", "HEIC", "AVIF", "JPEG XL", "DNG" or "RAW", by content
    captured: datetime | None  # by the camera's clock, with no time zone
    camera: str  # make and model, or empty
    xmp: tuple[bytes, ...] = field(repr=False)  # the embedded packets
    rating: int | None  # stars, from the file itself; -1 is Lightroom's "rejected"


def read_facts(path: str | os.PathLike[str]) -> Facts:
    """Raises `PhotoError` if the file's header cannot be read."""
    with opened_file(path) as original:
        header = original.header
        return Facts(
            size=header.upright_size,
            stored_size=header.size,
            orientation=header.exif.orientation,
            format=original.format.name,
            captured=_captured(header),
            camera=_camera(header.exif),
            xmp=tuple(filter(None, header.xmp)),
            rating=_rating(header),
        )


def _captured(header: Header) -> datetime | None:
    for date, fraction in (
        (Base.DateTimeOriginal, Base.SubsecTimeOriginal),
        (Base.DateTimeDigitized, Base.SubsecTimeDigitized),
    ):
        with suppress(ValueError):  # a clock that was never set gives blanks or zeros
            time = datetime.fromisoformat(header.exif.text(date)[:19].replace(":", "-", 2))
            digits = header.exif.text(fraction)
            return time.replace(microsecond=int(digits.ljust(6, "0")[:6]) if digits.isdecimal() else 0)
    for name in _DATES:
        with suppress(ValueError):
            return datetime.fromisoformat(_from_xmp(header, name)).replace(tzinfo=None)
    return None


def _camera(exif: Exif) -> str:
    """Many models repeat the make: "NIKON CORPORATION" and "NIKON D500"."""
    make, model = exif.text(Base.Make), exif.text(Base.Model)
    return model if model.lower().startswith(make.lower().partition(" ")[0]) else f"{make} {model}".strip()


def _rating(header: Header) -> int | None:
    for value in _from_xmp(header, _RATING), header.exif.value(Base.Rating):
        with suppress(TypeError, ValueError, OverflowError):
            return min(max(round(float(value)), -1), 5)
    return None


def _from_xmp(header: Header, name: str) -> str:
    if not any(name.partition("}")[2].encode() in packet for packet in header.xmp):
        return ""
    from engine.photo.metadata import xmp  # lxml is slow to import

    return (xmp.get(xmp.parse(header.xmp), name) or "").strip()
