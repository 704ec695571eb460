"""GAICD (Zeng et al. 2019) in its published layout.

images/{train,val,test}/ID.jpg
annotations/ID.txt      one crop a line: top, left, bottom, right in pixels, then its mean score
"""

from pathlib import Path

import numpy as np
from PIL import Image

from engine.training.datasets import Row

_UNRATED = -2


def read_gaicd(root: Path, split: str) -> list[Row]:
    """A row for each photo of "train", "validation" or "test", with `path`, `crops` and `scores`."""
    folder = root / "images" / split.replace("validation", "val")
    photos = sorted(folder.glob("*.jpg"))
    if not photos:
        raise FileNotFoundError(f"{folder}: no GAICD photos here")
    rows = []
    for path in photos:
        annotations = root / "annotations" / f"{path.stem}.txt"
        table = np.loadtxt(annotations, ndmin=2)
        if table.shape[1] != 5:
            raise ValueError(f"{annotations}: expected lines of four edges and a score")
        table = table[table[:, 4] != _UNRATED]
        with Image.open(path) as photo:
            crops = (table[:, [1, 0, 3, 2]] / (photo.size * 2)).clip(0, 1)
        rows.append({"path": path, "crops": crops.tolist(), "scores": table[:, 4].tolist()})
    return rows
