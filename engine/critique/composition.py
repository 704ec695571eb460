"""The composition report of Zhang et al. 2021, and the eight patterns that it rests on."""

from collections.abc import Mapping
from dataclasses import dataclass

Line = tuple[float, float, float, float]
"""x and y of one end, then of the other, in fractions of the frame."""

ATTRIBUTES = {
    "thirds": "Rule of thirds",
    "balance": "Balance",
    "emphasis": "Subject emphasis",
    "symmetry": "Symmetry",
    "repetition": "Repetition",
}
"""Each attribute's name, and its caption."""

_ACROSS, _DOWN, _FALLING, _RISING = (0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1), (0, 0, 1, 1), (0, 1, 1, 0)
_NEAR, _FAR = 0.25, 0.75

PATTERNS: dict[str, tuple[Line, ...]] = {
    "top and bottom": (_ACROSS,),
    "left and right": (_DOWN,),
    "falling diagonal": (_FALLING,),
    "rising diagonal": (_RISING,),
    "centre and surround": (
        (_NEAR, _NEAR, _FAR, _NEAR),
        (_NEAR, _FAR, _FAR, _FAR),
        (_NEAR, _NEAR, _NEAR, _FAR),
        (_FAR, _NEAR, _FAR, _FAR),
    ),
    "quadrants": (_ACROSS, _DOWN),
    "four triangles": (_FALLING, _RISING),
    "thirds grid": tuple(line for at in (1 / 3, 2 / 3) for line in ((0, at, 1, at), (at, 0, at, 1))),
}
"""Each pattern's name, and the lines that divide a frame into its parts."""
MIRRORED_PATTERNS = [0, 1, 3, 2, 4, 5, 6, 7]


@dataclass(frozen=True)
class Composition:
    """How a frame is composed. Unlike a crop's score, its rating can be compared between photos."""

    score: float
    """The mean of `distribution`: 1 is accidental, 3 ordinary, and 5 needs no change."""
    distribution: tuple[float, ...]
    """The probabilities of the ratings 1 to 5."""
    attributes: Mapping[str, float]
    """How strongly each of `ATTRIBUTES` shows, from 0 to 1."""
    patterns: Mapping[str, float]
    """The weight of each of `PATTERNS` in the rating. They add up to 1."""
