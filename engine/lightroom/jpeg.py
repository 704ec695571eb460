"""Puts new XMP in a JPEG, and keeps whatever follows its picture within reach: previews, gain map, video."""

import hashlib
import re
import struct
from copy import deepcopy
from io import BytesIO

from PIL.ExifTags import Base

from engine.photo.failures import quietly
from engine.photo.metadata import xmp
from engine.photo.metadata.exif import Exif
from engine.photo.metadata.xmp import NOTE, Element

_APP0, _APP1, _APP2, _APP15, _START_OF_SCAN = 0xE0, 0xE1, 0xE2, 0xEF, 0xDA
_EXIF, _MPF = b"Exif\0", b"MPF\0"
_MAIN, _EXTENSION = b"http://ns.adobe.com/xap/1.0/\0", b"http://ns.adobe.com/xmp/extension/\0"
_LONGEST_PACKET, _LONGEST_PIECE = 65500, 65400
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")  # those that have a length
_MP_ENTRIES = 0xB002
_HAS_EXTENSION = NOTE + "HasExtendedXMP"
_LISTED_TWICE = re.compile("sony|olympus|om digital|pentax|ricoh", re.IGNORECASE)  # in the maker note, and in MPF


def with_xmp(content: bytes, rdf: Element) -> bytes:
    """The file with other XMP segments, and its index of pictures adjusted to them."""
    old = _segments(content)
    rest = memoryview(content)[sum(map(len, old)) :]
    exif_at = _index(old, _APP1, _EXIF)
    if exif_at is not None and _maker_note_points_past_picture(old, old[exif_at], content):
        # Its offsets count from the EXIF segment and cannot be rewritten, so nothing after that may move.
        at, kept = exif_at, [_blank(part) if _is_xmp(part) else part for part in old[exif_at:]]
    else:
        leading = next(n for n, part in enumerate([*old[1:], b""], 1) if not _is(part, _APP0))
        at = leading if exif_at is None else exif_at + 1
        kept = [part for part in old[at:] if not _is_xmp(part)]
    new = [*(part for part in old[:at] if not _is_xmp(part)), *_xmp_segments(rdf), *kept]

    was_at, now_at = _index(old, _APP2, _MPF), _index(new, _APP2, _MPF)
    if was_at is not None and now_at is not None:
        growth, shift = (sum(map(len, new[n:])) - sum(map(len, old[o:])) for n, o in ((0, 0), (now_at, was_at)))
        new[now_at] = _adjusted_index(new[now_at], growth, shift)
    return b"".join([*new, rest])


def _segments(content: bytes) -> list[bytes]:
    """All that comes before the first scan: the start marker, the segments, and any stray bytes between them."""
    parts, position = [], 0
    while (marker := _MARKER.search(content, position)) is not None:
        if marker.start() > position:
            parts.append(content[position : marker.start()])
        if marker[0][1] == _START_OF_SCAN:
            break
        position = marker.end() + int.from_bytes(content[marker.end() : marker.end() + 2])
        parts.append(content[marker.start() : position])
    return parts


def _segment(marker: int, payload: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def _blank(segment: bytes) -> bytes:
    return _segment(_APP15, bytes(len(segment) - 4))


def _is(segment: bytes, marker: int, name: bytes = b"") -> bool:
    return segment.startswith(bytes((0xFF, marker))) and segment.startswith(name, 4)


def _is_xmp(segment: bytes) -> bool:
    return _is(segment, _APP1, _MAIN) or _is(segment, _APP1, _EXTENSION)


def _index(segments: list[bytes], marker: int, name: bytes) -> int | None:
    return next((index for index, segment in enumerate(segments) if _is(segment, marker, name)), None)


def _maker_note_points_past_picture(segments: list[bytes], exif_segment: bytes, content: bytes) -> bool:
    """Some cameras put a large preview after the picture, and its offset in the maker note."""
    if content.find(b"\xd8\xff", content.find(b"\xff\xd9", sum(map(len, segments)))) < 0:
        return False
    with quietly():
        exif = Exif.from_block(exif_segment[4:])
    has_index = _index(segments, _APP2, _MPF) is not None
    return Base.MakerNote in exif.capture and (not has_index or bool(_LISTED_TWICE.match(exif.text(Base.Make))))


def _adjusted_index(segment: bytes, growth: int, shift: int) -> bytes:
    """MPF gives each picture's length, and the distance from this segment to each but the first."""
    with quietly():
        index = Exif.from_file(BytesIO(segment[4 + len(_MPF) :]))
    entry = struct.Struct("<IIIHH" if index.byte_order == b"II" else ">IIIHH")
    entries = index.block(_MP_ENTRIES)
    if not entries or len(entries) % entry.size:
        return segment
    adjusted = b"".join(
        entry.pack(kind, length, offset + shift, *links)
        if offset
        else entry.pack(kind, length and length + growth, 0, *links)
        for kind, length, offset, *links in entry.iter_unpack(entries)
    )
    return segment.replace(entries, adjusted, 1)


def _xmp_segments(rdf: Element) -> list[bytes]:
    """One packet if it fits in a segment. Otherwise the longest properties go to an extension, in pieces."""
    main = deepcopy(rdf.getroottree()).getroot()[0]
    xmp.assign(main, {_HAS_EXTENSION: None})
    if len(packet := xmp.serialise(main)) <= _LONGEST_PACKET:
        return [_segment(_APP1, _MAIN + packet)]

    extension = deepcopy(main.getroottree()).getroot()[0]
    lengths = xmp.properties(main)
    longest_last = sorted(lengths, key=lengths.__getitem__)
    xmp.assign(main, {_HAS_EXTENSION: "0" * 32})
    while len(xmp.serialise(main)) > _LONGEST_PACKET:
        xmp.assign(main, {longest_last.pop(): None})
    xmp.discard(extension, set(longest_last).__contains__)
    overflow = xmp.serialise_document(extension)
    guid = hashlib.md5(overflow, usedforsecurity=False).hexdigest().upper()
    xmp.assign(main, {_HAS_EXTENSION: guid})
    head = _EXTENSION + guid.encode() + len(overflow).to_bytes(4)
    return [
        _segment(_APP1, _MAIN + xmp.serialise(main)),
        *(
            _segment(_APP1, head + start.to_bytes(4) + overflow[start : start + _LONGEST_PIECE])
            for start in range(0, len(overflow), _LONGEST_PIECE)
        ),
    ]
