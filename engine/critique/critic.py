"""Looks at one frame of a photo as a picture of its own, for both the hint and the report."""

from engine.critique.composition import Composition
from engine.critique.hints import Hint
from engine.cropping.scene import Scene
from engine.geometry import Crop
from engine.photo import Photo
from engine.runtime.backend import Backend


class Critic:
    def __init__(self, photo: Photo, scene: Scene, backend: Backend) -> None:
        self._photo, self._scene, self._backend = photo, scene, backend

    def hint(self, crop: Crop) -> Hint:
        raise NotImplementedError

    def composition(self, crop: Crop) -> Composition:
        raise NotImplementedError
