"""The crops that are put to the network: sliding windows (Cheng, Lin and Allebach 2022), and their neighbours."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from engine.geometry import boxes_at, centres, sides

SCALES = (1.0, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5)  # with all eleven steps, the validation figures are the same
"""A window's sides as a share of those of the largest window of its aspect."""
ALL_SCALES = tuple(np.linspace(1.0, 0.5, 11))  # for learning a taste, where no refinement fills the gaps
_CLOSER = (0.44, 0.385, 0.34, 0.3, 0.26, 0.23, 0.2)
_ANCHORS = np.array(list(product((1 / 3, 1 / 2, 2 / 3), repeat=2)))
STRIDE = 0.2  # of the window; refinement covers what lies between
_MOST_WINDOWS = 64  # at one scale
_FREE_TRIMS = (0.0, 0.08, 0.18, 0.32)


def sliding_windows(largest: np.ndarray, scales: Iterable[float] = SCALES, stride: float = STRIDE) -> np.ndarray:
    """(n, 4) windows at each scale of the `largest` (width, height), slid from corner to corner."""
    windows = []
    for scale in scales:
        window = largest * scale
        steps = np.ceil((1 - window) / (stride * window) - 1e-6).clip(0)
        surplus = (steps + 1).prod() / (_MOST_WINDOWS * STRIDE / stride)
        if surplus > 1:
            steps = np.ceil(steps / surplus ** (1 / np.count_nonzero(steps)))
        xs, ys = (np.arange(n + 1) / max(n, 1) for n in steps)
        corners = np.stack([xs.repeat(len(ys)), np.tile(ys, len(xs))], axis=1) * (1 - window)
        windows.append(np.concatenate([corners, corners + window], axis=1))
    return np.concatenate(windows)


def close_windows(largest: np.ndarray, tightest: float, point: np.ndarray) -> np.ndarray:
    """(n, 4) windows under `SCALES`, down to `tightest`. They may leave the photo.

    Too many of that size would fit to slide them finely, so most hold the point at their centre or on a third.
    """
    extents = np.array([scale for scale in _CLOSER if scale >= tightest])[:, None, None] * largest
    corners = np.concatenate([point - _ANCHORS * extents, (1.5 * _ANCHORS - 0.25) * (1 - extents)], axis=1)
    return np.concatenate([corners, corners + extents], axis=2).reshape(-1, 4)


def free_windows() -> np.ndarray:
    """(n, 4) crops of any aspect: each edge is trimmed on its own, and half of each side stays."""
    spans = [(a, 1 - b) for a, b in product(_FREE_TRIMS, repeat=2) if a + b <= 0.5]
    return np.array([(x[0], y[0], x[1], y[1]) for x, y in product(spans, repeat=2)])


def moved_to_hold(boxes: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Those of (n, 4) boxes that are large enough for the (4,) target but miss it, moved just far enough."""
    shifts = np.minimum(target[:2] - boxes[:, :2], 0) + np.maximum(target[2:] - boxes[:, 2:], 0)
    useful = (sides(boxes) >= sides(target)).all(axis=1) & shifts.any(axis=1)
    return (boxes + np.tile(shifts, 2))[useful]


def beside(region: np.ndarray) -> np.ndarray:
    """The strips of the photo to the left of, above, to the right of and below a (4,) region, if they exist."""
    left, top, right, bottom = region
    strips = np.array([(0, 0, left, 1), (0, 0, 1, top), (right, 0, 1, 1), (0, bottom, 1, 1)])
    return strips[sides(strips).min(axis=1) > 0.02]


def inside(window: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(n, 4) boxes of a (4,) window, as fractions of the photo."""
    return np.tile(window[:2], 2) + boxes * np.tile(sides(window), 2)


def neighbours(boxes: np.ndarray, step: float, keep_aspect: bool) -> np.ndarray:
    """The boxes one `step` (a share of their sides) away from (n, 4) boxes. They may leave the photo."""
    if keep_aspect:
        moves = step * np.array(list(product((-1, 0, 1), repeat=3)))
        extents = sides(boxes)[:, None]
        near = boxes_at(centres(boxes)[:, None] + moves[:, :2] / 2 * extents, extents * (1 + moves[:, 2:]))
    else:
        moves = np.array([move for move in product((-1, 0, 1), repeat=4) if np.abs(move).sum() <= 2])
        near = (boxes[:, None] + 0.7 * step * moves * np.tile(sides(boxes), 2)[:, None]).clip(0, 1)
    return near.reshape(-1, 4)
