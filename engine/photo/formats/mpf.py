"""The large preview that a camera appends to a JPEG, used only if strips of the photo itself are found in it."""

import struct
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from engine.geometry import Size
from engine.photo.failures import Refusal, quietly
from engine.photo.formats import jpeg
from engine.photo.formats.jpeg_strips import SETTLING, Scan
from engine.photo.header import Header
from engine.photo.previews import fits, is_edited

_STRIPS = 16
_RUN = 4  # blocks that are averaged, since a preview's pixels do not line up with them
_SLACK = 6  # levels by which a preview may differ from its photo where both are smooth
_FLAWS = 0.02  # the share of a strip that may differ by more
_TEXTURE = 8  # the spread of levels from which a strip's place is certain


def preview(path: Path, header: Header, least: Size) -> Image.Image | None:
    if not header.appended or is_edited(header):
        return None
    with path.open("rb") as file:
        for start, length in sorted(header.appended, key=lambda place: place[1]):
            with suppress(SyntaxError, OSError, Refusal, struct.error):  # editors leave the index pointing anywhere
                file.seek(start)
                with quietly():
                    image = jpeg.JpegFile(BytesIO(file.read(length)))
                if image.mode == "RGB" and image.width <= header.size[0] / 2 and fits(image.size, header.size, least):
                    jpeg.decode_at_least(image, least)
                    if _agrees(file, min(header.appended)[0], header.size, image):
                        return image
    return None


def _agrees(file: BinaryIO, end: int, size: Size, preview: Image.Image) -> bool:
    """Whether the JPEG whose data ends at `end` shows what the preview shows."""
    if not (scan := Scan.of(file)):
        return False
    blocks = _blocks(preview, size, scan)
    search = _Search(blocks[..., 0])
    expected, columns = blocks.reshape(-1, 3), scan.grid[0]
    place = checked = 0
    for checked, strip in enumerate(scan.strips(file, end, _STRIPS), 1):
        found = SETTLING if checked == 1 else search.find(strip[:, 0], place // columns)
        places = found + np.arange(len(strip)) + np.array([[-columns], [0], [columns]])
        above, seen, below = expected.take(places, axis=0, mode="clip")
        if not _matches(strip, seen, np.abs(above - below), is_level_known=checked == 1):
            return False
        place = found if strip[:, 0].std() > _TEXTURE else place
    return checked > _STRIPS / 2


def _blocks(preview: Image.Image, size: Size, scan: Scan) -> np.ndarray:
    """(rows, columns, 3): the preview's mean Y, Cb and Cr over each block of the photo."""
    whole = np.floor_divide(size, scan.block)
    right, bottom = whole * scan.block / size * preview.size
    image = preview.resize(tuple(whole), Image.Resampling.HAMMING, (0, 0, right, bottom)).convert("YCbCr")
    columns, rows = scan.grid - whole
    return np.pad(np.asarray(image), ((0, rows), (0, columns), (0, 0)), "edge").astype(np.float32)


class _Search:
    """Finds a run of blocks, which goes on from the end of one row at the start of the next."""

    def __init__(self, levels: np.ndarray) -> None:
        self._columns = columns = levels.shape[1]
        pairs = np.hstack([levels, np.vstack([levels[1:], levels[-1:]])]) - 128
        self._length = 1 << (2 * columns - 1).bit_length()
        self._spectra = np.fft.rfft(pairs, self._length)
        sums, squares = (np.pad(np.cumsum(values, axis=1), ((0, 0), (1, 0))) for values in (pairs, pairs**2))
        sums, squares = (total[:, columns:-1] - total[:, :columns] for total in (sums, squares))
        self._spreads = squares - sums**2 / columns

    def find(self, strip: np.ndarray, first_row: int) -> int:
        """The block from which the run differs least, apart from its level."""
        spectrum = np.fft.rfft(strip.astype(np.float32) - np.float32(strip.mean()), self._length).conj()
        products = np.fft.irfft(self._spectra[first_row:] * spectrum)[:, : self._columns]
        return first_row * self._columns + int(np.argmin(self._spreads[first_row:] - 2 * products))


def _matches(strip: np.ndarray, seen: np.ndarray, steepness: np.ndarray, is_level_known: bool) -> bool:
    """All are (n, 3). `steepness` is the preview's change from the row above to the row below."""
    errors = strip - seen
    is_clipped = (strip == 0) | (strip == 255)
    if not is_level_known:
        errors -= np.median(errors, axis=0)
    errors[is_clipped] = 0
    errors, steepness = (a[: len(a) // _RUN * _RUN].reshape(-1, _RUN, 3).mean(axis=1) for a in (errors, steepness))
    return bool((np.abs(errors) > _SLACK + steepness / 4).any(axis=1).mean() <= _FLAWS)
