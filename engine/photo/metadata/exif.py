"""EXIF, read and written with Pillow's TIFF directories.

Pillow's own `Exif` class is not used: in writing it guesses each tag's type, and turns © into "?".
"""

import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
from PIL import TiffTags
from PIL.ExifTags import IFD, Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from engine.photo.orientation import Orientation

INTEROP_INDEX = 1
_OLYMPUS = {b"IIRO": b"*\0", b"IIRS": b"*\0", b"MMOR": b"\0*"}  # TIFF under another signature
_MALFORMED = (SyntaxError, ValueError, TypeError, IndexError, OverflowError, OSError, struct.error)


class Tag(NamedTuple):
    type: int  # one of TiffTags
    value: Any  # text is kept as the bytes that it came in


Directory = Mapping[int, Tag]


@dataclass(frozen=True)
class Exif:
    """The directories that describe the photo. The thumbnail's is never read."""

    main: Directory = field(default_factory=dict)
    capture: Directory = field(default_factory=dict)
    gps: Directory = field(default_factory=dict)
    interop: Directory = field(default_factory=dict)
    byte_order: bytes = b"II"
    source: bytes = field(default=b"", repr=False)  # the block that was read, which a maker note may point into

    @classmethod
    def from_block(cls, block: bytes) -> Self:
        block = block.removeprefix(b"Exif\0\0").removeprefix(b"Exif\0\0")
        return replace(cls.from_file(BytesIO(block)), source=block)

    @classmethod
    def from_file(cls, file: BinaryIO) -> Self:
        """Whatever can be read of the TIFF structure that the file starts with."""
        head = _head(file)
        try:
            first = Tag(TiffTags.LONG, _directory(head, None).next)
        except _MALFORMED:
            return cls()
        main = read_directory(file, head, first, None)
        capture = read_directory(file, head, main.pop(IFD.Exif, None), IFD.Exif)
        gps = read_directory(file, head, main.pop(IFD.GPSInfo, None), IFD.GPSInfo)
        interop = read_directory(file, head, capture.pop(IFD.Interop, None), IFD.Interop)
        return cls(main, capture, gps, interop, head[:2])

    def value(self, number: int) -> Any:
        """The first value of a tag in the main or the capture directory, or None."""
        tag = self.main.get(number) or self.capture.get(number)
        return tag and (tag.value[0] if isinstance(tag.value, tuple) else tag.value)

    def block(self, number: int) -> bytes:
        """The bytes of a tag that holds a whole profile or packet."""
        value = self.value(number)
        return value if isinstance(value, bytes) else b""

    def text(self, number: int) -> str:
        return self.block(number).partition(b"\0")[0].decode(errors="replace").strip()

    @property
    def orientation(self) -> Orientation:
        return Orientation.from_exif(self.value(Base.Orientation))

    def with_orientation(self, value: object) -> Self:
        return replace(self, main={**self.main, Base.Orientation: Tag(TiffTags.SHORT, value)})

    @property
    def says_adobe_rgb(self) -> bool:
        index = self.interop.get(INTEROP_INDEX)
        return index is not None and index.value == b"R03" and self.value(Base.ColorSpace) != 1

    @property
    def ppi(self) -> float | None:
        per_inch = {None: 1.0, 2: 1.0, 3: 2.54}.get(self.value(Base.ResolutionUnit))
        with suppress(*_MALFORMED, ZeroDivisionError):
            return float(self.value(Base.XResolution)) * per_inch if per_inch else None
        return None

    @property
    def pixels_end(self) -> int:
        """The offset at which the last strip or tile of a TIFF directory ends."""
        pairs = (Base.StripOffsets, Base.StripByteCounts), (Base.TileOffsets, Base.TileByteCounts)
        found = [(self.main[a].value, self.main[b].value) for a, b in pairs if a in self.main and b in self.main]
        return max((int(np.max(np.add(*pair))) for pair in found), default=0)

    def to_bytes(self) -> bytes:
        """A TIFF structure, with the main directory last."""
        order = "<" if self.byte_order == b"II" else ">"
        body = bytearray(8)

        def append(tags: Directory, group: int | None) -> int:
            offset = len(body)
            body.extend(_write(tags, self.byte_order, group, offset))
            return offset

        def pointer(tags: Directory, group: int) -> Directory:
            return {group: Tag(TiffTags.LONG, append(tags, group))} if tags else {}

        capture = {**self.capture, **pointer(self.interop, IFD.Interop)}
        main = {**self.main, **pointer(capture, IFD.Exif), **pointer(self.gps, IFD.GPSInfo)}
        struct.pack_into(f"{order}2sHI", body, 0, self.byte_order, 42, append(main, None))
        return bytes(body)


def sub_directories(file: BinaryIO, exif: Exif) -> list[Directory]:
    """The further pictures that the main directory points to."""
    offsets = exif.main[Base.SubIFDs].value if Base.SubIFDs in exif.main else ()
    offsets = offsets if isinstance(offsets, tuple) else (offsets,)
    return [read_directory(file, _head(file), Tag(TiffTags.LONG, offset), None) for offset in offsets]


def main_directory_is_whole(file: BinaryIO) -> bool:
    """Pillow stops at the first value that the file lacks, before it has reached the link to the next directory."""
    directory = _directory(_head(file), None)
    start = file.seek(directory.next)
    directory.load(file)
    return directory.next != start


def _head(file: BinaryIO) -> bytes:
    file.seek(0)
    head = file.read(16)
    head = head[:2] + _OLYMPUS.get(head[:4], head[2:4]) + head[4:]
    return head if b"+" in head[2:4] else head[:8]  # BigTIFF's is longer


def _directory(head: bytes, group: int | None) -> ImageFileDirectory_v2:
    # Pillow knows BigTIFF only by its little-endian signature, but takes the byte order separately.
    return ImageFileDirectory_v2(head.replace(b"MM\0+", b"II+\0"), prefix=head[:2], group=group)


def read_directory(file: BinaryIO, head: bytes, pointer: Tag | None, group: int | None) -> dict[int, Tag]:
    if pointer is None:
        return {}
    directory = _directory(head, group)
    with suppress(*_MALFORMED):
        file.seek(pointer.value)
        directory.load(file)
    tags = {}
    for number in directory:
        if number == Base.IPTCNAA:  # bytes, though Photoshop declares them as 32-bit numbers
            directory.tagtype[number] = TiffTags.UNDEFINED
        with suppress(*_MALFORMED):
            value = directory[number]
            value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
            tags[number] = Tag(directory.tagtype[number], value.encode("latin-1") if isinstance(value, str) else value)
    return tags


def _write(tags: Directory, byte_order: bytes, group: int | None, offset: int) -> bytes:
    directory = ImageFileDirectory_v2(prefix=byte_order, group=group)
    for number, tag in tags.items():
        directory.tagtype[number] = tag.type
        directory[number] = tag.value
    return directory.tobytes(offset)
