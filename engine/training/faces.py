"""Trains the face detector on patches cut around faces, at every size that a face can have."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from engine.geometry import boxes_at, centres, sides
from engine.models.faces import FaceDetector
from engine.training.augmentation import vary_look
from engine.training.datasets import View, faces_of, mirror, read_index, saliency_rows
from engine.training.detection import box_loss
from engine.training.loop import Losses, Schedule, fit, low_precision


@dataclass(frozen=True)
class FaceRecipe:
    schedule: Schedule = Schedule(steps=15000, learning_rate=3e-3, backbone_rate=0.4)
    patches: tuple[int, ...] = (128, 128, 160, 192, 320)
    """The side of a step's patches, drawn from these. Small ones are cheap; large faces need the large ones."""
    pixels_per_step: int = 24 * 128 * 128
    smallest_face: float = 13.0
    shares: tuple[float, float, float] = (0.3, 0.5, 0.2)
    """Of patches from photos with people's boxes, with YuNet's boxes, and with no face."""


def train_faces(data: Path, duts: Path | None, runs: Path, recipe: FaceRecipe) -> None:
    others = [
        *read_index(data, "fcdb", "train"),
        *read_index(data, "stock", "train"),
        *saliency_rows(data, duts),
    ]
    pools = [
        [row for row in read_index(data, "people", "train") if len(faces_of(row))],
        [row for row in others if len(faces_of(row))],
        [row for row in others if not len(faces_of(row))],
    ]
    torch.manual_seed(recipe.schedule.seed)
    model = FaceDetector(pretrained=True).to(memory_format=torch.channels_last)
    decoded = {row["path"]: View(row["path"]).pixels() for row in pools[0] + pools[1]}

    def losses(rng: np.random.Generator) -> Losses:
        side = int(rng.choice(recipe.patches))
        samples = []
        for pool in rng.choice(3, recipe.pixels_per_step // side**2 + 1, p=recipe.shares):
            row = pools[pool][rng.integers(len(pools[pool]))]
            pixels = decoded[row["path"]] if row["path"] in decoded else View(row["path"]).pixels()
            samples.append(face_patch(pixels, faces_of(row), side, recipe.smallest_face, rng))
        patches, faces = zip(*samples, strict=True)
        with low_precision():
            maps = model(torch.from_numpy(np.stack(patches)))
        return {"faces": box_loss(maps, faces)}

    fit(model, losses, recipe.schedule, runs / "faces.pt")


def face_patch(
    pixels: np.ndarray, faces: np.ndarray, side: int, smallest_face: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A square patch that shows one of the faces, if there are any, and all face boxes as fractions of it."""
    size = np.array(pixels.shape[1::-1])
    scale, centre = rng.uniform(0.7, 1.4), rng.uniform(0.25, 0.75, 2)
    if len(faces):
        heights = sides(faces)[:, 1] * size[1]
        chosen = rng.choice(len(faces), p=heights / heights.sum())
        wanted = np.exp(rng.uniform(np.log(smallest_face * side / 128), np.log(side * side / 320)))
        scale = np.clip(wanted / heights[chosen], 0.7 * side / size.min(), 2.0)
        centre = centres(faces[chosen])
    pixels = cv2.resize(
        pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    )
    size = np.array(pixels.shape[1::-1])
    spare = size - side
    corner = np.clip(centre * size - rng.uniform(0.1, 0.9, 2) * side, np.minimum(spare, 0), np.maximum(spare, 0))
    warp = cv2.getRotationMatrix2D((side / 2, side / 2), rng.normal(0, 8) * (rng.random() < 0.4), 1.0)
    warp[:, 2] -= warp[:, :2] @ corner.round()
    patch = cv2.warpAffine(pixels, warp, (side, side), borderValue=(115, 115, 115))
    boxes = boxes_at(centres(faces) * size @ warp[:, :2].T + warp[:, 2], sides(faces) * size) / side
    if rng.random() < 0.5:
        patch, boxes = cv2.flip(patch, 1), mirror(boxes)
    return vary_look(patch, rng), boxes
