"""Frames the photos of a burst alike, so that the crop does not jump about from one to the next."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.analysis import Analysis
from engine.batch.planning import Item
from engine.cropping.enclosure import Enclosure
from engine.cropping.steering import Steering
from engine.edits import Identity
from engine.errors import PhotoError
from engine.geometry import Crop, boxes_at, centres, in_crop_axes, shares_kept, sides
from engine.photo import read_photo

_ALIKE = 0.7  # the least correlation between the miniatures of two frames of a burst
_SACRIFICE = 0.3  # the points of score that a frame may give up to be like the one before it
_HEAD = 1.4  # times the sides of its face
_STEPS = np.linspace(0, 1, 5)[:, None]


@dataclass(frozen=True)
class _Frame:
    crops: Mapping[str, Crop]
    identity: Identity | None  # None: an earlier run framed it, and it has not been read


class Bursts:
    """Hands each frame's crops on to the thread that works on the next."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._frames: dict[Path, Future[_Frame]] = {item.follows: Future() for item in items if item.follows}

    def framed(self, item: Item, crops: Mapping[str, Crop], identity: Identity | None = None) -> None:
        """Must be called for every photo, even one that fails. Only the first call counts."""
        if (frame := self._frames.get(item.path)) and not frame.done():
            frame.set_result(_Frame(crops, identity))

    def crops_before(self, item: Item, identity: Identity) -> Mapping[str, Crop]:
        """Those of the frame before, by target, if it shows the same scene."""
        if item.follows is None:
            return {}
        frame = self._frames[item.follows].result()
        del self._frames[item.follows]
        if not frame.crops:
            return {}
        try:
            before = frame.identity or Identity.of(item.follows, read_photo(item.follows))
        except PhotoError:
            return {}
        return frame.crops if _are_alike(before, identity) else {}


def _are_alike(one: Identity, other: Identity) -> bool:
    if len(one.miniature) != len(other.miniature):
        return False
    pictures = [np.frombuffer(each.miniature, np.uint8).reshape(-1, 3) for each in (one, other)]
    a, b = (picture - picture.mean(axis=0) for picture in pictures)
    return bool((a * b).sum() >= _ALIKE * np.sqrt((a * a).sum() * (b * b).sum()))


def framed_like(
    before: Crop, best: Crop, analysis: Analysis, steering: Steering, within: Crop | None = None
) -> Crop | None:
    """The crop before, moved as little towards the `best` as will do. None if it would cost a face, or much score."""
    start, end = np.array(before.box), np.array(best.box)
    boxes = boxes_at(centres(start) + _STEPS * (centres(end) - centres(start)), sides(start))
    moved = (replace(Crop(*box), angle=best.angle) for box in boxes)
    crops = [Enclosure(within, analysis.size).fitted(crop) if within else crop.fitted(analysis.size) for crop in moved]

    faces = np.array([face.box for face in (*analysis.faces, *filter(None, [steering.keep]))]).reshape(-1, 4)
    to_keep = np.concatenate([faces, boxes_at(centres(faces), sides(faces) * _HEAD).clip(0, 1)])
    to_avoid = np.array([steering.leave_out.box] if steering.leave_out else []).reshape(-1, 4)
    everything = np.array([crop.box for crop in (best, *crops)])
    kept, let_in = (
        shares_kept(*in_crop_axes(everything, things, best.angle, analysis.size)) for things in (to_keep, to_avoid)
    )
    # No face may be cut that the best crop keeps, or that it leaves out altogether.
    whole_or_absent = (kept[1:] >= kept[0] - 1e-6) & ((kept[0] > 0) | (kept[1:] == 0) | (kept[1:] > 1 - 1e-6))
    harmless = whole_or_absent.all(axis=1) & (let_in[1:] <= let_in[0] + 1e-6).all(axis=1)
    least_pixels = min(best.area, (steering.min_megapixels or 0) * 1e6 / np.prod(analysis.size))
    best_score, *scores = analysis.score([best, *crops])
    for crop, score, is_harmless in zip(crops, scores, harmless, strict=True):
        if is_harmless and score >= best_score - _SACRIFICE and crop.area >= least_pixels - 1e-9:
            return crop
    return None
