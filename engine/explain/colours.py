"""The explanations' colours. Each scale rises steadily in lightness, so it reads the same without colour vision."""

import numpy as np

# Blue shows against skin, and stays apart from orange in every kind of colour blindness.
FACE_COLOUR, PERSON_COLOUR = "#3d9bff", "#ffb000"
HINT_COLOUR = "#ffe14d"

_SCORE_STOPS = ((34, 18, 166), (126, 3, 168), (204, 71, 120), (248, 149, 64), (240, 249, 33))  # after plasma
_SALIENCY_STOPS = ((8, 48, 84), (0, 150, 190), (150, 245, 255))


def score_colours() -> np.ndarray:
    """(256, 3) uint8 RGB, from a score of 1 to a score of 5."""
    return _ramp(_SCORE_STOPS)


def saliency_colours() -> np.ndarray:
    """(256, 3) uint8 RGB, from a saliency of 0 to a saliency of 1."""
    return _ramp(_SALIENCY_STOPS)


def _ramp(stops: tuple[tuple[int, int, int], ...]) -> np.ndarray:
    places = np.linspace(0, 255, len(stops))
    channels = [np.interp(np.arange(256), places, channel) for channel in zip(*stops, strict=True)]
    return np.stack(channels, axis=1).round().astype(np.uint8)
