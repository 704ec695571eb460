"""The photo sets on disk, and views of their photos."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine.geometry import WHOLE, Crop, within

Row = dict[str, Any]
OWN_LABELS = Path(__file__).parent / "labels"


def read_rows(index: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(index.read_text(encoding="utf-8-sig").splitlines(), 1):
        try:
            rows += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise ValueError(f"{index}, line {number}: not JSON ({error.msg})") from None
    return rows


def read_index(data: Path, name: str, split: str) -> list[Row]:
    """The rows of one split of a set, each with the `path` of its photo where it has one."""
    rows = [row for row in read_rows(data / name / "index.jsonl") if row["split"] == split]
    root = data if name in ("rivals", "composition") else data / name  # these two rate photos of other sets
    return [row | {"path": root / row["file"]} if "file" in row else row for row in rows]


def read_own_labels(data: Path, name: str) -> list[Row]:
    """The project's own rows for a set, all of training photos, each with the `path` of its photo."""
    return [row | {"path": data / row["file"]} for row in read_rows(OWN_LABELS / f"{name}.jsonl")]


def boxes_of(values: Any) -> np.ndarray:
    return np.array(values, dtype=np.float32).reshape(-1, 4)


def faces_of(row: Row) -> np.ndarray:
    """People's face boxes where the set has them, and YuNet's otherwise."""
    return boxes_of(row.get("faces", row.get("detected_faces", [])))


def saliency_rows(data: Path, duts: Path | None) -> list[Row]:
    """The training photos that have a `mask`: all of DUTS-TR if its folder is given, less the validation split."""
    faces = json.loads((data / "saliency" / "detected_faces.json").read_text(encoding="utf-8"))
    if duts is None:
        rows = read_index(data, "saliency", "train")
        pairs = [(row["path"], data / "saliency" / row["mask"]) for row in rows]
    else:
        held_out = {row["path"].stem for row in read_index(data, "saliency", "validation")}
        photos = [path for path in sorted(duts.glob("DUTS-TR-Image/*.jpg")) if path.stem not in held_out]
        pairs = [(path, duts / "DUTS-TR-Mask" / f"{path.stem}.png") for path in photos]
    return [{"path": path, "mask": mask, "detected_faces": faces[path.stem]} for path, mask in pairs]


@dataclass(frozen=True)
class View:
    """A window of a photo, perhaps mirrored, that is shown to a network as a photo of its own."""

    path: Path
    window: Crop = WHOLE
    mirrored: bool = False

    @property
    def key(self) -> str:
        edges = "-".join(f"{edge * 1000:.0f}" for edge in self.window.box)
        return f"{self.path.stem}_{edges}{'_mirrored' * self.mirrored}"

    def pixels(self, mode: str = "RGB") -> np.ndarray:
        with Image.open(self.path) as photo:
            pixels = np.asarray(photo.convert(mode).crop(self.window.pixel_box(photo.size)))
        return np.ascontiguousarray(pixels[:, ::-1]) if self.mirrored else pixels

    def place(self, boxes: np.ndarray) -> np.ndarray:
        """Where (..., 4) boxes of the photo lie in this view."""
        placed = within(self.window, boxes)
        return (mirror(placed) if self.mirrored else placed).astype(np.float32)


def view_of(row: Row) -> View:
    """The view that a row's labels are of: its photo, or a `window` of it."""
    return View(row["path"], Crop(*row.get("window", WHOLE.box)))


def mirror(boxes: np.ndarray) -> np.ndarray:
    """(..., 4) boxes, flipped left to right."""
    return np.stack([1 - boxes[..., 2], boxes[..., 1], 1 - boxes[..., 0], boxes[..., 3]], axis=-1)
