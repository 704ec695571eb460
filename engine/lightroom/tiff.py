"""Puts new XMP in a TIFF, BigTIFF or DNG. Nothing in the file moves, so every offset in it stays right."""

import struct

from PIL.ExifTags import Base
from PIL.TiffTags import BYTE, SHORT

from engine.photo.failures import Refusal
from engine.photo.metadata import xmp
from engine.photo.metadata.xmp import Element
from engine.photo.orientation import Orientation


def with_xmp(content: bytes, rdf: Element, orientation: Orientation | None = None) -> bytes:
    """The file with the packet and a new main directory at its end, and its old packet blanked."""
    order = "<" if content.startswith(b"II") else ">"
    is_big = b"+" in content[2:4]
    pointer, count = (struct.Struct(order + code) for code in ("QQ" if is_big else "IH"))
    entry = struct.Struct(order + ("HHQQ" if is_big else "HHII"))  # tag, type, length, and value or offset

    (start,) = pointer.unpack_from(content, pointer.size)
    end = start + count.size + count.unpack_from(content, start)[0] * entry.size
    entries = {fields[0]: fields for fields in entry.iter_unpack(content[start + count.size : end])}
    next_directory = pointer.pack(*pointer.unpack_from(content, end))

    # Programs that scan a file for packets would find the old one first.
    _, _, length, offset = entries.get(Base.XMLPacket, (0, 0, 0, 0))
    old = slice(offset, offset + length) if b"rdf" in content[offset : offset + length] else slice(len(content), None)

    packet = xmp.serialise(rdf)
    packet_start = len(content) + len(content) % 2  # offsets are even
    directory_start = packet_start + len(packet) + len(packet) % 2
    if not is_big and directory_start + (len(entries) + 3) * entry.size >= 2**32:
        raise Refusal("with the crop, this TIFF would be over the format's limit of 4 GB")
    entries[Base.XMLPacket] = Base.XMLPacket, BYTE, len(packet), packet_start
    if orientation and (orientation != Orientation() or Base.Orientation in entries):
        (value,) = pointer.unpack(struct.pack(order + "H", orientation.exif).ljust(pointer.size, b"\0"))
        entries[Base.Orientation] = Base.Orientation, SHORT, 1, value

    view = memoryview(content)
    return b"".join(
        (
            view[: pointer.size],
            pointer.pack(directory_start),
            view[2 * pointer.size : old.start],
            bytes(len(view[old])),
            view[old.start + len(view[old]) :],
            bytes(len(content) % 2),
            packet,
            bytes(len(packet) % 2),
            count.pack(len(entries)),
            *(entry.pack(*entries[tag]) for tag in sorted(entries)),
            next_directory,
        )
    )
