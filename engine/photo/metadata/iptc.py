"""IPTC-IIM, the older home of captions, keywords and credits: a run of numbered data sets."""

import struct
from collections.abc import Iterator

RESOURCE = 0x0404  # its number among Photoshop's image resources

_MARK = 0x1C
_PREVIEW = {(2, 200), (2, 201), (2, 202), (2, 125)}
_LOCATION = {(2, 26), (2, 27), (2, 90), (2, 92), (2, 95), (2, 100), (2, 101)}
_DUBLIN_CORE = {
    (2, 5): "title",
    (2, 25): "subject",
    (2, 80): "creator",
    (2, 116): "rights",
    (2, 120): "description",
}


def iptc_for_copy(block: bytes, web: bool) -> bytes:
    dropped = _PREVIEW | _LOCATION if web else _PREVIEW
    return b"".join(whole for key, whole, _ in _data_sets(block) if key[0] <= 2 and key not in dropped)


def dublin_core(block: bytes) -> dict[str, list[str]]:
    """The title, caption, keywords, creator and copyright, under their names in XMP."""
    fields: dict[str, list[str]] = {}
    for key, _, value in _data_sets(block):
        if key in _DUBLIN_CORE:
            fields.setdefault(_DUBLIN_CORE[key], []).append(decode_text(value))
    return fields


def decode_text(text: bytes) -> str:
    """Old fields seldom declare their encoding. What is valid as UTF-8 nearly always is UTF-8."""
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("cp1252", errors="replace")


def as_resource(block: bytes) -> bytes:
    """Wrapped as a Photoshop image resource, which is how JPEG and PNG hold it."""
    return struct.pack(">4sH2xI", b"8BIM", RESOURCE, len(block)) + block + bytes(len(block) % 2)


def from_resources(data: bytes) -> bytes:
    """The block within Photoshop's image resources; data that is a bare block is returned as it is."""
    _, found, rest = data.partition(as_resource(b"")[:8])
    return rest[4 : 4 + int.from_bytes(rest[:4])] if found else data


def _data_sets(block: bytes) -> Iterator[tuple[tuple[int, int], bytes, bytes]]:
    """The record and number, the whole data set, and its value."""
    start = 0
    while start + 5 <= len(block) and block[start] == _MARK:
        record, number, length = struct.unpack_from(">xBBH", block, start)
        value = start + 5
        if length & 0x8000:  # the length of the length
            value += length & 0x7FFF
            length = int.from_bytes(block[start + 5 : value])
        if value + length > len(block):
            return
        yield (record, number), block[start : value + length], block[value : value + length]
        start = value + length
