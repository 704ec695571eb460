"""Contact sheets of rival crops, to be rated from 1 to 5 and added to the training labels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from engine import Analysis
from engine.geometry import WHOLE, Crop, iou
from engine.training.datasets import Row, view_of
from engine.training.sampling import crops_of_shape, delivered_ratio

_CELL, _LABEL, _COLUMNS = 260, 20, 6
PHOTOS_A_SHEET = 3
_ALIKE = 0.78  # rivals that overlap more than this are too alike to rate apart


def rival_crops(analysis: Analysis, rng: np.random.Generator) -> np.ndarray:
    """(12, 4): the whole photo, five crops at its aspect and six at another. Half are the model's favourites."""
    rivals, photo_ratio = [], WHOLE.ratio(analysis.size)
    for stretch, chosen in ((1.0, [WHOLE.box]), (delivered_ratio(rng) / photo_ratio, [])):
        boxes = crops_of_shape(stretch, 120, rng, spread=0.26)
        scores = np.array(analysis.score(Crop(*box) for box in boxes))
        for doubt in (0.0, 0.1, 0.3, 0.7, 2.0, 9.0)[len(chosen) :]:
            crowding = np.maximum(iou(boxes, np.array(chosen)).max(axis=1) - _ALIKE, 0) if chosen else 0
            chosen.append(tuple(boxes[(scores + doubt * rng.normal(size=len(boxes)) - 1e3 * crowding).argmax()]))
        rivals += chosen
    return np.array(rivals, dtype=float)[[0, *1 + rng.permutation(5), *6 + rng.permutation(6)]].round(3)


def draw_sheet(rows: Sequence[Row], first: int, destination: Path) -> None:
    """Two lines of six crops for each photo, numbered from `first`."""
    line = _CELL + _LABEL
    sheet = Image.new("RGB", (_COLUMNS * _CELL, 2 * line * len(rows)), "#303030")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(17)
    for place, row in enumerate(rows):
        photo = Image.fromarray(view_of(row).pixels())
        draw.line([(0, 2 * line * place), (sheet.width, 2 * line * place)], "yellow", 2)
        for index, box in enumerate(row["crops"]):
            x, y = index % _COLUMNS * _CELL, (2 * place + index // _COLUMNS) * line
            crop = photo.crop(Crop(*box).pixel_box(photo.size))
            sheet.paste(ImageOps.contain(crop, (_CELL - 10, _CELL - 6), Image.Resampling.LANCZOS), (x + 5, y + _LABEL))
            draw.text((x + 5, y + 1), f"{first + place}{'abcdefghijkl'[index]}", "white", font)
    sheet.save(destination, quality=88)
