"""The score of a crop that was adjusted in a review. Proposals keep no analysis, so the photo is analysed again."""

from functools import lru_cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine import Analysis, Crop, Recomposer
from recomposer_app.batch.choice import Choice
from recomposer_app.workers import Job, Lane


class Scores(QObject):
    changed = Signal()

    def __init__(self, recomposer: Recomposer, taste: str | None, lane: Lane) -> None:
        super().__init__()
        self._lane, self._analyse = lane, lru_cache(1)(partial(_analyse, recomposer, taste))
        self._found: dict[tuple[Path, Crop], float | None] = {}  # None if the photo could not be read

    def of(self, choice: Choice) -> float | None:
        """None until it has been worked out."""
        path, crop = key = choice.path, choice.crop
        known = choice.pick.score_of(crop)
        if known is None and key not in self._found:
            keep = partial(self._keep, key)
            self._lane.want([Job(key, path, lambda: self._analyse(path).score([crop])[0], keep, lambda _: keep(None))])
        return known or self._found.get(key)

    def _keep(self, key: tuple[Path, Crop], score: float | None) -> None:
        self._found[key] = score
        self.changed.emit()


def _analyse(recomposer: Recomposer, taste: str | None, path: Path) -> Analysis:
    return recomposer.with_taste(taste).analyze(path)
