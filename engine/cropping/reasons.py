"""Plain sentences on what a crop does to the people, the subject and the distractions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import cv2
import numpy as np

from engine.cropping.candidates import beside
from engine.cropping.enclosure import Enclosure
from engine.cropping.people import WHOLE_SHARE
from engine.cropping.scene import Scene
from engine.cropping.score_map import regions, salient
from engine.geometry import OUTSIDE, REGIONS, WHOLE, Crop, areas, bounds, centres

_FAINT, _CLEAR = 0.3, 0.6  # Otsu's threshold splits even an empty sky, so a thing's edge and peak must reach these
_SPECK = 0.002  # of the photo
# Shares of the subject's stake, set by eye on validation photos.
_NUISANCE, _DISTRACTION, _RIVAL = 0.25, 0.5, 0.75


class Reason(str):
    """A sentence, and the `place` in the photo that it speaks of."""

    place: Crop

    def __new__(cls, sentence: str, place: Crop = WHOLE) -> Self:
        reason = super().__new__(cls, sentence)
        reason.place = place
        return reason


@dataclass(frozen=True, eq=False)
class Thing:
    """One connected patch of saliency, or a person that saliency passed over."""

    cells: np.ndarray
    """(h, w) mask."""
    place: Crop
    stake: float
    """How much higher, by the score map, crops score with it inside than with it outside."""


def find_things(scene: Scene) -> list[Thing]:
    """The things in the photo, the subject first: the one whose loss would cost most."""
    saliency = scene.maps.saliency
    mask = salient(saliency) & (saliency > _FAINT)
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    patches = [cells for label in range(1, count) if saliency[cells := labels == label].max() > _CLEAR]
    persons = [_cells_of(Crop(*box), scene) for box in scene.people.persons]
    patches += [cells for cells in persons if (cells & mask).sum() < 0.15 * cells.sum()]

    stakes = scene.stakes
    things = [Thing(cells, _around(cells), float(stakes[cells].mean())) for cells in patches if cells.mean() >= _SPECK]
    return sorted(things, key=lambda thing: -thing.stake * saliency[thing.cells].sum() ** 0.35)


def reasons_for(crop: Crop, scene: Scene, things: list[Thing], enclosure: Enclosure) -> tuple[Reason, ...]:
    """One to three sentences: the people, the subject, then a distraction or whatever else is gained or lost.

    What lies outside the enclosure was cut off by the photographer, and is not this crop's doing.
    """
    things, margins = _shown(things, _cells_of(enclosure.crop, scene)), _margins(crop, enclosure)
    numbers = regions(crop, scene.maps.saliency.shape, scene.size)
    on_faces = next(_on_faces(crop, *scene.people.main_kept(crop, enclosure)), None)
    if things:
        subject = things[0]
        others = chain(
            _on_distractions(things, numbers, scene), _on_rivals(things, numbers), _on_trim(margins, subject, scene)
        )
        reasons = [on_faces, _on_subject(subject, numbers, scene, bool(on_faces)), next(others, None)]
    else:
        reasons = [on_faces, _on_frame(margins)]
    return tuple(reason for reason in reasons if reason)


def loss_of(faces: np.ndarray) -> Reason:
    """Says that these (n, 4) main faces are not kept, and where in the photo they are."""
    who = "the face" if len(faces) == 1 else f"{len(faces)} faces"
    return Reason(f"No room to keep {who} {_places(faces, WHOLE)} whole.", Crop(*bounds(faces)))


def _shown(things: list[Thing], cells: np.ndarray) -> list[Thing]:
    """What an (h, w) mask shows of the things. One that it mostly hides is gone."""
    parts = ((thing, thing.cells & cells) for thing in things if cells[thing.cells].mean() >= 0.5)
    return [replace(thing, cells=part, place=_around(part)) for thing, part in parts]


def _places(boxes: np.ndarray, frame: Crop) -> str:
    return " and ".join(dict.fromkeys(_where(middle, frame) for middle in sorted(map(tuple, centres(boxes)))))


def _on_faces(crop: Crop, faces: np.ndarray, kept: np.ndarray) -> Iterator[Reason]:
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


def _on_subject(subject: Thing, numbers: np.ndarray, scene: Scene, has_faces: bool) -> Reason | None:
    rows, columns = np.nonzero(subject.cells & (numbers != OUTSIDE))
    kept = len(rows) / subject.cells.sum()
    if kept < 0.2:
        return None if has_faces else Reason("Leaves out the subject.", subject.place)
    if kept < 0.85:
        lost = subject.cells & (numbers == OUTSIDE)
        worth = [scene.placement[OUTSIDE][cells].mean() for cells in (lost, (rows, columns))]
        # The lower "outside" is, the more a crop loses without that part.
        if worth[0] > worth[1]:
            return Reason(
                "The subject is not whole, but the part that matters most is kept.", _around(subject.cells & ~lost)
            )
        return Reason("Cuts off a part of the subject that matters.", _around(lost))
    region = REGIONS[numbers[round(rows.mean()), round(columns.mean())]]
    position = "in the centre" if region in ("centre", "outside") else f"towards the {region}"
    gain = (scene.placement[numbers[rows, columns], rows, columns] - scene.placement[OUTSIDE, rows, columns]).mean()
    worth_it = f", which scores {gain:.1f} more than leaving it out" if gain >= 0.1 else ""
    return Reason(f"Holds the subject {position}{worth_it}.", subject.place)


def _left_out(thing: Thing, numbers: np.ndarray) -> float:
    return float((numbers[thing.cells] == OUTSIDE).mean())


def _on_distractions(things: list[Thing], numbers: np.ndarray, scene: Scene) -> Iterator[Reason]:
    for thing in sorted(things[1:], key=lambda thing: (-round(_left_out(thing, numbers)), thing.stake)):
        if scene.people.kept(np.array([thing.place.box]), 0, scene.people.main_faces).max(initial=0) > 0.3:
            continue  # a main person is never called a distraction
        where, share = _where(thing.place.centre, WHOLE), thing.stake / max(things[0].stake, 0.1)
        if _left_out(thing, numbers) > 0.5 and share < _DISTRACTION:
            yield Reason(f"Leaves out a distraction {where}.", thing.place)
        elif share < _NUISANCE:
            yield Reason(f"A distraction {where} is still in the frame.", thing.place)


def _on_rivals(things: list[Thing], numbers: np.ndarray) -> Iterator[Reason]:
    for thing in things[1:]:
        if thing.stake > _RIVAL * things[0].stake and thing.cells.sum() > 0.15 * things[0].cells.sum():
            verb = "Keeps" if _left_out(thing, numbers) < 0.5 else "Gives up"
            yield Reason(f"{verb} a second point of interest {_where(thing.place.centre, WHOLE)}.", thing.place)


def _on_trim(margins: list[tuple[str, Crop]], subject: Thing, scene: Scene) -> Iterator[Reason]:
    for where, margin in margins:
        cells = _cells_of(margin, scene)
        if not (cells & subject.cells).any() and scene.stakes[cells].mean() < _DISTRACTION * subject.stake:
            yield Reason(f"Trims a part {where} that adds little.", margin)


def _on_frame(margins: list[tuple[str, Crop]]) -> Reason:
    for where, margin in margins:
        return Reason(f"No single subject stands out; the crop trims most {where}.", margin)
    return Reason("No single subject stands out, and the scene is kept as it is.", WHOLE)


def _margins(crop: Crop, enclosure: Enclosure) -> list[tuple[str, Crop]]:
    """The strips that a crop cuts off and that are worth a word, the widest first."""
    strips = beside(enclosure.own(np.array(crop.box)).clip(0, 1))
    return [
        (_where(centres(strip), WHOLE), replace(Crop(*enclosure.in_photo(strip)), angle=enclosure.crop.angle))
        for strip in sorted(strips, key=lambda strip: -areas(strip))
        if areas(strip) > 0.06
    ]


def _cells_of(box: Crop, scene: Scene) -> np.ndarray:
    return regions(box, scene.maps.saliency.shape, scene.size) != OUTSIDE


def _where(point: tuple[float, ...] | np.ndarray, frame: Crop) -> str:
    x, y = (np.array(point) - frame.centre) / (frame.width, frame.height)
    if max(abs(x), abs(y)) < 1 / 6:
        return "near the middle"
    if abs(x) >= abs(y):
        return "on the left" if x < 0 else "on the right"
    return "at the top" if y < 0 else "at the bottom"


def _around(cells: np.ndarray) -> Crop:
    left, top, width, height = cv2.boundingRect(cells.astype(np.uint8))
    return Crop(*np.array([left, top, left + width, top + height]) / (cells.shape[::-1] * 2))
