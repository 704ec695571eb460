"""The crops that are put to the network: sliding windows (Cheng, Lin and Allebach 2022), and their neighbours."""

from collections.abc import Iterable
from itertools import product

import numpy as np

SCALES = np.linspace(1.0, 0.5, 11)
"""A window's sides as a share of those of the largest window of its aspect."""
_STRIDE = 0.16  # of the window; refinement covers what lies between
_MOST_STOPS = 48
_FREE_TRIMS = (0.0, 0.07, 0.15, 0.25, 0.4)


def boxes_at(centres: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return np.concatenate([centres - sides / 2, centres + sides / 2], axis=-1)


def sliding_windows(largest: np.ndarray, scales: Iterable[float] = SCALES) -> np.ndarray:
    """(n, 4) windows at each scale of the `largest` (width, height), slid from corner to corner."""
    windows = []
    for scale in scales:
        sides = largest * scale
        steps = np.minimum(np.ceil((1 - sides) / (_STRIDE * sides) - 1e-6), _MOST_STOPS)
        steps = np.minimum(steps, np.ceil(steps * 12 / max(12, steps.prod() ** 0.5)))
        xs, ys = (np.linspace(side / 2, 1 - side / 2, int(n) + 1) for side, n in zip(sides, steps, strict=True))
        windows.append(boxes_at(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2), sides))
    return np.concatenate(windows).clip(0, 1)


def free_windows() -> np.ndarray:
    """(n, 4) crops of any aspect: each edge is trimmed on its own, and half of each side stays."""
    spans = [(a, 1 - b) for a, b in product(_FREE_TRIMS, repeat=2) if a + b <= 0.5]
    return np.array([(x[0], y[0], x[1], y[1]) for x, y in product(spans, repeat=2)])
