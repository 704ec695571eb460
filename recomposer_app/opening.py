"""The ways in which photos get into the window."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from engine import PHOTO_SUFFIXES
from recomposer_app.head_start import first_index, list_photos
from recomposer_app.preferences import Preferences
from recomposer_app.session import Session
from recomposer_app.theme import RESOURCES
from recomposer_app.wording import NO_PHOTOS
from recomposer_app.workers import Job, Workers

SAMPLE = Path(str(RESOURCES / "sample.jpg"))
RECENT = 10


def pictures_folder() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation))
    return folder if folder.is_dir() else Path.home()


class Opener(QObject):
    failed = Signal(str)
    recent_changed = Signal()

    def __init__(self, window: QWidget, session: Session, preferences: Preferences, workers: Workers) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._lane = workers.lane()
        self.asked: list[Path] = []
        """The photos and folders that are open."""
        session.moved.connect(self._remember_place)

    @property
    def recent(self) -> list[Path]:
        names: list[object] = self._preferences.get("recent", [])
        return [Path(str(name)) for name in names]

    def open(self, paths: list[Path], listing: Future[list[Path]] | None = None) -> None:
        """Photos and folders. They replace those in the filmstrip. `listing` is theirs, if it was begun earlier."""
        if paths:
            show, fail = partial(self._show, paths), lambda error: self.failed.emit(str(error))
            self._lane.add(
                Job(tuple(paths), paths[0], listing.result if listing else partial(list_photos, paths), show, fail)
            )

    def open_sample(self) -> None:
        self.open([SAMPLE])

    def ask_for_photos(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(PHOTO_SUFFIXES))
        kinds = f"Photos ({patterns});;All files (*)"
        brief = QFileDialog.Option.HideNameFilterDetails
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open Photos", self._last_folder(), kinds, options=brief)
        self.open([Path(name) for name in names])

    def ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open Folder", self._last_folder()):
            self.open([Path(name)])

    def set_recent(self, paths: list[Path]) -> None:
        self._preferences.set("recent", [str(path) for path in dict.fromkeys(paths)][:RECENT])
        self.recent_changed.emit()

    def _last_folder(self) -> str:
        last = self._preferences.last_photo
        return str(last.parent if last.name else pictures_folder())

    def _show(self, asked: list[Path], photos: list[Path]) -> None:
        if not photos:
            self.failed.emit(f"{asked[0]}: {NO_PHOTOS}")
            return
        self.asked = [path.absolute() for path in asked]
        self._session.open(photos, first_index(photos, self._preferences.last_photo))
        if asked != [SAMPLE]:
            self.set_recent(self.asked[:RECENT] + self.recent)

    def _remember_place(self) -> None:
        if self._session.path not in (None, SAMPLE):
            self._preferences.set("last_photo", str(self._session.path))
