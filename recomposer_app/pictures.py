"""Pixels for the screen: the whole photo at the size it is shown, and a sharper part when zoomed in."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from engine import WHOLE, Crop, PhotoError, Size, read_photo, render_crop
from recomposer_app.editor import Editor
from recomposer_app.images import to_image
from recomposer_app.photo_files import PhotoFile
from recomposer_app.workers import Job, Workers

SETTLE_MS = 100


@dataclass(frozen=True)
class Patch:
    """The pixels of an unturned region of the photo."""

    region: Crop
    image: QImage


@dataclass(frozen=True)
class Detail:
    """A request for a patch."""

    file: PhotoFile
    region: Crop
    long_edge: int


class Pictures(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, workers: Workers) -> None:
        super().__init__(editor)
        self._editor = editor
        self._lane, self._detail_lane = workers.lane(2), workers.lane()
        self._room: Size | None = None
        self._wholes: dict[PhotoFile, Patch] = {}
        self._rendered_for: dict[PhotoFile, Size] = {}
        self._wanted: Detail | None = None
        self._details: dict[Detail, Patch | None] = {}  # the last one fetched; None if that failed
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._plan)
        editor.changed.connect(self._plan)

    @property
    def patches(self) -> list[Patch]:
        """What there is of the photo in view, to be painted in this order."""
        file, study = self._editor.file, self._editor.study
        if not (file and study):
            return []
        whole = self._wholes.get(file) or Patch(WHOLE, study.thumbnail)
        return [whole, *(patch for detail, patch in self._details.items() if patch and detail.file == file)]

    def fit_to(self, room: Size) -> None:
        """Say how many device pixels there are for the whole photo."""
        if room != self._room:
            self._room = room
            self._settle.start(SETTLE_MS if self._wholes else 0)

    def sharpen(self, region: Crop | None, long_edge: int = 0) -> None:
        """Ask for a region at this many pixels, once the view is at rest. None: the whole will do."""
        file = self._editor.file
        wanted = Detail(file, region, long_edge) if file and region else None
        if wanted != self._wanted:
            self._wanted = wanted
            self._settle.start(SETTLE_MS)
        if not wanted:
            self._details = {}

    def _plan(self) -> None:
        nearby, room = self._editor.nearby, self._room
        self._wholes = {file: patch for file, patch in self._wholes.items() if file in nearby}
        self._rendered_for = {file: size for file, size in self._rendered_for.items() if file in nearby}
        if self._settle.isActive() or not room:
            return
        due = [file for file in nearby if self._rendered_for.get(file) != room]
        if due and due[0] == self._editor.file:
            due = due[:1]
        self._lane.want(self._whole_job(file, room) for file in due)
        detail = self._wanted
        is_due = detail and detail.file == self._editor.file and detail not in self._details
        self._detail_lane.want([self._detail_job(detail)] if detail and is_due else [])

    def _whole_job(self, file: PhotoFile, room: Size) -> Job[Patch]:
        keep = partial(self._keep_whole, file, room)
        # A file that cannot be read is reported by its analysis.
        return Job((file, room), file.path, partial(whole_patch, file.path, room), keep, lambda _: keep(None))

    def _keep_whole(self, file: PhotoFile, room: Size, patch: Patch | None) -> None:
        self._rendered_for[file] = room
        if patch:
            self._wholes[file] = patch
        self._plan()
        self.changed.emit()

    def _detail_job(self, detail: Detail) -> Job[Patch]:
        def fail(error: PhotoError) -> None:
            self._keep_detail(detail, None)
            self._editor.failed.emit(str(error))

        return Job(detail, detail.file.path, partial(_part, detail), partial(self._keep_detail, detail), fail)

    def _keep_detail(self, detail: Detail, patch: Patch | None) -> None:
        if self._wanted and detail.file == self._editor.file:
            self._details = {detail: patch}
            self._plan()
            self.changed.emit()


def whole_patch(path: Path, room: Size) -> Patch:
    photo = read_photo(path, min(room))
    scale = min(room[0] / photo.size[0], room[1] / photo.size[1])
    return Patch(WHOLE, to_image(render_crop(photo, WHOLE, max(1, round(max(photo.size) * scale)))))


def _part(detail: Detail) -> Patch:
    return Patch(detail.region, to_image(render_crop(detail.file.path, detail.region, detail.long_edge)))
