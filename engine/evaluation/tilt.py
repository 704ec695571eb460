"""How well photos are levelled: stock photos are taken to be level, and are turned by a known angle."""

import json
import random
from importlib.resources import files
from pathlib import Path

import numpy as np

from engine.cropping.levelling import find_tilt
from engine.geometry import largest_crop
from engine.photo import Photo, read_photo, render_crop
from engine.training.datasets import read_index


def evaluate_tilt(data: Path, split: str) -> dict[str, float]:
    """Errors in degrees on photos with a horizon or buildings, and the share of all that are tilted wrongly.

    Each of the former is turned once each way, by 1 to 8 degrees. No answer counts as an answer of 0.
    """
    labels = json.loads((files("engine.evaluation") / "labels" / "tilt.json").read_text(encoding="utf-8"))
    with_lines = {*labels["horizon"], *labels["buildings"]}
    unturned, errors, answered = [], [], []
    for row in read_index(data, "stock", split):
        photo = read_photo(row["path"], short_side=None)
        unturned.append(find_tilt(photo.pixels) or 0.0)
        if row["file"] in with_lines:
            draw = random.Random(row["file"])
            for angle in (draw.uniform(1, 8), -draw.uniform(1, 8)):
                tilt = find_tilt(_turned(photo, angle))
                errors.append(abs((tilt or 0.0) - angle))
                answered.append(tilt is not None)
    return {
        "Tilt: median error on turned photos, degrees": float(np.median(errors)),
        "Tilt: share of turned photos within 0.5°": float(np.mean(np.array(errors) <= 0.5)),
        "Tilt: share of turned photos given a tilt": float(np.mean(answered)),
        "Tilt: share of unturned photos given over 1°": float(np.mean(np.abs(unturned) > 1)),
    }


def _turned(photo: Photo, angle: float) -> np.ndarray:
    """The largest part of the photo that shows no border, with its content turned clockwise."""
    crop = largest_crop(photo.size[0] / photo.size[1], photo.size, -angle)
    return render_crop(photo, crop, max(photo.size))
