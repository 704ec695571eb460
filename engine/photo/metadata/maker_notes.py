"""The lens and the ISO speed, which older cameras record only in a maker note."""

import re
from collections.abc import Iterator
from io import BytesIO

from PIL.ExifTags import Base
from PIL.TiffTags import ASCII, LONG, RATIONAL, SHORT

from engine.photo.failures import quietly
from engine.photo.metadata.exif import Directory, Exif, Tag, read_directory

_CANON_LENS, _PANASONIC_LENS, _NIKON_ISO, _NIKON_LENS = 0x95, 0x51, 0x02, 0x84
_OLYMPUS_EQUIPMENT, _OLYMPUS_LENS = 0x2010, 0x0203
_OLYMPUS_SIGNATURES = (b"OLYMPUS\0", b"OM SYSTEM\0\0\0")
_LENS_NAME = re.compile(rb"[ -~]*\d[ -~]*")


def standard_tags(exif: Exif) -> Directory:
    """What the maker note knows, as the tags of the capture directory that say the same."""
    with quietly():
        return {number: tag for number, tag in _candidates(exif) if tag}


def _candidates(exif: Exif) -> Iterator[tuple[int, Tag | None]]:
    note = exif.block(Base.MakerNote)
    if note.startswith(b"Nikon\0\2"):  # a whole TIFF structure of its own
        tags = Exif.from_block(note[10:]).main
        match tags.get(_NIKON_LENS):
            case Tag(type=kind, value=(shortest, _, _, _)) as lens if kind == RATIONAL and shortest > 0:
                yield Base.LensSpecification, lens
        match tags.get(_NIKON_ISO):
            case Tag(type=kind, value=(_, int(speed))) if kind == SHORT and speed:
                yield Base.ISOSpeedRatings, Tag(SHORT, speed)
    elif signature := next(filter(note.startswith, _OLYMPUS_SIGNATURES), None):  # offsets count from the note
        order = note[len(signature) :][:2]
        equipment = _directory(note, order, len(signature) + 4).get(_OLYMPUS_EQUIPMENT)
        if equipment and isinstance(equipment.value, int):
            yield Base.LensModel, _name(_directory(note, order, equipment.value).get(_OLYMPUS_LENS))
    elif note and (start := exif.source.find(note)) > 0:  # offsets count from the start of the EXIF
        if note.startswith(b"Panasonic\0"):
            yield Base.LensModel, _name(_directory(exif.source, exif.byte_order, start + 12).get(_PANASONIC_LENS))
        elif exif.block(Base.Make).startswith(b"Canon"):
            yield Base.LensModel, _name(_directory(exif.source, exif.byte_order, start).get(_CANON_LENS))


def _directory(data: bytes, byte_order: bytes, offset: int) -> Directory:
    head = b"MM\0*" if byte_order == b"MM" else b"II*\0"
    return read_directory(BytesIO(data), head + bytes(4), Tag(LONG, offset), Base.MakerNote)


def _name(tag: Tag | None) -> Tag | None:
    """Only plain text: an editor that moved the note has left its offsets pointing anywhere."""
    text = tag.value.split(b"\0")[0].strip() if tag and tag.type == ASCII else b""
    return Tag(ASCII, text) if _LENS_NAME.fullmatch(text) else None
