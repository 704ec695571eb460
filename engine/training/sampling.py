"""Random crops to train on, spread as people's crops are: most trim a little, and many touch a border."""

import numpy as np

DELIVERED_RATIOS = (1.0, 4 / 5, 16 / 9, 9 / 16, 3 / 2, 2 / 3, 3.0)
DELIVERED_SHARES = (0.25, 0.22, 0.22, 0.14, 0.05, 0.05, 0.07)


def free_crops(count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, 4) crops of any aspect."""
    trims = (rng.exponential(0.15, (count, 2, 2)) - 0.02).clip(0, 0.55)
    trims /= np.maximum(1, trims.sum(axis=1, keepdims=True) / 0.62)
    return np.concatenate([trims[:, 0], 1 - trims[:, 1]], axis=1).astype(np.float32)


def crops_of_shape(stretch: float, count: int, rng: np.random.Generator, spread: float = 0.17) -> np.ndarray:
    """(count, 4) crops whose width over height, both as fractions of the photo, is `stretch`."""
    scales = 1 - (rng.exponential(spread, (count, 1)) - 0.02).clip(0) % 0.62
    sides = np.minimum([stretch, 1 / stretch], 1) * scales
    corners = rng.uniform(-0.08, 1.08, (count, 2)).clip(0, 1) * (1 - sides)
    return np.concatenate([corners, corners + sides], axis=1).astype(np.float32)


def delivered_ratio(rng: np.random.Generator) -> float:
    """One of the aspects that photographers deliver."""
    return float(rng.choice(DELIVERED_RATIOS, p=DELIVERED_SHARES))
