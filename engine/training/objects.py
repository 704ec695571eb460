"""Objects in training photos, as DETR (Carion et al. 2020) finds them. It is never shipped."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from engine.geometry import boxes_at
from engine.models.layers import normalise
from engine.training.datasets import View
from engine.training.loop import low_precision

_PIXELS = 352 * 480
_CERTAIN = 0.8


def find_objects(photos: Sequence[Path]) -> Iterator[tuple[Path, np.ndarray, np.ndarray]]:
    """Each photo, with the (n,) COCO categories and the (n, 4) boxes of its objects."""
    if not photos:
        return
    from transformers import DetrForObjectDetection  # slow to import

    detr = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
    detr.requires_grad_(False).to(memory_format=torch.channels_last)
    for photo in tqdm(photos, "objects", mininterval=10):
        pixels = View(photo).pixels()
        scale = (_PIXELS / pixels[..., 0].size) ** 0.5
        with low_precision():
            found = detr(normalise(torch.from_numpy(cv2.resize(pixels, None, fx=scale, fy=scale))[None]))
        certainty, categories = found.logits[0].float().softmax(-1)[:, :-1].max(-1)
        names = np.array([detr.config.id2label[index] for index in categories[certainty > _CERTAIN].tolist()], str)
        boxes = found.pred_boxes[0, certainty > _CERTAIN].double().numpy()
        yield photo, names, boxes_at(boxes[:, :2], boxes[:, 2:]).clip(0, 1).round(3)
