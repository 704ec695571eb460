"""Finds the best crops of a scene at one aspect.

Three things decide, in this order. A *breach* (a wish not met, a main face lost) rules a crop out unless every
crop has as much. Among the rest, *merit* is the score less what is awkward. The best few are then refined.
A taste changes the score, and so has no say in what is ruled out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.cropping import candidates
from engine.cropping.enclosure import Enclosure
from engine.cropping.habits import Habits, measures
from engine.cropping.scene import Scene
from engine.cropping.steering import TIGHTEST, Steering
from engine.cropping.wishes import Wishes
from engine.geometry import (
    WHOLE,
    Crop,
    areas,
    bounds,
    boxes_at,
    centres,
    fit_inside,
    iou,
    largest_crop,
    sides,
    size_at,
    within,
)

# In points of score, tuned on the validation splits.
_REAL_GAIN = 0.04  # by which any crop must beat the photo as shot
_PIXELS = 0.4  # what all the pixels of the largest crop are worth; this also steadies the choice among near ties
# Suggestions overlap by less than the first; the second applies where faces leave no choice.
_ALIKE = (0.75, 0.85)
_REFINEMENT = ((3, 0.06), (1, 0.03), (1, 0.015))  # (how many crops, by what step)
_SAME_BREACH = 0.05
_ANCHORS = 3  # where not everyone fits, windows are also moved onto this many single faces
_CLOSE_UP = 0.6  # the scale that a very tight crop has in the region that is analysed again
_UNSEEN = 1e6  # a crop outside that region ranks below all those inside it, however awkward they are
_FREE_STRETCHES = (0.6, 0.8, 1.0, 1.25)
_HOPELESS = 1.5  # a crop that starts this far behind another under a taste is not put to the network,
_HOPEFUL = 48  # unless it is among this many foremost


@dataclass(frozen=True)
class Found:
    crop: Crop
    score: float
    unmet: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Survey:
    """The candidates at one aspect, with all that is needed to rank them under any habits."""

    boxes: np.ndarray
    """(n, 4)."""
    scores: np.ndarray
    """(n,) without a taste."""
    extras: np.ndarray
    """(n,) what merit adds to the score."""
    measures: np.ndarray
    """(measures, n)."""


class Search:
    """Its boxes are the enclosure's own, so that a crop to stay within is searched just as a whole photo is."""

    def __init__(
        self,
        scene: Scene,
        ratio: float | None,
        steering: Steering,
        angle: float,
        inside: Crop | None,
        habits: Habits | None,
    ) -> None:
        self._scene, self._steering, self._habits = scene, steering, habits
        self._enclosure = enclosure = Enclosure.of(inside or WHOLE, scene.size)
        self._angle, self._own_angle = (inside.angle, 0.0) if inside else (angle, angle)
        self._keep_aspect = ratio is not None
        ratio = ratio or enclosure.crop.ratio(scene.size)
        own_ratio = ratio * enclosure.crop.height / enclosure.crop.width
        self._largest = sides(np.array(largest_crop(own_ratio, scene.size, self._own_angle).box))
        # Another program's crop has its aspect only to the nearest pixel.
        pixels = enclosure.crop.pixel_size(scene.size)
        self._whole_area = self._largest.prod() if inside and size_at(ratio, max(pixels)) == pixels else 1.0
        self._wishes = Wishes(steering, scene, self._angle, (self._largest * enclosure.extent).prod())
        self._people = scene.people.inside(enclosure)
        if steering.leave_out:
            self._people = self._people.without(self._region(steering.leave_out))
        self._close_up: tuple[Crop, Scene] | None = None
        self._boxes, self._table = np.empty((0, 4)), np.empty((0, 3))  # breach, score, merit

    def best(self, count: int, look_closer: Callable[[Crop], Scene]) -> list[Found]:
        """Up to `count` visibly different crops, best first. `look_closer` analyses a region of the photo."""
        self._consider(self._candidates())
        if self._steering.scale and self._steering.scale < min(candidates.SCALES):
            self._move_in(look_closer)
        for leaders, step in _REFINEMENT:
            leading = self._boxes[self._distinct(np.argsort(-self._table[:, 2], kind="stable"), leaders)]
            self._consider(candidates.neighbours(leading, step, self._keep_aspect))

        _, scores, merits = self._table.T
        order = np.argsort(-merits, kind="stable")
        chosen = self._distinct(order[scores[order] <= scores[order[0]]], count)
        chosen.sort(key=lambda index: -scores[index])
        placed = self._enclosure.in_photo(self._boxes)
        return [
            Found(
                self._enclosure.crop
                if self._is_whole(self._boxes[i])
                else replace(Crop(*placed[i]), angle=self._angle),
                float(scores[i]),
                self._wishes.unmet(placed[i]),
            )
            for i in chosen
        ]

    def survey(self) -> Survey:
        self._consider(self._candidates(candidates.ALL_SCALES))
        _, scores, merits = self._table.T
        return Survey(self._boxes, scores, merits - scores, measures(self._scene, self._boxes, self._angle))

    def _is_whole(self, boxes: np.ndarray) -> np.ndarray:
        return areas(boxes) > self._whole_area - 1e-9

    def _region(self, region: Crop) -> np.ndarray:
        return self._enclosure.around(np.array([region.box]))[0].clip(0, 1)

    def _candidates(self, scales: tuple[float, ...] = candidates.SCALES) -> np.ndarray:
        steering, people = self._steering, self._people
        scales = (*scales, *([steering.scale] if steering.scale else []))
        groups = [candidates.sliding_windows(self._largest, scales) if self._keep_aspect else candidates.free_windows()]
        shapes = [self._largest] if self._keep_aspect else self._largest * np.power.outer(_FREE_STRETCHES, (0.5, -0.5))
        if steering.scale and not self._keep_aspect:
            groups += [candidates.sliding_windows(np.minimum(shape * steering.scale, 1), [1]) for shape in shapes]
        if self._habits and self._habits.tightest < min(candidates.SCALES):
            subject = self._enclosure.own(np.array([self._scene.subject.x, self._scene.subject.y] * 2))[:2]
            groups += [candidates.close_windows(shape, self._habits.tightest, subject) for shape in shapes]
        if steering.leave_out:
            for strip in candidates.beside(self._region(steering.leave_out)):
                room = self._largest / sides(strip) if self._keep_aspect else np.ones(2)
                groups.append(candidates.inside(strip, candidates.sliding_windows(room / room.max(), (1, 0.9, 0.75))))
        windows = np.concatenate(groups)

        musts = [self._region(steering.keep)[None]] if steering.keep else []
        targets = list(musts)
        if people.main.any():
            faces, heads = people.to_keep(self._largest), people.heads[people.main]
            targets += [np.concatenate([*musts, boxes]) for boxes in (faces, heads)]
            if (sides(bounds(heads)) > self._largest * (steering.scale or 1)).any():
                targets += list(faces[:_ANCHORS, None])
                # Not everyone fits, so the edges must be able to fall between people.
                scales = tuple(share * (steering.scale or 1) for share in (1, 0.9, 0.8))
                groups.append(candidates.sliding_windows(self._largest, scales, candidates.STRIDE / 8))
        return np.concatenate(groups + [candidates.moved_to_hold(windows, bounds(target)) for target in targets])

    def _consider(self, boxes: np.ndarray) -> None:
        """Add crops to those known, keeping only the ones with the least breach. No other is scored."""
        boxes = fit_inside(boxes, self._own_angle, self._scene.size)
        boxes[self._is_whole(boxes)] = WHOLE.box
        boxes = boxes[np.unique(boxes.round(3) @ [1e12, 1e8, 1e4, 1], return_index=True)[1]]
        breaches = self._people.faces_lost(boxes, self._own_angle, self._largest)
        breaches += self._wishes.breach(self._enclosure.in_photo(boxes))
        limit = min(breaches.min(), self._table[:, 0].min(initial=np.inf)) + _SAME_BREACH
        boxes, breaches = boxes[breaches <= limit], breaches[breaches <= limit]
        extras = self._extras(boxes)
        hopeful, scores = self._scores(self._enclosure.in_photo(boxes), extras)
        known, added = self._table[:, 0] <= limit, np.stack([breaches[hopeful], scores, scores + extras[hopeful]], 1)
        self._boxes = np.concatenate([self._boxes[known], boxes[hopeful]])
        self._table = np.concatenate([self._table[known], added])

    def _scores(self, placed: np.ndarray, extras: np.ndarray) -> tuple[np.ndarray | slice, np.ndarray]:
        """Which of (n, 4) crops of the photo are worth scoring, and their scores."""
        if not self._habits:
            return slice(None), self._scene.score(placed, self._angle)
        cost = self._habits.cost(measures(self._scene, placed, self._angle))
        handicap = cost - extras
        hopeful = handicap <= np.sort(handicap)[:_HOPEFUL].max(initial=handicap.min(initial=np.inf) + _HOPELESS)
        return hopeful, self._habits.scores(self._scene.score(placed[hopeful], self._angle), cost[hopeful])

    def _extras(self, boxes: np.ndarray) -> np.ndarray:
        """(n,) what merit adds to the score."""
        placed = self._enclosure.in_photo(boxes)
        # A taste spreads the scores further than the network does, and would outbid the usual price of a face.
        extras = -self._people.awkwardness(boxes, self._own_angle, wary=self._habits is not None)
        extras -= 3 * self._wishes.busyness(placed)
        if self._close_up:
            region, scene = self._close_up
            seen = within(region, placed)
            in_view = (seen.min(axis=1) > -0.02) & (seen.max(axis=1) < 1.02)
            closer = scene.score(seen[in_view], self._angle) - scene.people.awkwardness(seen[in_view], self._angle)
            extras[in_view] += 2 * closer
            extras[~in_view] -= _UNSEEN
        if self._keep_aspect:
            extras += _PIXELS * areas(boxes) / self._largest.prod()
        return extras + _REAL_GAIN * self._is_whole(boxes)

    def _move_in(self, look_closer: Callable[[Crop], Scene]) -> None:
        """The network knows little of crops under half the frame, so the region around the best gets its own pass."""
        best = self._enclosure.in_photo(self._boxes)[self._table[:, 2].argmax()]
        extent = np.minimum(np.maximum(sides(best) / _CLOSE_UP, TIGHTEST), 1)
        region = fit_inside(boxes_at(centres(best), extent)[None], 0, self._scene.size)[0]
        self._close_up = Crop(*region), look_closer(Crop(*region))
        windows = candidates.sliding_windows(sides(best) / sides(region), [1], candidates.STRIDE / 2)
        boxes = np.concatenate([self._boxes, self._enclosure.own(candidates.inside(region, windows))])
        self._boxes, self._table = self._boxes[:0], self._table[:0]
        self._consider(boxes)

    def _distinct(self, order: np.ndarray, count: int) -> list[int]:
        """The first `count` of the known crops, in this order, that differ visibly from those before them."""
        chosen: list[int] = []
        likeness = np.zeros(len(order))
        for alike in _ALIKE:
            while len(chosen) < count and (likeness < alike).any():
                chosen.append(int(order[(likeness < alike).argmax()]))
                likeness = np.maximum(likeness, iou(self._boxes[order], self._boxes[chosen[-1:]])[:, 0])
        return chosen
