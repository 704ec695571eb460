"""The public face of the engine: a photo is analysed once, and every question after that is arithmetic."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from engine.critique.composition import Composition
from engine.critique.critic import Critic
from engine.critique.hints import Hint
from engine.cropping import score_map
from engine.cropping.enclosure import Enclosure
from engine.cropping.habits import NEUTRAL, Habits, measures
from engine.cropping.levelling import find_tilt
from engine.cropping.people import WHOLE_SHARE
from engine.cropping.reasons import Reason, Thing, find_things, loss_of, reasons_for
from engine.cropping.scene import Scene
from engine.cropping.search import Search, Survey
from engine.cropping.steering import Steering
from engine.geometry import WHOLE, Aspect, Crop, Size, aspect_ratio, check_in_photo
from engine.photo import Photo, render_crop
from engine.runtime.backend import Backend
from engine.runtime.inputs import FACES_SIDE


@dataclass(frozen=True)
class Suggestion:
    crop: Crop
    score: float
    """From 1 to 5, as `Analysis.score` gives it."""
    lost: tuple[Crop, ...]
    """The main faces that this crop cannot keep whole."""
    unmet: tuple[str, ...]
    """A sentence for each wish of the `Steering` that this crop does not meet."""
    _analysis: "Analysis" = field(repr=False, compare=False)
    _within: Crop | None = field(default=None, repr=False, compare=False)

    @property
    def as_shot(self) -> bool:
        """Whether this is the uncropped photo."""
        return self.crop == WHOLE

    @property
    def warnings(self) -> tuple[Reason, ...]:
        """Who is lost, then `unmet`."""
        loss = [loss_of(np.array([face.box for face in self.lost]))] if self.lost else []
        return (*loss, *map(Reason, self.unmet))

    @cached_property
    def reasons(self) -> tuple[Reason, ...]:
        return self._analysis.reasons(self.crop, self._within)


class Analysis:
    """What one pass of the network made of a photo. `Recomposer.analyze` gives one.

    All maps cover the whole upright photo, and share one (h, w).
    """

    def __init__(self, photo: Photo, backend: Backend, habits: Callable[[], Habits | None] = lambda: None) -> None:
        """`habits` gives those of the taste that is chosen at the moment."""
        self.photo = photo
        self._habits = habits
        self._backend = backend
        self._scene = Scene(backend, photo.pixels, photo.size)
        self._critic = Critic(photo, self._scene, backend)

    @property
    def size(self) -> Size:
        """(width, height) of the upright photo, in pixels."""
        return self.photo.size

    def suggest(
        self,
        aspect: Aspect = "original",
        count: int = 5,
        *,
        steering: Steering | None = None,
        angle: float = 0.0,
        within: Crop | None = None,
    ) -> list[Suggestion]:
        """Up to `count` visibly different crops, best first, each turned by `angle`.

        There is always one. There are fewer than `count` where no more keep the main faces and meet the wishes.
        With `within`, they lie inside that crop and take its angle instead. What it cuts off is no loss of theirs.
        """
        if count < 1:
            raise ValueError(f"the number of suggestions must be 1 or more, not {count}")
        search = Search(
            self._scene, aspect_ratio(aspect, self.size), steering or Steering(), angle, within, self._habits()
        )
        return [
            Suggestion(found.crop, found.score, self.lost(found.crop, within), found.unmet, self, within)
            for found in search.best(count, self._look_closer)
        ]

    def score(self, crops: Iterable[Crop]) -> list[float]:
        """A score from 1 to 5 for each crop, by the chosen taste if there is one."""
        scores: list[float] = []
        habits = self._habits()
        for angle, group in groupby(crops, lambda crop: crop.angle):
            boxes = np.array([crop.box for crop in group])
            check_in_photo(boxes)
            plain = self._scene.score(boxes, angle)
            scores += (
                habits.scores(plain, habits.cost(measures(self._scene, boxes, angle))) if habits else plain
            ).tolist()
        return scores

    def measures(self, crops: Iterable[Crop]) -> np.ndarray:
        """(measures, n): the plain facts about each crop in which a taste is expressed."""
        return np.hstack([measures(self._scene, np.array([crop.box]), crop.angle) for crop in crops])

    def survey(self, ratio: float, angle: float) -> Survey:
        """Every candidate that some taste could choose at this aspect: what a taste is learned from."""
        return Search(self._scene, ratio, Steering(), angle, None, NEUTRAL).survey()

    def lost(self, crop: Crop, within: Crop | None = None) -> tuple[Crop, ...]:
        """The main faces that a crop does not keep whole. With `within`, only what that crop shows of them counts."""
        faces, kept = self._scene.people.main_kept(crop, Enclosure.of(within or WHOLE, self.size))
        return _crops(faces[kept < WHOLE_SHARE])

    def reasons(self, crop: Crop, within: Crop | None = None) -> tuple[Reason, ...]:
        """One to three sentences on what a crop does to the photo, or to what `within` shows, each tied to a place."""
        return reasons_for(crop, self._scene, self._things, Enclosure.of(within or WHOLE, self.size))

    def hint(self, crop: Crop = WHOLE) -> Hint:
        """How this frame should move, if at all. It shares one more pass of the network with `composition`."""
        return self._critic.hint(crop, self)

    def composition(self, crop: Crop = WHOLE) -> Composition:
        """How this frame is composed. The rating also weighs what the frame leaves out of the photo."""
        return self._critic.composition(crop)

    @property
    def saliency(self) -> np.ndarray:
        """(h, w), from 0 to 1."""
        return self._scene.maps.saliency

    @property
    def placement(self) -> np.ndarray:
        """(10, h, w), from 1 to 5: the mean score of the crops that put each point in each region."""
        return self._scene.placement

    @cached_property
    def score_map(self) -> np.ndarray:
        """(10, h, w): `placement` times `saliency`. The nine thirds in reading order, then "outside"."""
        return self.placement * self.saliency

    def heatmap(self, crop: Crop, layers: np.ndarray | None = None) -> np.ndarray:
        """(h, w): region i of the crop, taken from layer i of the score map, or of other `layers`."""
        return score_map.heatmap(self.score_map if layers is None else layers, crop, self.size)

    @cached_property
    def faces(self) -> tuple[Crop, ...]:
        return _crops(self._scene.people.faces[self._scene.people.sure])

    @cached_property
    def main_faces(self) -> tuple[Crop, ...]:
        """The faces that suggestions keep whole wherever the aspect allows."""
        return _crops(self._scene.people.main_faces)

    @cached_property
    def people(self) -> tuple[Crop, ...]:
        return _crops(self._scene.people.persons)

    @cached_property
    def tilt(self) -> float | None:
        """The `Crop.angle` that levels the photo; None without clear evidence."""
        return find_tilt(self.photo.pixels)

    @cached_property
    def _things(self) -> list[Thing]:
        return find_things(self._scene)

    def _look_closer(self, region: Crop) -> Scene:
        return Scene(
            self._backend,
            render_crop(self.photo.source, region, 2 * FACES_SIDE),
            region.pixel_size(self.size),
        )


def _crops(boxes: np.ndarray) -> tuple[Crop, ...]:
    return tuple(Crop(*box) for box in boxes)
