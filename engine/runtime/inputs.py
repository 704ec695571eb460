"""The sizes at which the networks see a photo."""

import cv2
import numpy as np

from engine.geometry import Size

RANKER_SIDE = 256
FACES_SIDE = 384
_STRIDE = 32
_FULL_RATIO = 2.0  # beyond this the short side shrinks, so that a panorama costs little more
_LONGEST_RATIO = 8.0  # and beyond this the photo is squeezed


def input_size(ratio: float, short_side: int) -> Size:
    """The size, in whole cells of the backbone, for a photo whose width over height is `ratio`."""
    length = min(max(ratio, 1 / ratio), _LONGEST_RATIO)
    short = short_side * min(1.0, _FULL_RATIO / length) ** 0.25
    short, long = (round(side / _STRIDE) * _STRIDE for side in (short, short * length))
    return (long, short) if ratio >= 1 else (short, long)


def resized(pixels: np.ndarray, size: Size) -> np.ndarray:
    """Bilinear is enough up to a reduction by half, and several times faster than averaging areas."""
    aliases = pixels.shape[1] > 2 * size[0] or pixels.shape[0] > 2 * size[1]
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if aliases else cv2.INTER_LINEAR)


def network_inputs(pixels: np.ndarray, ratio: float) -> tuple[np.ndarray, np.ndarray]:
    """(h, w, 3) bytes at the ranker's size and at the face detector's."""
    finer = resized(pixels, input_size(ratio, FACES_SIDE))
    return resized(finer, input_size(ratio, RANKER_SIDE)), finer
