"""Person boxes from DETR (Carion et al. 2020), model-labelled, for the ranker's person head to learn from."""

import json
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from engine.geometry import boxes_at
from engine.models.layers import normalise
from engine.training.datasets import View, boxes_of, read_index, read_rows, saliency_rows
from engine.training.loop import low_precision

_PIXELS = 352 * 480
_CERTAIN = 0.8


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
    from transformers import DetrForObjectDetection  # slow to import

    known = known_persons(runs)
    photos = [photo for photo in photos if photo.stem not in known]
    detr = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
    detr.requires_grad_(False).to(memory_format=torch.channels_last)
    with (runs / "persons.jsonl").open("a", encoding="utf-8") as labels, low_precision():
        for photo in tqdm(photos, "persons", mininterval=10):
            pixels = View(photo).pixels()
            scale = (_PIXELS / pixels[..., 0].size) ** 0.5
            found = detr(normalise(torch.from_numpy(cv2.resize(pixels, None, fx=scale, fy=scale))[None]))
            is_person = found.logits[0].float().softmax(-1)[:, detr.config.label2id["person"]] > _CERTAIN
            persons = found.pred_boxes[0, is_person].double().numpy()
            boxes = boxes_at(persons[:, :2], persons[:, 2:]).clip(0, 1).round(3)
            print(json.dumps({"photo": photo.stem, "persons": boxes.tolist()}), file=labels, flush=True)
