"""The people in a photo, and what a crop does to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.cropping.detections import detect
from engine.cropping.enclosure import Enclosure
from engine.geometry import WHOLE, Crop, Size, areas, boxes_at, centres, in_crop_axes, shares_kept, sides
from engine.runtime.backend import Maps

# Tuned on the WIDER FACE photos of the training and validation splits.
_POSSIBLE_FACE, _SURE_FACE, _CERTAIN_FACE = 0.15, 0.35, 0.55
_POSSIBLE_PERSON, _SURE_PERSON = 0.2, 0.42
_MAIN_HEIGHT = 0.053  # of the short side; boxes of faces this small come out about a tenth too high
_MAIN_SHARE = 0.45  # of the largest face's height
_MAIN_WEIGHT = 0.4  # a face that is both smallish and doubtful is preferred, not insisted on
_WARY_WEIGHT, _WARY_PRICE = 0.1, 60  # from this weight on, a head costs these points
_FACELESS = 0.1  # the weight of a head that is only inferred from a body; more, and it outbids faces that were found
WHOLE_SHARE = 0.98

_HEAD = np.array([-0.2, -0.45, 0.2, 0.25])  # hair, ears, chin and a little air, in face widths and heights
_HEAD_SHARE = 0.33  # of a person, from the top: most faces that the detector misses lie there
_KNEES, _ANKLES = 0.73, 0.94  # down a standing person


def ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return ((values - low) / (high - low)).clip(0, 1)


def _partly(kept: np.ndarray, margin: float) -> np.ndarray:
    """1 for a share kept that is `margin` or more from both all and nothing, falling to 0 at either."""
    return np.minimum(ramp(kept, 0, margin), ramp(kept, 1, 1 - margin))


def _heights(faces: np.ndarray, size: Size) -> np.ndarray:
    """As shares of the photo's short side."""
    return sides(faces)[:, 1] * size[1] / min(size)


@dataclass(frozen=True, eq=False)
class People:
    faces: np.ndarray
    """(n, 4), doubtful ones too."""
    confidences: np.ndarray
    persons: np.ndarray
    """(m, 4)."""
    size: Size

    @classmethod
    def found_in(cls, maps: Maps, size: Size) -> Self:
        faces, confidences = detect([maps.faces, maps.finer_faces], _POSSIBLE_FACE, crowding=0.35)
        persons, certainties = detect([maps.persons], _POSSIBLE_PERSON, crowding=0.75)
        # A face with neither a body nor anything salient under it is more often a leaf or a stone.
        bodies = ramp(shares_kept(persons, faces), 0.4, 0.8) * ramp(certainties, 0.1, 0.4)[:, None]
        columns, rows = (centres(faces) * maps.saliency.shape[::-1]).astype(int).T
        confidences *= 0.65 + 0.35 * np.maximum(bodies.max(axis=0, initial=0), maps.saliency[rows, columns])
        # Both heads are shy of large faces, of which they saw few.
        confidences *= 1 + 0.3 * ramp(_heights(faces, size), 0.1, 0.3)
        return cls(faces, confidences, persons[certainties >= _SURE_PERSON], size)

    def without(self, region: np.ndarray) -> Self:
        """Everyone who is not mostly inside a (4,) region."""
        faces, persons = (shares_kept(region[None], boxes)[0] < 0.5 for boxes in (self.faces, self.persons))
        return type(self)(self.faces[faces], self.confidences[faces], self.persons[persons], self.size)

    def inside(self, enclosure: Enclosure) -> Self:
        """What an enclosure shows of everyone, in its own fractions. A face that it mostly cuts off is gone."""
        if enclosure.crop == WHOLE:
            return self
        faces, persons = enclosure.around(self.faces), enclosure.around(self.persons)
        shown, present = areas(faces.clip(0, 1)) >= 0.5 * areas(faces), areas(persons.clip(0, 1)) > 0
        size = enclosure.crop.pixel_size(self.size)
        return type(self)(faces[shown].clip(0, 1), self.confidences[shown], persons[present].clip(0, 1), size)

    @property
    def sure(self) -> np.ndarray:
        return self.confidences >= _SURE_FACE

    @cached_property
    def _prominence(self) -> np.ndarray:
        """(n,) each face's height over the least that a main face has."""
        heights = _heights(self.faces, self.size)
        return heights / max(_MAIN_HEIGHT, _MAIN_SHARE * heights[self.sure].max(initial=0))

    @cached_property
    def main(self) -> np.ndarray:
        """(n,) which faces must be kept. The others are doubtful, or belong to the background."""
        return self.sure & (self._prominence >= 1) & (self._weights >= _MAIN_WEIGHT)

    @property
    def main_faces(self) -> np.ndarray:
        return self.faces[self.main]

    @cached_property
    def _weights(self) -> np.ndarray:
        """(n,) from 0 to 1: how likely each is a main face."""
        return ramp(self.confidences, _POSSIBLE_FACE, _CERTAIN_FACE) * ramp(self._prominence, 0.8, 1.4)

    @cached_property
    def heads(self) -> np.ndarray:
        """(n, 4) faces with their headroom, as far as the photo has it."""
        return (self.faces + _HEAD * np.tile(sides(self.faces), 2)).clip(0, 1)

    def kept(self, crops: np.ndarray, angle: float, things: np.ndarray) -> np.ndarray:
        """(crops, things) shares kept."""
        return shares_kept(*in_crop_axes(crops, things, angle, self.size))

    def to_keep(self, room: np.ndarray) -> np.ndarray:
        """(n, 4) main faces. One that is larger than the (width, height) of `room` is trimmed to eyes and mouth."""
        return boxes_at(centres(self.main_faces), np.minimum(sides(self.main_faces), 0.97 * room))

    def main_kept(self, crop: Crop, enclosure: Enclosure) -> tuple[np.ndarray, np.ndarray]:
        """The (n, 4) main faces of the photo as far as an enclosure shows them, and the share of each in one crop."""
        people, own = self.inside(enclosure), enclosure.own(np.array([crop.box]))
        kept = people.kept(own, crop.angle - enclosure.crop.angle, people.main_faces)[0]
        return enclosure.in_photo(people.main_faces), kept

    def faces_lost(self, crops: np.ndarray, angle: float, room: np.ndarray) -> np.ndarray:
        """For each crop, how many main faces it loses.

        Large and certain ones count more, a cut one more than two that are absent, and losing all is worst.
        """
        kept = self.kept(crops, angle, self.to_keep(room))
        harm = np.select([kept >= WHOLE_SHARE, kept > 1 - WHOLE_SHARE], [0, 2.5], 1)
        weights = (np.sqrt(self._prominence) * self._weights**2)[self.main]
        return harm @ weights + 2 * weights.sum() * (kept.max(axis=1, initial=0) < WHOLE_SHARE)

    def cut_face(self, crops: np.ndarray, angle: float) -> np.ndarray:
        """For each crop, from 0 to 1, how badly its edge runs through a face."""
        kept = self.kept(crops, angle, self.faces)
        return (_partly(kept, 0.2) * self._weights).max(axis=1, initial=0)

    def awkwardness(self, crops: np.ndarray, angle: float, wary: bool = False) -> np.ndarray:
        """For each crop, in points of score: possible faces lost, heads without room, and bodies cut badly.

        If `wary`, even a merely possible head outweighs any difference in score.
        """
        missing = ramp(self.kept(crops, angle, self.faces), 1, 0.9) @ self._weights
        heads = self.kept(crops, angle, self.heads)
        cramped = (_partly(heads, 0.15) * self._weights).max(axis=1, initial=0)
        points = 4 * missing + cramped + self._cut_bodies(crops, angle)
        if wary:
            possible, weights = self._possible_heads
            points += _WARY_PRICE * ramp(self.kept(crops, angle, possible), 1, 0.9) @ weights
        return points

    @cached_property
    def _possible_heads(self) -> tuple[np.ndarray, np.ndarray]:
        """(n, 4) boxes and (n,) weights: the heads, and the top of each large person in whom no face was found."""
        weights = ramp(self._weights, 0, _WARY_WEIGHT)
        faceless = (shares_kept(self.persons, self.faces) * weights).max(axis=1, initial=0) < 0.9
        tops = self.persons[faceless]
        tops[:, 3] = tops[:, 1] + _HEAD_SHARE * sides(tops)[:, 1]
        return np.concatenate([self.heads, tops]), np.concatenate([weights, _FACELESS * self._statures[faceless]])

    @cached_property
    def _statures(self) -> np.ndarray:
        """(m,) from 0, for a person in the background, to 1."""
        heights = sides(self.persons)[:, 1]
        return ramp(heights / heights.max(initial=0.3), 0.3, 0.7)

    def _cut_bodies(self, crops: np.ndarray, angle: float) -> np.ndarray:
        if not len(self.persons):
            return np.zeros(len(crops))
        extents = sides(self.persons) * self.size
        upright = (extents[:, 1] > 2 * extents[:, 0]) & (self.persons[:, 3] < 0.985)
        crops, persons = in_crop_axes(crops, self.persons, angle, self.size)
        # Where each of the crop's edges falls on each person: 0 at their left or top, 1 at their right or bottom.
        edges = (crops[:, None] - np.tile(persons[:, :2], 2)) / np.tile(sides(persons), 2)
        left, top, right, bottom = np.moveaxis(edges.clip(0, 1), -1, 0)
        across, present = right - left, ramp((right - left) * (bottom - top), 0.02, 0.2)
        sliced = np.minimum(ramp(across, 0.03, 0.2), ramp(across, 0.97, 0.6)) * ramp(bottom - top, 0, 0.2)
        beheaded = ramp(top, 0.01, 0.08) * present
        at_joint = np.maximum(ramp(abs(bottom - _KNEES), 0.06, 0.02), ramp(abs(bottom - _ANKLES), 0.055, 0.03))
        return ((0.3 * sliced + 0.8 * beheaded + 0.25 * at_joint * upright * present) * self._statures).max(axis=1)
