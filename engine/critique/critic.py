"""Looks at one frame of a photo as a picture of its own, for both the hint and the report."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from engine.critique.composition import ATTRIBUTES, PATTERNS, Composition
from engine.critique.hints import DIRECTIONS, LEAST, TURNS, Hint, moved
from engine.critique.view import SIDE, frame_pixels, outline, spectral_residual, squeezed
from engine.cropping.scene import Scene
from engine.geometry import MAX_RATIO, WHOLE, Crop, Size, boxes_at, check_in_photo, fit_inside, iou, sides
from engine.photo import Photo, render_crop
from engine.runtime.backend import Backend, Opinion

if TYPE_CHECKING:
    from engine.analysis import Analysis

# Tuned on the validation split: the first three on moved views, the last on voted pairs and rated views.
_SURE = 0.65
_PRIORS = np.array([1.4, 1.4, 1, 1, 3, 2, 1, 1])  # of each direction
_BOLDNESS = 1.5
_CONTEXT = 1.3  # log odds of each step up in rating, for each point of crop score

_RATINGS = np.arange(1, 6)
_SAME = 0.97  # IoU
_SMALLEST = 32  # pixels a side: in fewer, nothing can be told of the framing
_FLAT = 2.0  # levels of standard deviation
_ENOUGH = 96  # pixels a side; a frame with fewer in the reduced photo is read again from its file


class Critic:
    def __init__(self, photo: Photo, scene: Scene, backend: Backend) -> None:
        self._photo, self._scene = photo, scene
        self._opinion = lru_cache(maxsize=8)(partial(_opinion, photo, backend))

    def hint(self, crop: Crop, ranker: "Analysis") -> Hint:
        """The adjuster's move, unless the ranker knows better: it sees past the frame, and the user's taste."""
        opinion, size = self._opinion(crop), self._photo.size
        hint = _hint_from(opinion, crop, size)
        if hint.direction and (_is_worse(hint, crop, ranker) or _is_first_choice(crop, ranker)):
            return _stay(hint.probability, crop, size)
        return hint

    def composition(self, crop: Crop) -> Composition:
        opinion = self._opinion(crop)
        odds = opinion.distribution * np.exp(_CONTEXT * self._gain_of(crop) * _RATINGS)
        return Composition(
            float(odds @ _RATINGS / odds.sum()),
            tuple((odds / odds.sum()).tolist()),
            dict(zip(ATTRIBUTES, opinion.attributes.tolist(), strict=True)),
            dict(zip(PATTERNS, opinion.patterns.tolist(), strict=True)),
        )

    def _gain_of(self, crop: Crop) -> float:
        """The crop's score less that of the best full-size crop of its shape and angle.

        A frame alone does not show what it has lost, and people who compare two crops see that.
        """
        if crop == WHOLE:
            return 0.0
        largest = sides(np.array([crop.box])) / max(crop.width, crop.height)
        rivals = boxes_at(largest / 2 + np.linspace(0, 1, 5)[:, None] * (1 - largest), largest)
        rivals = fit_inside(rivals, crop.angle, self._photo.size)
        own, *others = self._scene.score(np.vstack([crop.box, rivals]), crop.angle)
        return float(own - max(others))


def _hint_from(opinion: Opinion, crop: Crop, size: Size) -> Hint:
    probability, beliefs = float(opinion.probability), opinion.directions * _PRIORS
    if probability <= _SURE:
        return _stay(probability, crop, size)
    way = int(beliefs.argmax())
    # The less sure the direction, the shorter the step: a long one the wrong way costs more than a short one gains.
    share = min(1.0, _BOLDNESS * probability * beliefs[way] / beliefs.sum())
    hundredths = round(100 * max(LEAST, share * float(opinion.magnitudes[way])))
    magnitude = hundredths / (1 if DIRECTIONS[way] in TURNS else 100)
    frame = moved(crop, DIRECTIONS[way], magnitude, size)
    if DIRECTIONS[way] in TURNS and abs(frame.angle - crop.angle) < magnitude - 1e-6:  # past the limit of a crop
        return _stay(probability, crop, size)
    return Hint(DIRECTIONS[way], magnitude, probability, frame, frame.is_inside(size))


def _stay(probability: float, crop: Crop, size: Size) -> Hint:
    return Hint(None, 0.0, probability, crop, crop.is_inside(size))


def _is_worse(hint: Hint, crop: Crop, ranker: "Analysis") -> bool:
    """Whether following the hint would lose a face or lower the score, which does not see a turn."""
    if hint.direction == "zoom-out" and not hint.inside:  # that frame cannot be scored, but the opposite one can
        own, tighter = ranker.score([crop, moved(crop, "zoom-in", hint.magnitude, ranker.size).fitted(ranker.size)])
        return tighter > own
    if not hint.inside:
        return False
    before, after = ranker.score([crop, hint.frame])
    return (after < before and hint.direction not in TURNS) or not {*ranker.lost(hint.frame)} <= {*ranker.lost(crop)}


def _is_first_choice(crop: Crop, ranker: "Analysis") -> bool:
    """Whether the ranker cut this crop out. The whole photo can be the best crop and still be a poor shot."""
    ratio = crop.ratio(ranker.size)
    if crop == WHOLE or not 1 / MAX_RATIO <= ratio <= MAX_RATIO:
        return False
    (best,) = ranker.suggest(ratio, 1, angle=crop.angle)
    return bool(iou(np.array([crop.box]), np.array([best.crop.box]))[0, 0] > _SAME)


def _opinion(photo: Photo, backend: Backend, crop: Crop) -> Opinion:
    check_in_photo(np.array([crop.box]))
    pixels, side = frame_pixels(photo.pixels, crop), min(crop.pixel_size(photo.size))
    if (held := min(pixels.shape[:2])) < min(_ENOUGH, side / 2) and crop.is_inside(photo.size):
        pixels = render_crop(photo.source, crop, SIDE * max(pixels.shape[:2]) // held)
    view = squeezed(pixels)
    opinion = backend.criticise(view, spectral_residual(view), outline(view, crop.ratio(photo.size)))
    is_blank = side < _SMALLEST or view[::4, ::4].std(axis=(0, 1)).max() < _FLAT
    return opinion._replace(probability=np.zeros(())) if is_blank else opinion
