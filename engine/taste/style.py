"""A style in words: how the photographer's crops measure against the default's."""

import numpy as np

from engine.cropping.habits import MEASURES

# For each trait: the least difference that is worth a word, and the words for less and for more of it.
_WORDS = (
    (0.025, "tighter", "looser"),
    (0.015, "nearer the middle of the frame", ""),  # further from it only says again that they are tighter
    (0.025, "subject nearer the centre", "subject further off centre"),
    (0.04, "subject further left", "subject further right"),
    (0.04, "subject higher", "subject lower"),
    (0.03, "less headroom", "more headroom"),
)


def traits(measured: np.ndarray) -> np.ndarray:
    """(traits, n) from (measures, n). A subject outside the crop counts as on its edge."""
    of = dict(zip(MEASURES, measured, strict=True))
    places = [of[measure].clip(0, 1) for measure in ("across", "down", "headroom")]
    return np.array([of["scale"], np.hypot(of["shift across"], of["shift down"]), of["aside"].clip(0, 0.5), *places])


def in_words(differences: np.ndarray) -> tuple[str, ...]:
    """From the (traits,) amounts by which their crops differ, the most marked first."""
    marked = [
        (abs(difference) / least, more if difference > 0 else less)
        for difference, (least, less, more) in zip(differences, _WORDS, strict=True)
    ]
    return tuple(words for mark, words in sorted(marked, reverse=True) if mark >= 1 and words)
