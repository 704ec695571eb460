"""Fits habits to examples: a conditional logit over each photo's candidates, pulled towards the default.

Each target is simply the median of that measure in the photographer's crops, so no model has a say in it.
What is fitted is how hard each one pulls, and how far the network is still trusted.
"""

from collections.abc import Sequence

import numpy as np

from engine.cropping.habits import MEASURES, Habits, Pull, misses
from engine.cropping.steering import TIGHTEST
from engine.taste.examples import Example
from engine.taste.taste import HEAVIEST

# Chosen with `engine.evaluation.taste` on the validation split.
_SHARPNESS = 3.0  # logits for a point of merit
_NEAR = 0.04  # a candidate that overlaps their crop by this much less than the closest counts 1/e as much
_RIDGE = 8.0  # not scaled by the number of examples, so it fades as they grow
_LEAST_TRUST = 0.2
_STEPS = 5
_LIMITS = np.array([1 - _LEAST_TRUST, *[HEAVIEST] * len(MEASURES)])


def fit(examples: Sequence[Example]) -> Habits:
    weights = shares(examples)
    measured = np.array([example.measured[:, 0] for example in examples])
    targets, lows = np.quantile(measured, [0.5, 0.1], axis=0, weights=weights, method="inverted_cdf")
    distrust, *strengths = _solve(examples, weights, targets).round(3).tolist()
    pulls = [Pull(*each) for each in zip(MEASURES, targets.round(3).tolist(), strengths, strict=True)]
    tightest = max(TIGHTEST, round(0.85 * float(np.exp(lows[MEASURES.index("scale")])), 3))
    return Habits(round(1 - distrust, 3), tightest, tuple(pull for pull in pulls if pull.weight))


def shares(examples: Sequence[Example]) -> np.ndarray:
    """(examples,) what each is of its burst."""
    _, bursts, counts = np.unique([example.burst for example in examples], return_inverse=True, return_counts=True)
    return 1 / counts[bursts]


def _solve(examples: Sequence[Example], weights: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The distrust and each pull's weight, by Newton's method. All photos' candidates lie end to end."""
    surveys = [example.survey for example in examples]
    counts = np.array([len(survey.boxes) for survey in surveys])
    starts, each = counts.cumsum() - counts, weights.repeat(counts)

    def softmax(logits: np.ndarray) -> np.ndarray:
        odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(counts))
        return odds / np.add.reduceat(odds, starts).repeat(counts)

    scores = np.concatenate([survey.scores for survey in surveys])
    merits = _SHARPNESS * (scores + np.concatenate([survey.extras for survey in surveys]))
    costs = _SHARPNESS * np.vstack([scores, misses(np.hstack([survey.measures for survey in surveys]), targets)])
    theirs = costs @ (each * softmax(np.concatenate([example.overlaps for example in examples]) / _NEAR))

    # Newton's method overshoots from where the default is sure of itself, so it starts from the least trust.
    found = np.array([_LIMITS[0], *[0.0] * len(MEASURES)])
    for _ in range(_STEPS):
        expected = costs * softmax(merits - found @ costs)
        means = np.add.reduceat(expected, starts, axis=1)
        slope = theirs - means @ weights + _RIDGE * found
        curvature = (expected * each) @ costs.T - (means * weights) @ means.T + _RIDGE * np.eye(len(found))
        found = _bounded_step(found, slope, curvature)
    return found


def _bounded_step(start: np.ndarray, slope: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    """The least of a quadratic within the limits, one coordinate at a time."""
    found = start.copy()
    for index in list(range(len(start))) * 15:
        step = (slope[index] + curvature[index] @ (found - start)) / curvature[index, index]
        found[index] = min(max(found[index] - step, 0), _LIMITS[index])
    return found
