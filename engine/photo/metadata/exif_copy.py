"""The EXIF of a cropped copy."""

import math
from collections.abc import Callable
from functools import partial

from PIL.ExifTags import Base
from PIL.TiffTags import LONG, RATIONAL, SHORT, UNDEFINED

from engine.photo.framing import Framing
from engine.photo.metadata.exif import Directory, Exif, Tag
from engine.photo.metadata.maker_notes import standard_tags

# The main directory also holds the layout of a TIFF, its layers and its previews, so only these are kept.
_DESCRIPTIVE = {
    Base.DocumentName, Base.ImageDescription, Base.Make, Base.Model, Base.Software, Base.DateTime,
    Base.Artist, Base.HostComputer, Base.Copyright, Base.Rating, Base.RatingPercent,
    Base.DateTimeOriginal, Base.XPTitle, Base.XPComment, Base.XPAuthor, Base.XPKeywords, Base.XPSubject,
}  # fmt: skip
_STANDARD_CAPTURE = range(Base.ExposureTime, Base.Gamma + 1)
_SUBJECT = (0x9214, 0xA214)  # SubjectArea and SubjectLocation
# A maker note hides previews and serial numbers, behind offsets that break when it is moved.
_STALE = {Base.MakerNote, *_SUBJECT, Base.CompressedBitsPerPixel}
_IDENTIFYING = {Base.BodySerialNumber, Base.LensSerialNumber, Base.ImageUniqueID, Base.CameraOwnerName}
_REQUIRED: Directory = {
    Base.ExifVersion: Tag(UNDEFINED, b"0232"),
    Base.FlashPixVersion: Tag(UNDEFINED, b"0100"),
    Base.ComponentsConfiguration: Tag(UNDEFINED, b"\1\2\3\0"),
}
_SRGB, _UNCALIBRATED = 1, 0xFFFF


def exif_for_copy(exif: Exif, framing: Framing, ppi: float, is_srgb: bool, web: bool) -> Exif:
    dropped = _STALE | _IDENTIFYING if web else _STALE
    main = {number: tag for number, tag in exif.main.items() if number in _DESCRIPTIVE}
    main[Base.Orientation] = main[Base.YCbCrPositioning] = Tag(SHORT, 1)
    main[Base.XResolution] = main[Base.YResolution] = Tag(RATIONAL, ppi)
    main[Base.ResolutionUnit] = Tag(SHORT, 2)
    capture: Directory = {
        **_REQUIRED,
        **standard_tags(exif),
        **{n: tag for n, tag in exif.capture.items() if n in _STANDARD_CAPTURE and n not in dropped},
        **_subject(exif, framing),
        Base.ExifImageWidth: Tag(LONG, framing.size[0]),
        Base.ExifImageHeight: Tag(LONG, framing.size[1]),
        Base.ColorSpace: Tag(SHORT, _SRGB if is_srgb else _UNCALIBRATED),
    }
    interop = {n: tag for n, tag in exif.interop.items() if n <= 2 and not (is_srgb and exif.says_adobe_rgb)}
    copy = Exif(main, capture, {} if web else exif.gps, interop, exif.byte_order)
    return _filtered(copy, partial(_fits, math.inf))


def shortened(exif: Exif, limit: int) -> Exif:
    """Without its longest tags, if it would otherwise take more than `limit` bytes."""
    longest = limit
    while len(exif.to_bytes()) > limit:
        exif = _filtered(exif, partial(_fits, longest))
        longest //= 2
    return exif


def _filtered(exif: Exif, keep: Callable[[int, Tag], bool]) -> Exif:
    main, capture, gps, interop = (
        {number: tag for number, tag in tags.items() if keep(number, tag)}
        for tags in (exif.main, exif.capture, exif.gps, exif.interop)
    )
    return Exif(main, capture, gps, interop, exif.byte_order)


def _fits(limit: float, number: int, tag: Tag) -> bool:
    """Whether the tag can be written, in this many bytes. A malformed one must not cost all the others."""
    try:
        return len(Exif({number: tag}).to_bytes()) <= limit
    except Exception:  # Pillow raises whatever its packing happens to
        return False


def _subject(exif: Exif, framing: Framing) -> Directory:
    """Where the camera focused: a point, a circle or a rectangle about a centre, in stored pixels."""
    frame = exif.value(Base.ExifImageWidth), exif.value(Base.ExifImageHeight)
    width, height = frame if all(isinstance(side, int) and side > 0 for side in frame) else framing.stored_size
    tags = {}
    for number in _SUBJECT:
        tag = exif.capture.get(number)
        if not (tag and tag.type in (SHORT, LONG) and isinstance(tag.value, tuple) and len(tag.value) <= 4):
            continue
        x, y, *extent = tag.value
        dx, dy = (extent[0] / 2, extent[-1] / 2) if extent else (0, 0)
        if box := framing.remap(((x - dx) / width, (y - dy) / height, (x + dx) / width, (y + dy) / height)):
            left, top, right, bottom = (edge * side for edge, side in zip(box, framing.size * 2, strict=True))
            values = (left + right) / 2, (top + bottom) / 2, right - left, bottom - top
            tags[number] = Tag(SHORT, tuple(round(value) for value in values[: len(tag.value)]))
    return tags
