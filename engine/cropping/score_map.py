"""The 10-layer score map of Cheng, Lin and Allebach 2022: how it is made, and how it is read.

Layer i holds, for each salient point, the mean score of the crops that put that point in their region i.
"""

import cv2
import numpy as np

from engine.geometry import OUTSIDE, Crop, Size, turn


def salient(saliency: np.ndarray) -> np.ndarray:
    """(h, w) saliency from 0 to 1, made binary at Otsu's threshold."""
    levels = (saliency * 255).round().astype(np.uint8)
    return cv2.threshold(levels, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1].astype(bool)


def _middles(cells: int) -> np.ndarray:
    return (np.arange(cells) + 0.5) / cells


def _region_numbers(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """The region, 0 to 9, of points given in a crop's own fractions."""
    column, row = np.floor(3 * across).astype(int), np.floor(3 * down).astype(int)
    return np.where((column >= 0) & (column < 3) & (row >= 0) & (row < 3), 3 * row + column, OUTSIDE)


def regions(crop: Crop, shape: tuple[int, ...], size: Size) -> np.ndarray:
    """(h, w): the region of the crop that the middle of each cell lies in."""
    offsets = np.stack(np.meshgrid(_middles(shape[1]), _middles(shape[0])), axis=-1) - crop.centre
    own = turn(offsets, -crop.angle, size) / (crop.width, crop.height) + 0.5
    return _region_numbers(own[..., 0], own[..., 1])


def heatmap(layers: np.ndarray, crop: Crop, size: Size) -> np.ndarray:
    """(h, w): region i of the crop, taken from layer i of (10, h, w) layers."""
    return np.take_along_axis(layers, regions(crop, layers.shape[1:], size)[None], axis=0)[0]


def reachable(shape: tuple[int, ...]) -> np.ndarray:
    """(10, h, w), from 0 to 1: whether any but a tiny crop can put each cell in each region.

    No crop has the photo's right edge in its left third. Training says nothing of such cells.
    """

    def thirds(cells: int) -> np.ndarray:
        before, after = _middles(cells), _middles(cells)[::-1]
        widest = np.stack([after * 1.5, np.minimum(before, after) * 3, before * 1.5])  # crop that has the cell there
        return np.interp(widest, (0.1, 0.35), (0, 1))

    inside = thirds(shape[0])[:, None, :, None] * thirds(shape[1])[None, :, None, :]
    return np.concatenate([inside.reshape(OUTSIDE, *shape), np.ones((1, *shape))]).astype(np.float32)


def build_score_map(
    mask: np.ndarray, boxes: np.ndarray, scores: np.ndarray, weights: np.ndarray | float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Algorithm 1: the (10, h, w) map for a binary (h, w) saliency and (n, 4) crops with their (n,) scores.

    In the paper all `weights` are 1. Also gives where the map is defined: where no crop puts a cell in a region,
    the paper divides by zero.
    """
    height, width = mask.shape
    left, top, right, bottom = boxes.T[..., None, None]
    across, down = (_middles(width) - left) / (right - left), (_middles(height)[:, None] - top) / (bottom - top)
    cells = (_region_numbers(across, down) * mask.size + np.arange(mask.size).reshape(mask.shape)).ravel()
    totals, counts = (
        np.bincount(cells, (values * weights).repeat(mask.size), (OUTSIDE + 1) * mask.size).reshape(-1, height, width)
        for values in (scores, np.ones(len(scores)))
    )
    return (mask * totals / np.where(counts > 0, counts, 1)).astype(np.float32), counts > 0
