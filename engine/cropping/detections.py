"""Boxes from the centre maps of the face and person heads."""

from collections.abc import Sequence

import numpy as np

from engine.geometry import areas, iou, overlaps

_MOST_CELLS = 200  # of one head
_FAINTEST = 0.06
_SAME = 0.4  # the IoU from which two boxes are of one object


def detect(heads: Sequence[np.ndarray], threshold: float, crowding: float) -> tuple[np.ndarray, np.ndarray]:
    """(n, 4) boxes and their (n,) confidences, from the (5, h, w) maps of one or more `BoxHead`s.

    A box's confidence is the mean of what each head thinks of it, so a mistake of one alone counts for little.
    A box is dropped once surer ones share more than `crowding` of it.
    """
    cells = [_cells(maps) for maps in heads]
    boxes, beliefs = (np.concatenate(part) for part in zip(*cells, strict=True))
    alike = iou(boxes, boxes)
    ends = np.cumsum([len(own) for own, _ in cells])[:-1]
    support = np.split((alike > _SAME) * beliefs, ends, axis=1)
    confidences = np.mean([own.max(axis=1, initial=0) for own in support], axis=0)

    found, free, shared = [], confidences >= threshold, np.zeros(len(boxes))
    while free.any():
        best = ((confidences + 0.1 * beliefs) * free).argmax()
        votes = beliefs**2 * (alike[best] > 0.5)  # cells that agree are averaged, which steadies the edges
        found.append((*(votes @ boxes / votes.sum()), confidences[best]))
        shared += overlaps(boxes[best, None], boxes)[0] / np.minimum(areas(boxes), areas(boxes[best]))
        free &= (alike[best] < _SAME) & (shared < crowding)
    table = np.array(found).reshape(-1, 5)
    return table[:, :4], table[:, 4]


def _cells(maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The box that each of the likeliest cells sees, and its belief."""
    height, width = maps.shape[1:]
    rows, columns = np.nonzero(maps[0] > np.log(_FAINTEST / (1 - _FAINTEST)))
    order = np.argsort(-maps[0, rows, columns], kind="stable")[:_MOST_CELLS]
    rows, columns = rows[order], columns[order]
    middles = np.stack([columns, rows, columns, rows], axis=1) + 0.5
    distances = np.exp(maps[1:, rows, columns].T.clip(-3, 6))
    boxes = (middles + distances * [-1, -1, 1, 1]) / [width, height, width, height]
    return boxes.clip(0, 1), 1 / (1 + np.exp(-maps[0, rows, columns].astype(float)))
