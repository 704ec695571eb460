"""Plain sentences on what a crop does to the people, the subject and the distractions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from engine.cropping.people import WHOLE_SHARE
from engine.cropping.scene import Scene
from engine.cropping.score_map import heatmap, regions, salient
from engine.geometry import OUTSIDE, REGIONS, WHOLE, Crop, bounds, centres

_FAINT = 0.35  # Otsu's threshold splits even an empty sky, so a thing must also be this salient
_SPECK = 0.002  # of the photo
_DISTRACTION = 0.35  # a thing with less than this share of the subject's stake


class Reason(str):
    """A sentence, and the `place` in the photo that it speaks of."""

    place: Crop

    def __new__(cls, sentence: str, place: Crop = WHOLE) -> Self:
        reason = super().__new__(cls, sentence)
        reason.place = place
        return reason


@dataclass(frozen=True, eq=False)
class Thing:
    """One connected patch of saliency."""

    cells: np.ndarray
    """(h, w) mask."""
    place: Crop
    stake: float
    """How much higher, by the score map, crops score with it inside than with it outside."""


def find_things(scene: Scene) -> list[Thing]:
    """The salient things, the subject first: the one whose loss would cost most."""
    saliency = scene.maps.saliency
    mask = salient(saliency) & (saliency > _FAINT)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    stakes = heatmap(scene.placement, WHOLE, scene.size) - scene.placement[OUTSIDE]
    things = []
    for label in range(1, count):
        left, top, width, height, area = stats[label]
        if area >= _SPECK * mask.size:
            place = Crop(*np.array([left, top, left + width, top + height]) / (mask.shape[::-1] * 2))
            things.append(Thing(labels == label, place, float(stakes[labels == label].mean())))
    return sorted(things, key=lambda thing: -thing.stake * np.sqrt(thing.cells.sum()))


def reasons_for(crop: Crop, scene: Scene, things: list[Thing]) -> tuple[Reason, ...]:
    """One to three sentences: people first, then the subject, then a distraction."""
    numbers = regions(crop, scene.maps.saliency.shape, scene.size)
    reasons = [next(_on_faces(crop, scene), None)]
    if things:
        reasons += [_on_subject(things[0], numbers, scene), next(_on_others(things, numbers, scene), None)]
    else:
        reasons.append(_on_frame(crop))
    return tuple(reason for reason in reasons if reason)


def loss_of(faces: np.ndarray) -> Reason:
    """Says that these (n, 4) main faces are not kept, and where in the photo they are."""
    who = "the face" if len(faces) == 1 else f"{len(faces)} faces"
    return Reason(f"Not everyone fits: loses {who} {_places(faces, WHOLE)}.", Crop(*bounds(faces)))


def _places(boxes: np.ndarray, frame: Crop) -> str:
    return " and ".join(dict.fromkeys(_where(middle, frame) for middle in sorted(map(tuple, centres(boxes)))))


def _on_faces(crop: Crop, scene: Scene) -> Iterator[Reason]:
    faces = scene.people.faces[scene.people.main]
    kept = scene.people.kept(np.array([crop.box]), crop.angle, faces)[0]
    absent, whole = kept <= 1 - WHOLE_SHARE, kept >= WHOLE_SHARE
    for group, one, many in (
        (faces[~absent & ~whole], "Cuts through a face", "Cuts through {} faces"),
        (faces[absent], "Leaves out the person", "Leaves out {} people"),
    ):
        if len(group):
            sentence = f"{one if len(group) == 1 else many.format(len(group))} {_places(group, crop)}."
            yield Reason(sentence, Crop(*bounds(group)))
    if len(faces):
        who = {1: "the face", 2: "both faces"}.get(len(faces), f"all {len(faces)} faces")
        yield Reason(f"Keeps {who} whole.", Crop(*bounds(faces)))


def _on_subject(subject: Thing, numbers: np.ndarray, scene: Scene) -> Reason:
    lost = subject.cells & (numbers == OUTSIDE)
    share = lost.sum() / subject.cells.sum()
    if share > 0.8:
        return Reason("Leaves out the subject.", subject.place)
    if share > 0.12:
        part = "part" if share < 0.5 else "most"
        return Reason(f"Gives up {part} of the subject.", _around(lost))
    rows, columns = np.nonzero(subject.cells & ~lost)
    region = numbers[round(rows.mean()), round(columns.mean())]
    position = "in the centre" if REGIONS[region] == "centre" else f"towards the {REGIONS[region]}"
    here = scene.placement[numbers[rows, columns], rows, columns].mean()
    gain = here - scene.placement[OUTSIDE][subject.cells].mean()
    worth = f": crops that keep it there score {gain:.1f} higher than those that lose it" if gain >= 0.1 else ""
    return Reason(f"Holds the subject {position}{worth}.", subject.place)


def _on_others(things: list[Thing], numbers: np.ndarray, scene: Scene) -> Iterator[Reason]:
    subject, faces = things[0], scene.people.faces[scene.people.main]
    for thing in sorted(things[1:], key=lambda thing: -thing.cells.sum()):
        if scene.people.kept(np.array([thing.place.box]), 0, faces).max(initial=0) > 0.5:
            continue  # a main person is never called a distraction
        where = _where(thing.place.centre, WHOLE)
        left_out = (numbers[thing.cells] == OUTSIDE).mean()
        if thing.stake < _DISTRACTION * subject.stake:
            if left_out > 0.7:
                yield Reason(f"Leaves out a distraction {where}.", thing.place)
            elif thing.stake < 0:
                yield Reason(f"A distraction {where} is still in the frame.", thing.place)
        elif left_out < 0.12:
            yield Reason(f"Keeps a second point of interest {where}.", thing.place)
        elif left_out > 0.7:
            yield Reason(f"Gives up a second point of interest {where}.", thing.place)


def _on_frame(crop: Crop) -> Reason:
    margins = {
        "on the left": (0, 0, crop.left, 1),
        "at the top": (0, 0, 1, crop.top),
        "on the right": (crop.right, 0, 1, 1),
        "at the bottom": (0, crop.bottom, 1, 1),
    }
    where, box = max(margins.items(), key=lambda item: (item[1][2] - item[1][0]) * (item[1][3] - item[1][1]))
    if min(box[2] - box[0], box[3] - box[1]) < 0.02:
        return Reason("No single subject stands out, and the whole scene is kept.", WHOLE)
    return Reason(f"No single subject stands out; the crop trims most {where}.", Crop(*box))


def _where(point: tuple[float, ...], frame: Crop) -> str:
    x, y = (np.array(point) - frame.centre) / (frame.width, frame.height)
    if max(abs(x), abs(y)) < 1 / 6:
        return "near the middle"
    if abs(x) >= abs(y):
        return "on the left" if x < 0 else "on the right"
    return "at the top" if y < 0 else "at the bottom"


def _around(cells: np.ndarray) -> Crop:
    left, top, width, height = cv2.boundingRect(cells.astype(np.uint8))
    return Crop(*np.array([left, top, left + width, top + height]) / (cells.shape[::-1] * 2))
