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
_NOISE = 2.0  # in grey levels a pixel: fainter edges, such as those of compression blocks, fade out
_STEP = 16  # pixels: a line is followed in pieces of this length, and lines are pooled in bands this wide


@dataclass(frozen=True)
class Lines:
    """Lines that run from left to right. A slope is dy/dx, so a positive one is turned clockwise."""

    slopes: np.ndarray  # (slopes,) evenly spaced
    offsets: np.ndarray  # (bands,) pixels from the centre to where a band crosses the middle column
    strengths: dict[int, np.ndarray]  # for each length in pixels, (bands, slopes)

    def fans(self, slopes: np.ndarray, convergences: np.ndarray) -> np.ndarray:
        """(convergences, slopes) support for each family of lines that meet in one point.

        The family's line through the centre has the slope, and its convergence is one over the distance in
        pixels to the point: 0 for parallel lines.
        """
        # The low power lets many places that agree outvote one strong edge.
        votes = np.sum([(table + 1.2 / math.sqrt(length)) ** 0.2 for length, table in self.strengths.items()], 0)
        # Texture supports all slopes alike; only a peak is a line.
        votes -= cv2.GaussianBlur(votes, (0, 1), 0.048 / (self.slopes[1] - self.slopes[0]))
        bands = [
            np.interp(slopes + convergences[:, None] * offset, self.slopes, band, left=0, right=0)
            for offset, band in zip(self.offsets, votes, strict=True)
        ]
        return np.sum(bands, axis=0)


def find_edges(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The signed edges of an RGB picture, whatever their contrast: those that lie flat and those that stand.

    The second is turned a quarter turn, so that in both the lines of interest run from left to right.
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    longest = _LONGEST * min(grey.shape)
    grey = _middle(_middle(grey, longest).T, longest).T.astype(np.float32)
    scale = math.sqrt(_AREA / grey.size)
    height, width = (2 * round(side * scale / 2) for side in grey.shape)  # even, to be trimmed symmetrically
    grey = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    grey = 255 * ((grey.clip(0) + 8) / 263) ** 0.8  # opens the shadows of night scenes
    down, across = np.gradient(grey - cv2.GaussianBlur(grey, (0, 0), 2))
    contrast = np.sqrt(cv2.GaussianBlur(down**2 + across**2, (0, 0), 2) + _NOISE)
    return down / contrast, np.rot90(across / contrast)


def trace_lines(edges: np.ndarray, slopes: np.ndarray, lengths: tuple[int, ...]) -> Lines:
    """Average the edges along every line of these slopes and lengths. All but straight edges cancel."""
    pieces = _sheared_pieces(edges, slopes.astype(np.float32))
    rows, count, _ = pieces.shape
    reach = math.ceil(rows / 2 / _STEP)
    offsets = _STEP * np.arange(-reach, reach + 1)
    bands = (1 - abs(_centred(rows) - offsets[:, None]) / _STEP).clip(0).astype(np.float32)
    strengths = {}
    for length in lengths:
        span = length // _STEP
        windows = (abs(_centred(count + 1)[:, None] - _centred(count)) < span / 2) / np.float32(span)
        strengths[length] = bands @ np.square(np.square(windows @ pieces)).sum(axis=1)
    return Lines(slopes, offsets, strengths)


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

    sums = (spectra @ shifts(_centred(_STEP))) * shifts(_STEP * _centred(count))
    return np.fft.irfft(sums, period, axis=0)[: len(padded)] * (np.hypot(1, slopes) / _STEP)


def _centred(count: int) -> np.ndarray:
    return np.arange(count, dtype=np.float32) - (count - 1) / 2


def _middle(rows: np.ndarray, count: int) -> np.ndarray:
    spare = max(0, len(rows) - count) // 2
    return rows[spare : len(rows) - spare]
