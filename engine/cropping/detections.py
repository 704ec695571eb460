"""Boxes from the centre maps of the face and person heads."""

import numpy as np

from engine.geometry import areas, iou, overlaps

_MOST_CELLS = 400


def detect(maps: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """(n, 4) boxes and (n,) confidences, surest first, from (5, h, w) maps: a centre logit and four log distances."""
    height, width = maps.shape[1:]
    rows, columns = np.nonzero(maps[0] > np.log(threshold / (1 - threshold)))
    order = np.argsort(-maps[0, rows, columns], kind="stable")[:_MOST_CELLS]
    rows, columns = rows[order], columns[order]
    confidences = 1 / (1 + np.exp(-maps[0, rows, columns].astype(float)))
    middles = np.stack([columns, rows, columns, rows], axis=1) + 0.5
    distances = np.exp(maps[1:, rows, columns].T.clip(-3, 6))
    boxes = ((middles + distances * [-1, -1, 1, 1]) / [width, height, width, height]).clip(0, 1)

    alike = iou(boxes, boxes)
    nested = overlaps(boxes, boxes) / np.minimum.outer(areas(boxes), areas(boxes))
    found, free = [], np.ones(len(boxes), bool)
    while free.any():
        best = free.argmax()
        votes = confidences * (alike[best] > 0.55)  # cells that agree are averaged, which steadies the edges
        found.append((*(votes @ boxes / votes.sum()), confidences[best]))
        free &= (alike[best] < 0.45) & ((nested[best] < 0.85) | (alike[best] < 0.25))
    table = np.array(found).reshape(-1, 5)
    return table[:, :4], table[:, 4]
