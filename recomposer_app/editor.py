"""Keeps the session supplied with analyses and suggestions, for the photo in view and its neighbours."""

from collections import Counter
from collections.abc import Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from engine import WHOLE, Analysis, PhotoError, Recomposer, Suggestion
from engine.edits import Identity
from engine.lightroom import Settings
from recomposer_app import reframing
from recomposer_app.images import thumbnail
from recomposer_app.photo_files import PhotoFile, Xmp, read_xmp
from recomposer_app.photos import Request
from recomposer_app.session import Session
from recomposer_app.workers import Job, Workers

SUGGESTIONS = 5
LEVEL_ENOUGH = 0.05  # degrees


@dataclass(frozen=True)
class Study:
    """An analysed photo, with its thumbnail as shot and what its XMP said then."""

    analysis: Analysis
    identity: Identity
    thumbnail: QImage
    xmp: Xmp


@dataclass(frozen=True)
class Ranking:
    request: Request
    suggestions: tuple[Suggestion, ...] = ()
    thumbnails: tuple[QImage, ...] = ()


class Editor(QObject):
    changed = Signal()
    """Anything but a drag: the photo, its crop, its analysis or its suggestions."""
    rescored = Signal()
    """The crop moved, by a drag too."""
    turned = Signal(object)
    """The path of a photo that another program has turned or flipped. Its pictures are out of date."""
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, recomposer: Recomposer, session: Session, workers: Workers) -> None:
        super().__init__()
        self.recomposer, self.session = recomposer, session
        self.nearby: list[PhotoFile] = []
        """The files of `Session.nearby`. Nothing is cached for any other."""
        self.score = self.score_as_shot = 0.0
        self.head_start: Future[Analysis] | None = None
        """An analysis that was begun before the window was there."""
        self.broken_xmp: dict[Path, PhotoError] = {}
        self.studies: dict[PhotoFile, Study | PhotoError] = {}
        self._rankings: dict[PhotoFile, Ranking] = {}
        self._orientations: dict[Path, Hashable] = {}  # when the pixels were read
        self._turns = Counter[Path]()
        self._to_level: PhotoFile | None = None
        self._taste = 0
        self._analysing, self._suggesting, self.rereading = workers.lane(2), workers.lane(), workers.lane()
        session.moved.connect(self.look_at_files)
        session.changed.connect(self._update)
        session.dragged.connect(self._rescore)

    @property
    def file(self) -> PhotoFile | None:
        return self.nearby[0] if self.nearby else None

    @property
    def study(self) -> Study | None:
        found = self.studies.get(self.file) if self.file else None
        return found if isinstance(found, Study) else None

    @property
    def error(self) -> PhotoError | None:
        found = self.studies.get(self.file) if self.file else None
        return found if isinstance(found, PhotoError) else None

    @property
    def ranking(self) -> Ranking | None:
        """The suggestions for the aspect, steering and angle in force; None while they are on their way."""
        return self._ranking_of(self.file) if self.file and self.study else None

    @property
    def suggestion(self) -> Suggestion | None:
        """The suggestion that the crop is, if it is one."""
        suggestions = self.ranking.suggestions if self.ranking else ()
        return next((one for one in suggestions if reframing.same(one.crop, self.session.framing.crop)), None)

    @property
    def settled(self) -> bool:
        """Whether the crop on show is more than a stand-in, and is not about to be levelled."""
        return bool(self.study and not self._to_level and (self.ranking or self.session.framing.is_users))

    def look_at_files(self) -> None:
        """See which files are near, and whether another program has changed them."""
        self.nearby = [PhotoFile.at(path, self._turns[path]) for path in self.session.nearby]
        self.studies = {file: found for file, found in self.studies.items() if file in self.nearby}
        self._rankings = {file: found for file, found in self._rankings.items() if file in self.nearby}
        if self._to_level != self.file:
            self._to_level = None
        self._update()

    def catch_up(self) -> None:
        """Look for what other programs have changed. Lightroom rewrites a sidecar and leaves the photo alone."""
        self.look_at_files()
        for file, found in self.studies.items():
            if isinstance(found, Study):
                self.reread_xmp(file.path)

    def reread_xmp(self, path: Path) -> None:
        follow, fail = partial(self._follow_xmp, path), partial(self._keep_settings, path)
        self.rereading.add(Job(path, path, partial(read_xmp, path), follow, fail))

    def keep_xmp(self, path: Path, xmp: Xmp) -> None:
        """For XMP that was read along with the pixels."""
        self._orientations[path] = xmp.orientation
        self._keep_settings(path, xmp.settings)

    def follow_taste(self) -> None:
        """Rank again, now that the Recomposer has another taste."""
        self._taste += 1
        self._update()

    def take(self, rank: int) -> None:
        if self.ranking and rank < len(self.ranking.suggestions):
            self.session.take(self.ranking.suggestions[rank].crop, "Suggestion")

    def level(self) -> None:
        if self.session.limit:
            self.said.emit("This crop keeps the angle of the Lightroom crop. Release that to turn it.")
        else:
            self._to_level = self.file
            self._update()

    def _follow_xmp(self, path: Path, xmp: Xmp) -> None:
        """The crop of a turned photo does not fit the old picture, so it waits for the new one."""
        if xmp.orientation == self._orientations.get(path):
            self._keep_settings(path, xmp.settings)
        else:
            self._turns[path] += 1
            self.look_at_files()
            self.turned.emit(path)

    def _keep_settings(self, path: Path, found: Settings | PhotoError) -> None:
        was_broken = self.broken_xmp.pop(path, None)
        if isinstance(found, PhotoError):
            self.broken_xmp[path] = found
        self.session.photos.hold(path, found if isinstance(found, Settings) else Settings())
        if was_broken or path in self.broken_xmp:
            self.changed.emit()

    def _request_for(self, file: PhotoFile) -> Request:
        return replace(self.session.photos.request_for(file.path), taste=self._taste)

    def _ranking_of(self, file: PhotoFile) -> Ranking | None:
        ranking = self._rankings.get(file)
        return ranking if ranking and ranking.request == self._request_for(file) else None

    def _update(self) -> None:
        for file in self.nearby:
            if (ranking := self._ranking_of(file)) and ranking.suggestions:
                self.session.photos.offer(file.path, ranking.suggestions[0].crop)
        # The neighbours wait until the photo in view is done: on few cores they would slow it down.
        files = self.nearby if self.file in self.studies else self.nearby[:1]
        self._analysing.want(self._study_job(file) for file in files if file not in self.studies)
        self._suggesting.want(self._suggestion_jobs())
        self._rescore()
        self.changed.emit()

    def _rescore(self) -> None:
        if self.study:
            self.score, self.score_as_shot = self.study.analysis.score([self.session.crop, WHOLE])
        self.rescored.emit()

    def _study_job(self, file: PhotoFile) -> Job[Study]:
        keep = partial(self._keep_study, file)
        early, self.head_start = self.head_start, None
        return Job(file, file.path, partial(_study, self.recomposer, file.path, early), keep, keep)

    def _suggestion_jobs(self) -> Iterator[Job[Any]]:
        for file in self.nearby:
            study = self.studies.get(file)
            if not isinstance(study, Study):
                continue
            if file == self._to_level:
                measure = partial(getattr, study.analysis, "tilt")
                yield Job(file, file.path, measure, partial(self._level, file), self._give_up_levelling)
            if not self._ranking_of(file):
                request = self._request_for(file)
                rank, keep = partial(_rank, study.analysis, request), partial(self._keep_ranking, file)
                yield Job((file, request), file.path, rank, keep, partial(self._give_up_ranking, file, request))

    def _keep_study(self, file: PhotoFile, found: Study | PhotoError) -> None:
        if file in self.nearby:
            self.studies[file] = found
            if isinstance(found, Study):
                self.session.photos.identify(found.identity)
                self.keep_xmp(file.path, found.xmp)
        self._update()

    def _keep_ranking(self, file: PhotoFile, ranking: Ranking) -> None:
        if file in self.studies and not self._ranking_of(file):
            self._rankings[file] = ranking
        self._update()

    def _give_up_ranking(self, file: PhotoFile, request: Request, error: PhotoError) -> None:
        if file == self.file:
            self._report(error)
        self._keep_ranking(file, Ranking(request))

    def _level(self, file: PhotoFile, tilt: float | None) -> None:
        if file != self._to_level:
            return
        self._to_level = None
        if tilt is None:
            self.said.emit("No clear horizon or upright lines to level by. Turn the crop by its round handle.")
        elif abs(tilt - self.session.crop.angle) < LEVEL_ENOUGH:
            self.said.emit("This is level already.")
        else:
            self.session.level(tilt)
            self.said.emit(f"Levelled by {abs(tilt):.1f}°.")
        self._update()

    def _give_up_levelling(self, error: PhotoError) -> None:
        self._to_level = None
        self._report(error)
        self._update()

    def _report(self, error: PhotoError) -> None:
        self.failed.emit(str(error))


def _study(recomposer: Recomposer, path: Path, early: Future[Analysis] | None) -> Study:
    xmp = read_xmp(path)
    is_ready = early and not early.exception() and early.result().photo.source == path
    analysis = early.result() if early and is_ready else recomposer.analyze(path)
    return Study(analysis, Identity.of(path, analysis.photo), thumbnail(analysis.photo, WHOLE), xmp)


def _rank(analysis: Analysis, request: Request) -> Ranking:
    suggestions = analysis.suggest(
        request.aspect, SUGGESTIONS, steering=request.steering, angle=request.angle, within=request.within
    )
    thumbnails = [thumbnail(analysis.photo, suggestion.crop) for suggestion in suggestions]
    _ = suggestions[0].reasons  # worked out here, not when the panel first asks
    return Ranking(request, tuple(suggestions), tuple(thumbnails))
