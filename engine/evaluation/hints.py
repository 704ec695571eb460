"""The figures of view adjustment, as Su et al. 2021 define them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from engine.critique.hints import DIRECTIONS, Direction
from engine.evaluation import metrics
from engine.evaluation.tables import Figures
from engine.geometry import Crop, Size
from engine.training.critique.moves import Move, move_to, step
from engine.training.critique.shots import Shot
from engine.training.datasets import read_index

FALSE_ALARMS = 0.3


class Trial(NamedTuple):
    goal: Shot
    move: Move


class Answer(NamedTuple):
    probability: float
    direction: Direction | None
    magnitude: float
    """A fraction of the view, or hundreds of degrees."""


def hint_trials(data: Path, split: str) -> list[Trial]:
    """Each person's crop, and one view for each direction in which there is room to move away from it."""
    rng, trials = np.random.default_rng(0), []
    for row in read_index(data, "fcdb", split):
        goal = Shot(row["path"], Crop(*row["crop"]))
        moves = [Move(goal), *(move_to(goal, direction, rng) for direction in DIRECTIONS)]
        trials += [Trial(goal, move) for move in moves if move]
    return trials


def alarm_level(trials: Sequence[Trial], probabilities: Sequence[float]) -> float:
    """The probability that 30 % of the unmoved views exceed."""
    unmoved = [each for trial, each in zip(trials, probabilities, strict=True) if trial.move.direction is None]
    return float(np.quantile(unmoved, 1 - FALSE_ALARMS, method="higher"))


def hint_figures(trials: Sequence[Trial], answers: Sequence[Answer]) -> Figures:
    true = np.array([trial.move.direction or "" for trial in trials])
    said = np.array([answer.direction or "" for answer in answers])
    probabilities = np.array([answer.probability for answer in answers])
    f1 = {
        f"F1, {name}": float(2 * np.sum((true == name) & (said == name)) / max(np.sum([true == name, said == name]), 1))
        for name in DIRECTIONS
    }
    before, after = [], []
    for (goal, move), (_, direction, magnitude) in zip(trials, answers, strict=True):
        view = move.shot.frame
        before.append(_overlap(view, goal.frame, goal.size))
        after.append(
            _overlap(step(view, direction, magnitude, goal.size) if direction else view, goal.frame, goal.size)
        )
    return {
        "Hint AUC": metrics.auc(probabilities, true != ""),
        "TPR at FPR .3": float(np.mean(probabilities[true != ""] > alarm_level(trials, probabilities.tolist()))),
        "Unmoved views given a hint": float(np.mean(said[true == ""] != "")),
        "Mean F1": float(np.mean(list(f1.values()))),
        **f1,
        "IoU, doing nothing": float(np.mean(before)),
        "IoU, following the hint": float(np.mean(after)),
    }


def _overlap(a: Crop, b: Crop, size: Size) -> float:
    """The IoU of two frames that may be turned."""
    shared, _ = cv2.intersectConvexConvex(*((crop.corners(size) * 1000).astype(np.float32) for crop in (a, b)))
    return shared / 1e6 / (a.area + b.area - shared / 1e6)
