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
from typing import BinaryIO, NamedTuple, Self

import numpy as np

from engine.geometry import Size
from engine.photo.formats.jpeg import JpegFile, decode_reduced

SETTLING = 32  # blocks that are dropped while the decoder falls into step
_FRAME, _HUFFMAN, _STEPS, _RESTARTS, _SCAN = 0xC0, 0xC4, 0xDB, 0xDD, 0xDA
_WEAKENING = 3
_END = b"\xff\xd9"


class Strip(NamedTuple):
    levels: np.ndarray  # (3, n): each block's mean Y, Cb and Cr
    is_clipped: np.ndarray  # (3, n)


@dataclass(frozen=True)
class Scan:
    """The coded pixels of a baseline colour JPEG. A block is a unit of coding: 8 or 16 pixels a side."""

    block: Size
    grid: Size  # in blocks
    start: int
    head: bytes  # the file's tables, for a picture that is one strip
    gains: tuple[float, ...]  # by which those tables weaken Y, Cb and Cr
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
        shape = struct.pack(">HH", block[1], (grid[0] + SETTLING) * block[0])
        parts = [frame[:5] + shape + frame[9:], *(part for kind, part in segments if kind not in (_FRAME, _STEPS))]
        # Only each block's mean is wanted, and weakened, so that an unknown level seldom takes it out of range.
        steps = {part[at]: part[at + 1] for kind, part in segments if kind == _STEPS for at in range(4, len(part), 65)}
        weak = {table: max(1, step // _WEAKENING) for table, step in steps.items()}
        tables = (struct.pack(">BBHBB63x", 0xFF, _STEPS, 67, table, step) for table, step in weak.items())
        gains = tuple(steps[table] / weak[table] for table in frame[12::3])
        head = b"".join([b"\xff\xd8", *tables, *parts])
        return cls(block, grid, file.tell(), head, gains, any(found.get(_RESTARTS, b"")[4:]))

    def strip(self, data: bytes, is_first: bool) -> Strip | None:
        """As many blocks as a row has, from near the start of this part of the data; None at the picture's end.

        From the first part, it starts at block `SETTLING` and has its true levels.
        """
        # A decoder expects restart marker 0 first, so it is started after number 7.
        found = re.search(b"" if is_first else b"\xff\xd7" if self.has_restarts else b"[^\xff]", data)
        if not found or _END in data[: found.end() + len(data) // 8]:
            return None
        image = JpegFile(BytesIO(self.head + data[found.end() :] + _END))
        decode_reduced(image, 8, "YCbCr")
        means = np.asarray(image.reduce((self.block[0] // 8, self.block[1] // 8)))[0, SETTLING:].T
        levels = (np.ascontiguousarray(means, np.float32) - 128) * np.array(self.gains, np.float32)[:, None] + 128
        return Strip(levels, (means % 255 == 0) & (not is_first))


def _segments(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Those that a decoder needs, whole. Leaves the file at the start of the data."""
    file.seek(2)
    kind = None
    while kind != _SCAN:
        head = file.read(4)
        _, kind, length = struct.unpack(">BBH", head)
        body = file.read(max(length - 2, 0))
        if kind in (_FRAME, _HUFFMAN, _STEPS, _RESTARTS, _SCAN):
            yield kind, head + body
