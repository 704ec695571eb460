"""Looks at one frame of a photo as a picture of its own, for both the hint and the report."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial

import numpy as np

from engine.critique.composition import ATTRIBUTES, PATTERNS, Composition
from engine.critique.hints import DIRECTIONS, TURNS, Hint, moved
from engine.critique.view import frame_pixels, outline, spectral_residual, squeezed
from engine.geometry import Crop
from engine.photo import Photo, render_crop
from engine.runtime.backend import Backend, Opinion

_SURE = 0.7
_SMALLEST = 32  # pixels a side: in fewer, nothing can be told of the framing
_FLAT = 2.0  # levels of standard deviation
_ENOUGH = 96  # pixels a side; a frame with fewer in the reduced photo is read again from its file


class Critic:
    def __init__(self, photo: Photo, backend: Backend) -> None:
        self._photo = photo
        self._opinion = lru_cache(maxsize=8)(partial(_opinion, photo, backend))

    def hint(self, crop: Crop, score: Callable[[Iterable[Crop]], list[float]]) -> Hint:
        opinion, size = self._opinion(crop), self._photo.size
        probability, way = float(opinion.probability), int(opinion.directions.argmax())
        if probability <= _SURE:
            return Hint(None, 0.0, probability, crop, inside=True)
        direction = DIRECTIONS[way]
        magnitude = round(100 * float(opinion.magnitudes[way])) / (1 if direction in TURNS else 100)
        frame = moved(crop, direction, magnitude, size)
        return Hint(direction, magnitude, probability, frame, frame.is_inside(size))

    def composition(self, crop: Crop) -> Composition:
        opinion = self._opinion(crop)
        return Composition(
            float(opinion.distribution @ np.arange(1, 6)),
            tuple(opinion.distribution.tolist()),
            dict(zip(ATTRIBUTES, opinion.attributes.tolist(), strict=True)),
            dict(zip(PATTERNS, opinion.patterns.tolist(), strict=True)),
        )


def _opinion(photo: Photo, backend: Backend, crop: Crop) -> Opinion:
    pixels, side = frame_pixels(photo.pixels, crop), min(crop.pixel_size(photo.size))
    if min(pixels.shape[:2]) < min(_ENOUGH, side / 2):
        pixels = render_crop(photo.source, crop, 4 * _ENOUGH)
    view = squeezed(pixels)
    opinion = backend.criticise(view, spectral_residual(view), outline(view, crop.ratio(photo.size)))
    is_blank = side < _SMALLEST or view[::4, ::4].std(axis=(0, 1)).max() < _FLAT
    return opinion._replace(probability=np.zeros(())) if is_blank else opinion
