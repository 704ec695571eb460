"""The tilt of a photo, from its horizon and its verticals.

Verticals meet in one point, and the direction of that point from the centre is the tilt, however much they
converge. Horizontals show the tilt only if they are parallel; those that recede do not.

The weights were fitted to turned and unturned stock photos of the training and validation splits: those of
the tilts by maximum likelihood, and those of the clarity by logistic regression.
"""

import numpy as np

from engine.cropping.lines import find_edges, trace_lines

_SMALLEST = 64  # pixels on the short side
_SLOPES = np.linspace(-0.2, 0.2, 101)
_TILTS = np.degrees(np.arctan(_SLOPES))
_STEEPNESS = np.linspace(-3, 3, 31)
_CONVERGENCES = 2e-4 * np.sinh(_STEEPNESS)  # closest together near 0, where most photos are
_PARALLEL = len(_CONVERGENCES) // 2
_AGREEMENT = 1.2  # degrees: tilts this close to the likeliest are the same answer
_LEVEL = 0.1  # degrees: less is not seen, and is not worth resampling a photo for
_CLEAR = 1.2  # at this clarity, 4 % of unturned stock photos are given a tilt of over 1°


def find_tilt(pixels: np.ndarray) -> float | None:
    """The `Crop.angle` that levels (h, w, 3) uint8 RGB pixels; None without clear evidence."""
    if min(pixels.shape[:2]) < _SMALLEST:
        return None
    flat, standing = find_edges(pixels)
    horizontals = trace_lines(flat, np.linspace(-0.28, 0.28, 141), lengths=(64, 256))
    verticals = trace_lines(standing, np.linspace(-0.448, 0.448, 113), lengths=(32, 64))

    by_verticals = _vertical_evidence(verticals.fans(_SLOPES, _CONVERGENCES))
    evidence = by_verticals + _horizontal_evidence(horizontals.fans(_SLOPES, _CONVERGENCES))
    belief = np.exp(evidence - np.logaddexp.reduce(evidence))
    best = belief.argmax()
    agreeing = abs(_TILTS - _TILTS[best]) < _AGREEMENT
    tilt = float(np.average(_TILTS, weights=belief * agreeing))

    clutter = verticals.strengths[64].sum(axis=0).mean()
    if _clarity(tilt, belief[agreeing].sum(), by_verticals[best], clutter) <= _CLEAR:
        return None
    return round(tilt, 2) if abs(tilt) >= _LEVEL else 0.0


def _vertical_evidence(fans: np.ndarray) -> np.ndarray:
    """The log-likelihood of each tilt, over all convergences; the steeper ones are the rarer."""
    return np.logaddexp.reduce(20 * np.arcsinh(0.16 * fans) - 3.7 * abs(_STEEPNESS)[:, None], axis=0)


def _horizontal_evidence(fans: np.ndarray) -> np.ndarray:
    """The log-likelihood of each tilt. It fades to nothing if the lines recede rather than run parallel."""
    parallel = fans[_PARALLEL]
    receding = (fans.max() + 1) / (parallel.max() + 1)
    return 6.9 * np.arcsinh(0.33 * parallel) * np.interp(receding, (1.4, 1.8), (1, 0))


def _clarity(tilt: float, certainty: float, by_verticals: float, clutter: float) -> float:
    """Log-odds, but for a constant, that the tilt is the camera's and not that of things in a level photo."""
    if certainty < 0.5:
        return -np.inf
    return (
        0.7 * np.log(certainty / (1.002 - certainty))
        + 0.11 * by_verticals
        - 1.2 * np.log1p(min(clutter, 50))  # among many standing edges, a few line up by chance
        + 1.9 * np.log(np.clip(abs(tilt), 1, 3))  # things often lean by a degree in a level photo
        - 1.85 * max(0, abs(tilt) - 8)  # a steep tilt is usually meant
    )
