"""Labelled views for the adjuster: a good frame needs no hint, and one moved away from it needs the way back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.critique.hints import DIRECTIONS, LEAST, MOST, TURNS, Direction, moved
from engine.geometry import WHOLE, Crop, Size, boxes_at, centres, sides
from engine.training.critique.shots import Shot, pick
from engine.training.datasets import Row, read_index, read_own_labels, view_of

_GOOD = 4.0  # the rating from which a rival crop counts as a good frame
_TRIES = 6
_SHIFTS = DIRECTIONS[:4]
_SHARES = (0.1, 0.1, 0.1, 0.1, 0.09, 0.16, 0.055, 0.055, 0.24)  # of each direction in training, then of none


@dataclass(frozen=True)
class Move:
    shot: Shot
    direction: Direction | None = None
    magnitude: float = 0.0
    """A fraction of the view, or hundreds of degrees."""


def away(goal: Crop, direction: Direction, magnitude: float, size: Size) -> Crop:
    """The frame from which this move leads to `goal`."""
    growth = {"zoom-in": -magnitude, "zoom-out": magnitude}.get(direction, 0)
    return step(goal, direction, -magnitude / (1 + growth), size)


def step(frame: Crop, direction: Direction, magnitude: float, size: Size) -> Crop:
    return moved(frame, direction, magnitude * (100 if direction in TURNS else 1), size)


def move_to(goal: Shot, direction: Direction, rng: np.random.Generator) -> Move | None:
    """A view inside the photo that needs this move to reach `goal`; None if there seems to be no room for one."""
    for magnitude in rng.uniform(LEAST, MOST, _TRIES).tolist():
        frame = away(goal.frame, direction, magnitude, goal.size)
        if frame.is_inside(goal.size):
            return Move(Shot(goal.path, frame), direction, magnitude)
    return None


def squeezed_move_to(goal: Shot, direction: Direction, rng: np.random.Generator) -> Move | None:
    """Where a frame has no room to move, much the same is had by trimming one side, or shrinking as it turns."""
    if direction in TURNS:
        magnitude = min(LEAST + rng.exponential(0.07), MOST)
        frame = away(goal.frame, direction, magnitude, goal.size).fitted(goal.size)
        return Move(Shot(goal.path, frame), direction, magnitude) if frame.area > 0.5 * goal.frame.area else None
    if direction not in _SHIFTS:
        return None
    magnitude = rng.uniform(0.12, 0.36)
    box = np.array(away(goal.frame, direction, magnitude, goal.size).box).clip(0, 1)
    # The other sides come in a little too, or the aspect would give the answer away.
    extent = sides(box) * np.where(sides(box) < sides(np.array(goal.frame.box)) - 1e-6, 1, rng.uniform(0.86, 1))
    return Move(Shot(goal.path, Crop(*boxes_at(centres(box), extent))), direction, 0.8 * magnitude)


def rated_rows(data: Path) -> list[Row]:
    return read_index(data, "rivals", "train") + read_own_labels(data, "rivals")


def rated_shots(row: Row) -> list[Shot]:
    window = np.array(view_of(row).window.box)
    boxes = np.tile(window[:2], 2) + np.array(row["crops"]) * np.tile(sides(window), 2)
    return [Shot(row["path"], Crop(*box)) for box in boxes.clip(0, 1)]


def good_frames(data: Path) -> dict[str, list[Shot]]:
    """People's crops, photographers' own frames, and the best of each photo's rival crops (model-labelled)."""
    rated = []
    for row in rated_rows(data):
        bar = max(_GOOD, *row["scores"])
        rated += [shot for shot, score in zip(rated_shots(row), row["scores"], strict=True) if score >= bar]
    return {
        "chosen": [Shot(row["path"], Crop(*row["crop"])) for row in read_index(data, "fcdb", "train")],
        "published": [Shot(row["path"], WHOLE) for row in read_index(data, "stock", "train")],
        "rated": [shot for shot in rated if shot.frame.area < 0.95],
    }


def draw_move(goals: Sequence[Shot], rng: np.random.Generator) -> Move:
    """One of these good frames, or a view that is a move away from it."""
    while True:
        direction = (*DIRECTIONS, None)[rng.choice(len(_SHARES), p=_SHARES)]
        for goal in (pick(goals, rng) for _ in range(4 * _TRIES)):
            if direction is None:
                return Move(goal)
            if direction == "zoom-in" and goal.path.parts[-3] == "stock":
                continue  # the wider view is near the photographer's own, and so no mistake
            move = move_to(goal, direction, rng)
            if move := move or (squeezed_move_to(goal, direction, rng) if goal.frame == WHOLE else None):
                return move
