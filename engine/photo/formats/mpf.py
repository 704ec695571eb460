"""The large preview that a camera appends to a JPEG, used only if strips of the photo itself are found in it."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from engine.geometry import Size
from engine.photo.failures import quietly
from engine.photo.formats import jpeg
from engine.photo.formats.jpeg_strips import SETTLING, Scan, Strip
from engine.photo.header import Header
from engine.photo.previews import fits, is_edited

_STRIPS, _TRIES = 12, 6
_COARSE, _CANDIDATES = 48, 12  # the lowest frequencies pick the rows that are worth a closer look
_ROWS = 16  # read for a strip: restart markers may let it start only at every eighth
_CLIPPED = 0.6  # the share of a strip that may be unknown
_WINDOW = (
    np.array([1, 2, 3, 4, 3, 2, 1]) / 16
)  # neighbours are averaged, since a preview's pixels do not line up with them
_SLACK = 6  # levels by which a preview may differ from its photo where both are smooth
_FLAWS = 0.03  # the share of a strip that may differ by more
_TEXTURE = 8  # the spread of levels from which a strip's place is certain


def preview(path: Path, header: Header, least: Size) -> Image.Image | None:
    if not header.appended or is_edited(header):
        return None
    with path.open("rb") as file:
        for start, length in sorted(header.appended, key=lambda place: place[1]):
            with suppress(Exception):  # editors leave the index pointing anywhere, and no preview may cost its photo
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
    expected = _Expected(_blocks(preview, size, scan))
    row = (end - scan.start) // scan.grid[1] + 1  # bytes, on average
    for offset in np.linspace(scan.start, end, _STRIPS, endpoint=False, dtype=int):
        file.seek(offset)
        data, is_first = file.read(_ROWS * row), offset == scan.start
        # Now and then a decoder is slow to fall into step. An edit shows again when it is started a little later.
        for delay in range(1 if is_first else _TRIES):
            strip = scan.strip(data[delay * row // 16 :], is_first)
            if expected.has(strip, is_first) if strip else offset + len(data) > end:
                break
        else:
            return False
    return True


def _blocks(preview: Image.Image, size: Size, scan: Scan) -> np.ndarray:
    """(3, rows, columns): the preview's mean Y, Cb and Cr over each block of the photo."""
    whole = np.floor_divide(size, scan.block)
    right, bottom = whole * scan.block / size * preview.size
    image = preview.resize(tuple(whole), Image.Resampling.HAMMING, (0, 0, right, bottom)).convert("YCbCr")
    columns, rows = scan.grid - whole
    return np.pad([np.asarray(band) for band in image.split()], ((0, 0), (0, rows), (0, columns)), "edge")


class _Expected:
    """The preview's blocks. A strip goes on from the end of one row at the start of the next."""

    def __init__(self, blocks: np.ndarray) -> None:
        self._blocks, self._columns = blocks.reshape(3, -1), blocks.shape[2]
        self._spectra = _spectra(blocks[0])
        self._sizes = np.abs(self._spectra[:, :_COARSE])
        self._row = 0  # strips come in order, so none lies far above the last that was placed for certain

    def has(self, strip: Strip, is_first: bool) -> bool:
        place = SETTLING if is_first else self._nearest(strip.levels[0])
        around = self._runs(place + np.array([-1, 0, 1]) * self._columns)
        if not _matches(strip, around.astype(np.float32), is_level_known=is_first):
            return False
        if strip.levels[0].std() > _TEXTURE:
            self._row = max(0, place // self._columns - _ROWS)
        return True

    def _nearest(self, levels: np.ndarray) -> int:
        """The block from which a run differs least from these levels, apart from its mean."""
        # A strip is nearly a row turned round, which leaves the sizes of its frequencies as they were.
        spectrum = _spectra(levels)
        unlikeness = np.square(self._sizes[self._row :] - np.abs(spectrum[:_COARSE])).sum(axis=1)
        rows = self._row + np.argsort(unlikeness)[:_CANDIDATES]
        shifts = np.fft.irfft(self._spectra[rows] * spectrum.conj(), self._columns).argmax(axis=1)
        places = np.concatenate([rows, rows - 1]) * self._columns + np.tile(shifts, 2)
        return int(places[np.argmin((self._runs(places, 0) - levels).var(axis=1))])

    def _runs(self, places: np.ndarray, channels: int | slice = slice(None)) -> np.ndarray:
        return self._blocks[channels].take(places[:, None] + np.arange(self._columns), axis=-1, mode="clip")


def _spectra(rows: np.ndarray) -> np.ndarray:
    spectra = np.fft.rfft(rows.astype(np.float32))
    spectra[..., 0] = 0
    return spectra


def _matches(strip: Strip, around: np.ndarray, is_level_known: bool) -> bool:
    """`around` is (3, 3, n): each channel of the preview a row above the strip, at it, and a row below."""
    for levels, is_clipped, (above, seen, below) in zip(*strip, around, strict=True):
        if is_clipped.mean() > _CLIPPED:
            return False
        errors = levels - seen
        if not is_level_known:
            known = np.sort(errors[~is_clipped])
            errors -= known[len(known) // 2]
        errors[is_clipped] = 0
        steepness = np.convolve(np.maximum(abs(above - seen), abs(below - seen)), _WINDOW)
        if np.mean(abs(np.convolve(errors, _WINDOW)) > _SLACK + steepness / 2) > _FLAWS:
            return False
    return True
