"""All that is known about the crops of the training photos, gathered by view."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from engine.geometry import WHOLE, Crop, areas
from engine.training.datasets import (
    View,
    boxes_of,
    faces_of,
    read_index,
    read_own_labels,
    saliency_rows,
    view_of,
)
from engine.training.gaicd import read_gaicd


@dataclass(frozen=True)
class Sources:
    data: Path
    duts: Path | None = None
    """All of DUTS-TR, for more than the sample of it under `data`."""
    gaicd: Path | None = None


@dataclass(eq=False)
class Example:
    """A view and its labels. Boxes are fractions of the view."""

    view: View
    chosen: np.ndarray | None = None
    """(1, 4): the crop that a person chose."""
    favourite: np.ndarray | None = None
    """(1, 4), weaker than `chosen`: a well composed view's own frame, or a weak one's best rated crop."""
    pairs: np.ndarray = field(default_factory=lambda: np.empty((0, 2, 4), np.float32))
    votes: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    """The share of people who prefer the first crop of each pair."""
    rated: np.ndarray = field(default_factory=lambda: boxes_of([]))
    ratings: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    mask: Path | None = None
    faces: np.ndarray | None = None

    @cached_property
    def ratio(self) -> float:
        with Image.open(self.view.path) as photo:
            return self.view.window.ratio(photo.size)


def gather(sources: Sources) -> list[Example]:
    """The training examples of every set."""
    data = sources.data
    examples: dict[View, Example] = {}

    def example(view: View) -> Example:
        return examples.setdefault(view, Example(view))

    for row in read_index(data, "fcdb", "train"):
        photo = example(view_of(row))
        photo.chosen = boxes_of(row["crop"])
        photo.pairs = boxes_of([(pair["a"], pair["b"]) for pair in row["pairs"]]).reshape(-1, 2, 4)
        photo.votes = np.array([pair["votes"][0] / sum(pair["votes"]) for pair in row["pairs"]], np.float32)
    for row in read_index(data, "stock", "train"):
        example(view_of(row)).favourite = boxes_of(WHOLE.box)

    rated = read_index(data, "rivals", "train") + (read_gaicd(sources.gaicd, "train") if sources.gaicd else [])
    rated += read_own_labels(data, "rivals")
    for row in rated:
        photo = example(view_of(row))
        photo.rated = np.concatenate([photo.rated, boxes_of(row["crops"])])
        photo.ratings = np.concatenate([photo.ratings, np.array(row["scores"], np.float32)])
    for row in read_index(data, "composition", "train"):
        _add_composition(example(View(row["path"], Crop(*row["crop"]))), float(np.mean(row["scores"])))

    masked = saliency_rows(data, sources.duts)
    for row in masked:
        example(view_of(row)).mask = row["mask"]
    with_faces = [row for name in ("fcdb", "stock", "people") for row in read_index(data, name, "train")] + masked
    faces = {row["path"]: faces_of(row) for row in with_faces}
    for view, photo in examples.items():
        photo.faces = view.place(faces[view.path]) if view.path in faces else None
    return list(examples.values())


def _add_composition(example: Example, score: float) -> None:
    """A well composed view is its own favourite; a weak one's is the best rated of its real crops.

    Beside its crops, a whole view is rated about 4 however it is composed, so a weak one's rating is capped.
    """
    real_crops = areas(example.rated) < 0.85
    if score >= 4:
        example.favourite = boxes_of(WHOLE.box)
    elif score <= 3:
        np.minimum(example.ratings, score + 1, out=example.ratings, where=areas(example.rated) > 0.99)
        example.favourite = example.rated[None, (example.ratings * real_crops).argmax()] if real_crops.any() else None


def careless_views(data: Path, split: str, at_most: float) -> list[View]:
    """The views of the composition set whose mean score is `at_most` this."""
    rows = read_index(data, "composition", split)
    return [View(row["path"], Crop(*row["crop"])) for row in rows if np.mean(row["scores"]) <= at_most]
