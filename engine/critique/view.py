"""A frame of a photo, as the critic's network is shown it. Training renders its views the same way."""

import cv2
import numpy as np

from engine.geometry import WHOLE, Crop, Size
from engine.photo.framing import sampling_matrix
from engine.runtime.inputs import resized

SIDE = 224
SALIENCY_SIDE = 56
SLOPES = 48
OUTLINE = 1 + 2 * SLOPES
MIRRORED_OUTLINE = [0, *(1 + first + -slope % SLOPES for first in (0, SLOPES) for slope in range(SLOPES))]
_FAINT = 4000  # the energy of an edge of two levels a pixel; compression leaves fainter ones, square to the file


def frame_pixels(pixels: np.ndarray, frame: Crop, beyond: int = cv2.BORDER_REPLICATE) -> np.ndarray:
    """The part of (h, w, 3) pixels in a frame, at their own scale. `beyond` is what lies past their edges."""
    if frame == WHOLE:
        return pixels
    size: Size = (pixels.shape[1], pixels.shape[0])
    extent = (max(1, round(frame.width * size[0])), max(1, round(frame.height * size[1])))
    matrix = sampling_matrix(frame, size, extent)
    matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts from the middle of a pixel
    return cv2.warpAffine(pixels, matrix, extent, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=beyond)


def squeezed(pixels: np.ndarray) -> np.ndarray:
    """(SIDE, SIDE, 3), whatever the aspect. The network is told that apart."""
    while min(pixels.shape[:2]) >= 2 * SIDE:  # halving is as good as averaging areas, and far quicker
        pixels = resized(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return resized(resized(pixels, (min(pixels.shape[1], 2 * SIDE), min(pixels.shape[0], 2 * SIDE))), (SIDE, SIDE))


def spectral_residual(view: np.ndarray) -> np.ndarray:
    """(56, 56) saliency from 0 to 1: what is left of a view without its expected spectrum (Hou and Zhang 2007)."""
    grey = cv2.resize(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY), (SALIENCY_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    spectrum = np.fft.fft2(grey.astype(np.float32))
    around = cv2.blur(np.pad(np.log1p(np.abs(spectrum)), 1, "wrap"), (3, 3))[1:-1, 1:-1]
    saliency = cv2.GaussianBlur(np.abs(np.fft.ifft2(spectrum * np.exp(-around))) ** 2, (0, 0), 2.0)
    return np.minimum(saliency / (4 * saliency.mean() + 1e-12), 1).astype(np.float32)


def outline(view: np.ndarray, ratio: float) -> np.ndarray:
    """(1 + 2 × 48,): a view's ratio, then how much short and how much long straight edge runs at each slope.

    Straight lines give a turned frame away, and a backbone that was trained to ignore turns is slow to learn them.
    """
    grey = cv2.cvtColor(view, cv2.COLOR_RGB2GRAY).astype(np.float32)
    across, down = (cv2.Scharr(grey, cv2.CV_32F, *axis)[1:-1, 1:-1] for axis in ((1, 0), (0, 1)))
    across = across / np.float32(ratio)
    cells = (SIDE - 2) // 6
    x, y, energy = (
        cv2.resize(part, (cells, cells), interpolation=cv2.INTER_AREA)
        for part in (across * across - down * down, 2 * across * down, across * across + down * down)
    )
    parts = [np.log([ratio]).clip(-1, 1) * 3]
    for reach in (1, 3):
        x, y, energy = (cv2.blur(part, (reach, reach)) for part in (x, y, energy))
        strength = np.hypot(x, y)
        weights = ((strength / (energy + _FAINT)) ** 6 * strength**0.25).ravel()
        places = np.arctan2(y, x).ravel() / (2 * np.pi) * SLOPES
        low, share = np.floor(places).astype(int), places % 1
        counts = np.bincount(np.r_[low, low + 1] % SLOPES, np.r_[weights * (1 - share), weights * share], SLOPES)
        parts.append(np.log1p(counts / 10) - 1)
    return np.concatenate(parts, dtype=np.float32)
