"""The nested boxes of the ISO base media format, of which HEIC, AVIF and CR3 files are made."""

import os
import struct
from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO

from engine.photo.failures import CUT_SHORT, Refusal

_ESSENTIAL = (b"mdat", b"meta", b"moov")


def boxes(content: BinaryIO | bytes, *kinds: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The kind and the body of each box of these kinds. The others are not read, but must be whole."""
    file = BytesIO(content) if isinstance(content, bytes) else content
    start, end = 0, file.seek(0, os.SEEK_END)
    while start + 8 <= end:
        file.seek(start)
        length, kind = struct.unpack(">I4s", file.read(8))
        length = int.from_bytes(file.read(8)) if length == 1 else length or end - start
        if start + length > end and kind in _ESSENTIAL:
            raise Refusal(CUT_SHORT)
        if not file.tell() <= start + length <= end:  # phones append data of their own
            return
        start += length
        if kind in kinds:
            yield kind, file.read(start - file.tell())


def box(content: BinaryIO | bytes, kind: bytes) -> bytes:
    """The body of the first box of this kind, or nothing."""
    return b"".join([body for _, body in boxes(content, kind)][:1])
