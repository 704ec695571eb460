"""Samples a JPEG from top to bottom for a small part of the cost of decoding it.

A JPEG's data must be read from the start to know which block is which. But a Huffman decoder that is started
anywhere falls into step within a few blocks. It then gives a true run of blocks,
short of knowing their place and their overall level.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import BinaryIO, Self

import numpy as np

from engine.geometry import Size
from engine.photo.formats.jpeg import JpegFile, decode_reduced

SETTLING = 24  # blocks that are dropped while the decoder falls into step
_FRAME, _HUFFMAN, _QUANTISATION, _RESTARTS, _SCAN = 0xC0, 0xC4, 0xDB, 0xDD, 0xDA
_END = b"\xff\xd9"


@dataclass(frozen=True)
class Scan:
    """The coded pixels of a baseline colour JPEG. A block is a unit of coding: 8 or 16 pixels a side."""

    block: Size
    grid: Size  # in blocks
    start: int
    head: bytes  # the file's tables, for a picture that is one strip
    has_restarts: bool

    @classmethod
    def of(cls, file: BinaryIO) -> Self | None:
        """None for any other kind of JPEG: cameras write no other."""
        segments = list(_segments(file))
        found = dict(segments)
        frame = found.get(_FRAME, b"")
        if len(frame) != 19 or found[_SCAN][4] != 3:
            return None
        height, width, sampling = struct.unpack_from(">HHxxB", frame, 5)
        block = 8 * (sampling >> 4), 8 * (sampling & 15)
        grid = -(-width // block[0]), -(-height // block[1])
        shape = struct.pack(">HH", block[1], min(65500, (grid[0] + SETTLING) * block[0]))
        head = b"".join(part[:5] + shape + part[9:] if kind == _FRAME else part for kind, part in segments)
        return cls(block, grid, file.tell(), b"\xff\xd8" + head, any(found.get(_RESTARTS, b"")[4:]))

    def strips(self, file: BinaryIO, end: int, count: int) -> Iterator[np.ndarray]:
        """(n, 3) mean Y, Cb and Cr of about a row of blocks each, from evenly spaced parts of the data.

        The first starts at block `SETTLING` and has its true levels.
        """
        row = (end - self.start) // self.grid[1]
        for offset in np.linspace(self.start, end, count, endpoint=False, dtype=int):
            file.seek(offset)
            data = file.read(16 * row)
            if offset > self.start:
                # A decoder expects restart marker 0 first, so it is started after number 7.
                found = re.search(b"\xff\xd7" if self.has_restarts else b"[^\xff]", data)
                if not found or _END in data[: found.end() + 2 * row]:
                    continue
                data = data[found.end() :]
            image = JpegFile(BytesIO(self.head + data[: 8 * row] + _END))
            decode_reduced(image, 8, "YCbCr")
            yield np.asarray(image.reduce((self.block[0] // 8, self.block[1] // 8)))[0, SETTLING:]


def _segments(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Those that a decoder needs, whole. Leaves the file at the start of the data."""
    file.seek(2)
    kind = None
    while kind != _SCAN:
        head = file.read(4)
        _, kind, length = struct.unpack(">BBH", head)
        body = file.read(max(length - 2, 0))
        if kind in (_FRAME, _HUFFMAN, _QUANTISATION, _RESTARTS, _SCAN):
            yield kind, head + body
