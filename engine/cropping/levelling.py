"""The tilt of a photo, from its horizon and its verticals.

Verticals meet in one point, and the direction of that point from the centre is the tilt, however much they
converge. Horizontals show the tilt only if they are parallel; those that recede do not.

docs/levelling.md says on what, and how, the weights were fitted.
"""

import cv2
import numpy as np

from engine.cropping.lines import find_lines

_SMALLEST = 64  # pixels on the short side
_SLOPES = np.linspace(-0.2, 0.2, 101)
_TILTS = np.degrees(np.arctan(_SLOPES))
_STEEPNESS = np.linspace(-3, 3, 31)
_CONVERGENCES = 2e-4 * np.sinh(_STEEPNESS)  # closest together near 0, where most photos are
_PARALLEL = len(_CONVERGENCES) // 2
_AGREEMENT = 1.2  # degrees: tilts this close to the likeliest are the same answer
_LEVEL = 0.1  # degrees: less is not seen, and is not worth resampling a photo for
_CLEAR = 3.3  # at this clarity, 3 to 4 % of unturned stock photos are given a tilt of over 1°


def find_tilt(pixels: np.ndarray) -> float | None:
    """The `Crop.angle` that levels (h, w, 3) uint8 RGB pixels; None without clear evidence."""
    if min(pixels.shape[:2]) < _SMALLEST:
        return None
    horizontals, verticals = find_lines(pixels)
    by_verticals = _vertical_evidence(verticals.fans(_SLOPES, _CONVERGENCES))
    evidence = by_verticals + _horizontal_evidence(horizontals.fans(_SLOPES, _CONVERGENCES))
    belief = np.exp(evidence - np.logaddexp.reduce(evidence))
    best = belief.argmax()
    tilt = float(np.average(_TILTS, weights=_agreeing(belief)))

    clutter = verticals.strengths.sum(axis=1).mean()
    if _clarity(tilt, belief, by_verticals[best], clutter) + _openness(pixels) <= _CLEAR:
        return None
    return round(tilt, 2) if abs(tilt) >= _LEVEL else 0.0


def _vertical_evidence(fans: np.ndarray) -> np.ndarray:
    """The log-likelihood of each tilt, over all convergences; the steeper ones are the rarer."""
    return np.logaddexp.reduce(18 * np.arcsinh(0.224 * fans) - 1.8 * abs(_STEEPNESS)[:, None], axis=0)


def _horizontal_evidence(fans: np.ndarray) -> np.ndarray:
    """The log-likelihood of each tilt. It fades to nothing if the lines recede rather than run parallel."""
    parallel = fans[_PARALLEL]
    receding = (fans.max() + 1.7) / (parallel.max() + 1.7)
    return 6 * np.arcsinh(0.2 * parallel) * np.interp(receding, (1.4, 1.8), (1, 0))


def _agreeing(belief: np.ndarray) -> np.ndarray:
    """The belief in the likeliest tilt and its neighbours, and 0 for its rivals."""
    return belief * (abs(_TILTS - _TILTS[belief.argmax()]) < _AGREEMENT)


def _clarity(tilt: float, belief: np.ndarray, by_verticals: float, clutter: float) -> float:
    """Log-odds, but for a constant, that the tilt is the camera's and not that of things in a level photo."""
    certainty = _agreeing(belief).sum()
    if certainty < 0.5:
        return -np.inf
    already_level = belief @ np.exp(-(_TILTS**2))
    return (
        0.46 * np.log(certainty / (1.002 - certainty))
        - 0.34 * np.log(already_level + 1e-5)
        + 0.15 * by_verticals
        - 0.87 * np.log1p(min(clutter, 50))  # among many standing edges, a few line up by chance
        - 2.2 * max(0, abs(tilt) - 8)  # a steep tilt is usually meant
    )


def _openness(pixels: np.ndarray) -> float:
    """What the kind of picture adds to the clarity: an open view lies in layers, under a plain sky."""
    grey = cv2.resize(pixels, (48, 48), interpolation=cv2.INTER_AREA).mean(axis=2)
    layered = grey.mean(axis=1).var() / (grey.var() + 1)
    detail = abs(np.diff(grey, axis=1)) + 0.5
    return 3.7 * layered - np.log(detail[:14].mean() / detail.mean())
