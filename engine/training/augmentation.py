"""Changes of colour and sharpness that leave a photo's framing as it is."""

import cv2
import numpy as np


def vary_look(pixels: np.ndarray, rng: np.random.Generator, strength: float = 1.0) -> np.ndarray:
    """(h, w, 3) bytes with another exposure, white balance and saturation, and at times less detail."""
    height, width = pixels.shape[:2]
    if rng.random() < 0.3:
        shrink = rng.uniform(0.5, 0.9)
        small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        pixels = cv2.resize(small, (width, height), interpolation=cv2.INTER_LINEAR)
    saturation = 0.0 if rng.random() < 0.05 * strength else 1 + strength * rng.uniform(-0.4, 0.3)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    gains = np.exp(strength * (rng.normal(0, 0.05, (3, 1)) + rng.uniform(-0.35, 0.2)))
    gamma = np.exp(strength * rng.uniform(-0.35, 0.35))
    curve = (np.linspace(0, 1, 256) ** gamma * 255).round().astype(np.uint8)
    return cv2.LUT(cv2.transform(pixels, gains * mix), curve)
