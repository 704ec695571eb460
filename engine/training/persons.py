"""Person boxes, model-labelled, for the ranker's person head to learn from."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.training.datasets import boxes_of, read_index, read_rows, saliency_rows
from engine.training.objects import find_objects


def known_persons(runs: Path) -> dict[str, np.ndarray]:
    """The (n, 4) persons of each photo that has been labelled, by the stem of its name."""
    labels = runs / "persons.jsonl"
    return {row["photo"]: boxes_of(row["persons"]) for row in read_rows(labels)} if labels.exists() else {}


def photos_to_label(data: Path, duts: Path | None) -> list[Path]:
    """DETR is slow, so it sees the everyday photos and a sample of the rest."""
    stock, objects = read_index(data, "stock", "train"), saliency_rows(data, duts)
    rows = [
        *read_index(data, "people", "train"),
        *read_index(data, "fcdb", "train"),
        *[row for row in stock if row["detected_faces"]][:700],
        *[row for row in stock if not row["detected_faces"]][:600],
        *[row for row in objects if len(row["detected_faces"]) > 1][:400],
        *[row for row in objects if not row["detected_faces"]][::30],
    ]
    return [row["path"] for row in rows]


def label_persons(photos: Iterable[Path], runs: Path) -> None:
    known = known_persons(runs)
    with (runs / "persons.jsonl").open("a", encoding="utf-8") as labels:
        for photo, names, boxes in find_objects([photo for photo in photos if photo.stem not in known]):
            persons = boxes[names == "person"].tolist()
            print(json.dumps({"photo": photo.stem, "persons": persons}), file=labels, flush=True)
