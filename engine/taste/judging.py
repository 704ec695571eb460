"""Decides, by cross-validation, whether what was learned beats the default."""

from collections.abc import Sequence

import numpy as np

from engine.geometry import Crop
from engine.taste.examples import Example
from engine.taste.fitting import fit, shares
from engine.taste.style import in_words, traits
from engine.taste.taste import Taste

_FOLDS = 5
_LEAST_GAIN = 0.01  # in IoU
_LIKELY, _SURE = 1.3, 2.5  # standard errors, which luck reaches about one time in ten, and in a hundred
_CLOSE = 0.8  # an IoU that crops made at random do not reach


def judged(name: str, examples: Sequence[Example]) -> tuple[Taste, list[Crop]]:
    """The taste, and for each example what it suggests when that example's burst is held out of the fit."""
    bursts, weights = np.unique([example.burst for example in examples], return_inverse=True)[1], shares(examples)
    folds = list(zip(examples, bursts % _FOLDS, strict=True))
    habits = [fit([example for example, fold in folds if fold != held_out]) for held_out in range(_FOLDS)]
    choices = [example.choice(habits[fold]) for example, fold in folds]

    def by_burst(rows: Sequence[Sequence[float]]) -> np.ndarray:
        """(columns, bursts) means of (examples, columns)."""
        return np.array([np.bincount(bursts, column * weights) for column in np.transpose(rows)])

    before, after, chance = by_burst(
        [
            (example.agreement(example.default), example.agreement(choice), example.chance(choice))
            for example, choice in zip(examples, choices, strict=True)
        ]
    )
    agreement = round(float(before.mean()), 3), round(float(after.mean()), 3)
    is_better = (after - before).mean() >= max(_LEAST_GAIN, _LIKELY * _error(after - before))
    # A middling crop overlaps random ones better than a good crop does. So it is not enough to beat the default:
    # their crops must also lie where they are expected, unless they are so alike that there is little to expect.
    is_style = (after - chance).mean() > _SURE * _error(after - chance) or after.mean() >= _CLOSE
    if not (is_better and is_style):
        return Taste(name, None, len(examples), *agreement), [example.default for example in examples]

    differences = by_burst([traits(example.measured) @ (1, -1) for example in examples])
    means = differences.mean(axis=1)
    style = in_words(means * (np.abs(means) > _SURE * _error(differences)))
    return Taste(name, fit(examples), len(examples), *agreement, style), choices


def _error(values: np.ndarray) -> np.ndarray:
    """The standard error of the mean along the last axis."""
    return values.std(axis=-1, ddof=1) / np.sqrt(values.shape[-1])
