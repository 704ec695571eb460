"""The loss that teaches a `BoxHead` to find faces or persons."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from engine.geometry import areas

SMALLEST = 1.3  # cells; a smaller object counts neither for nor against


def box_targets(boxes: np.ndarray, height: int, width: int) -> np.ndarray:
    """(7, h, w) for boxes given as fractions: centre heat, whether a cell counts, its weight, four distances."""
    targets = np.zeros((7, height, width), np.float32)
    heat, counts, weight, distances = targets[0], targets[1], targets[2], targets[3:]
    counts[:], distances[:] = 1, 1
    ys, xs = np.mgrid[:height, :width] + 0.5
    boxes = boxes * [width, height, width, height]
    for left, top, right, bottom in boxes[np.argsort(-areas(boxes))]:
        x, y = (left + right) / 2, (top + bottom) / 2
        if bottom - top < SMALLEST or not (0 <= x < width and 0 <= y < height):
            counts[(xs > left - 0.5) & (xs < right + 0.5) & (ys > top - 0.5) & (ys < bottom + 0.5)] = 0
            continue
        spread_x, spread_y = max(0.45, (right - left) / 7), max(0.45, (bottom - top) / 7)
        bump = np.exp(-(((xs - x) / spread_x) ** 2 + ((ys - y) / spread_y) ** 2) / 2)
        bump /= bump.max()
        own = (bump > 0.2) & (bump >= heat)
        np.maximum(heat, bump, out=heat)
        weight[own] = bump[own] / bump[own].sum()
        distances[:, own] = np.stack([xs - left, ys - top, right - xs, bottom - ys])[:, own].clip(0.1)
    counts[heat > 0.5] = 1
    return targets


def box_loss(maps: Tensor, boxes: Sequence[np.ndarray]) -> Tensor:
    """A focal loss on the centres plus an IoU loss on the edges, for (b, 5, h, w) maps and each picture's boxes."""
    targets = torch.from_numpy(np.stack([box_targets(each, *maps.shape[2:]) for each in boxes]))
    heat, counts, weight, wanted = targets[:, 0], targets[:, 1], targets[:, 2], targets[:, 3:]
    logits, distances = maps[:, 0].float(), maps[:, 1:].float().clamp(max=6).exp()
    belief, centres = logits.sigmoid(), heat > 0.9
    missed = -((1 - belief) ** 2) * F.logsigmoid(logits) * centres
    missed = missed * heat.eq(1).sum() / centres.sum().clamp(min=1)  # a large object has several centre cells
    invented = -(belief**2) * (1 - heat) ** 4 * F.logsigmoid(-logits) * counts

    def area(sides: Tensor) -> Tensor:
        return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])

    shared = area(torch.minimum(distances, wanted))
    misplaced = -(shared / (area(distances) + area(wanted) - shared)).log() * weight
    return (missed + invented + 2 * misplaced).sum() / weight.sum().clamp(min=len(boxes) / 2)
