"""How much straight line a picture holds, at each slope and place: a Radon transform of its edges.

No line segments are fitted, so a faint or broken horizon counts, and so do a skyline's tiny windows.
The constants were chosen on the training and validation splits of the stock photos.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

_AREA = 400 * 400  # every photo is measured at this many pixels, so that the evidence means the same
_LONGEST = 4  # of a panorama, only the middle is measured, up to this ratio
_STEP = 16  # pixels: a line is followed in pieces of this length, and lines are pooled in bands this wide
_UNTHREADED = 2**15  # multiplications in one product of matrices


@dataclass(frozen=True)
class Lines:
    """Lines that run from left to right. A slope is dy/dx, so a positive one is turned clockwise."""

    slopes: np.ndarray  # (slopes,) evenly spaced
    offsets: np.ndarray  # (bands,) pixels from the centre to where a band crosses the middle column
    length: int  # pixels
    strengths: np.ndarray  # (kinds of edge, bands, slopes)

    def fans(self, slopes: np.ndarray, convergences: np.ndarray) -> np.ndarray:
        """(convergences, slopes) support for each family of lines that meet in one point.

        The family's line through the centre has the slope, and its convergence is one over the distance in
        pixels to the point: 0 for parallel lines.
        """
        # The low power lets many places that agree outvote one strong edge.
        votes = ((self.strengths + 1.2 / math.sqrt(self.length)) ** 0.2).sum(axis=0)
        # Texture supports all slopes alike; only a peak is a line.
        votes -= cv2.GaussianBlur(votes, (0, 1), 0.048 / (self.slopes[1] - self.slopes[0]))
        bands = [
            np.interp(slopes + convergences[:, None] * offset, self.slopes, band, left=0, right=0)
            for offset, band in zip(self.offsets, votes, strict=True)
        ]
        return np.sum(bands, axis=0)


def find_lines(pixels: np.ndarray) -> tuple[Lines, Lines]:
    """The long horizontals of an RGB picture, and its verticals, which are turned a quarter turn."""
    picture = _standardised(pixels)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    blueness = picture[..., 2] - picture[..., 0]  # sky, sea and land may differ in nothing else
    flat = [_sharp_edges(grey), _soft_edges(grey), _soft_edges(blueness)]
    return (
        _trace(flat, np.linspace(-0.28, 0.28, 141), length=256),
        _trace([_sharp_edges(np.rot90(grey))], np.linspace(-0.448, 0.448, 113), length=64),
    )


def _standardised(pixels: np.ndarray) -> np.ndarray:
    longest = _LONGEST * min(pixels.shape[:2])
    picture = _middle(_middle(pixels, longest).swapaxes(0, 1), longest).swapaxes(0, 1).astype(np.float32)
    scale = math.sqrt(_AREA / picture[..., 0].size)
    height, width = (2 * round(side * scale / 2) for side in picture.shape[:2])  # even, to be trimmed symmetrically
    resized = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return 255 * ((resized.clip(0) + 8) / 263) ** 0.8  # opens the shadows of night scenes


def _sharp_edges(plane: np.ndarray) -> np.ndarray:
    return _edges(plane, reach=2, noise=2)


def _soft_edges(plane: np.ndarray) -> np.ndarray:
    return _edges(cv2.GaussianBlur(plane, (0, 0), 1), reach=4, noise=0.5)


def _edges(plane: np.ndarray, reach: float, noise: float) -> np.ndarray:
    """The signed edges that lie flat, over the contrast within `reach` pixels. Those under the noise fade out."""
    down, across = np.gradient(plane - cv2.GaussianBlur(plane, (0, 0), reach))
    return down / np.sqrt(cv2.GaussianBlur(down**2 + across**2, (0, 0), reach) + noise)


def _trace(kinds: list[np.ndarray], slopes: np.ndarray, length: int) -> Lines:
    """Average each kind of edge along every line of these slopes and this length. All but straight edges cancel."""
    pieces = [_sheared_pieces(edges, slopes.astype(np.float32)) for edges in kinds]
    rows, count, _ = pieces[0].shape
    reach = math.ceil(rows / 2 / _STEP)
    offsets = _STEP * np.arange(-reach, reach + 1)
    bands = (1 - abs(_centred(rows) - offsets[:, None]) / _STEP).clip(0).astype(np.float32)
    span = length // _STEP
    windows = (abs(_centred(count + 1)[:, None] - _centred(count)) < span / 2) / np.float32(span)
    strengths = [_product(bands, np.square(np.square(_product(windows, each))).sum(axis=1)) for each in pieces]
    return Lines(slopes, offsets, length, np.array(strengths))


def _sheared_pieces(edges: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """(rows, pieces, slopes) mean along each piece of the line that crosses the middle column in that row.

    Columns are shifted in the frequency domain. Interpolating would blur every slope but 0, and so favour it.
    """
    count = edges.shape[1] // _STEP
    margin = int(edges.shape[1] * slopes.max() / 4)
    padded = np.pad(_middle(edges.T, count * _STEP).T, ((margin, margin), (0, 0)))
    period = cv2.getOptimalDFTSize(len(padded))
    spectra = np.fft.rfft(padded, period, axis=0).reshape(-1, count, _STEP)
    phases = (2 * np.pi * np.fft.rfftfreq(period)).astype(np.float32)[:, None, None] * slopes

    def shifts(columns: np.ndarray) -> np.ndarray:
        angles = phases * columns[:, None]
        return np.cos(angles) + 1j * np.sin(angles)  # many times faster than a complex exponential

    sums = _product(spectra, shifts(_centred(_STEP))) * shifts(_STEP * _centred(count))
    return np.fft.irfft(sums, period, axis=0)[: len(padded)] * (np.hypot(1, slopes) / _STEP)


def _product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`a @ b`, a few rows at a time. OpenBLAS would start threads for more, and they crawl on busy cores."""
    rows = max(2, _UNTHREADED // (b.shape[-2] * b.shape[-1]))
    parts = np.array_split(a, math.ceil(a.shape[-2] / rows), axis=-2)
    return np.concatenate([part @ b for part in parts], axis=-2)


def _centred(count: int) -> np.ndarray:
    return np.arange(count, dtype=np.float32) - (count - 1) / 2


def _middle(rows: np.ndarray, count: int) -> np.ndarray:
    spare = max(0, len(rows) - count) // 2
    return rows[spare : len(rows) - spare]
