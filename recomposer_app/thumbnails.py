"""The filmstrip's pictures, read only when they come into view."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from engine import WHOLE, PhotoError, read_photo
from engine.edits import Identity
from recomposer_app.editor import Editor, Study
from recomposer_app.images import thumbnail
from recomposer_app.photo_files import Xmp, read_xmp
from recomposer_app.workers import Job, Workers

KEPT = 400  # about 90 MB


class Thumbnails(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, workers: Workers) -> None:
        super().__init__(editor)
        self._editor = editor
        self._lane = workers.lane()
        self.found: dict[Path, QImage | PhotoError] = {}
        """Least recently wanted first."""
        self._in_view: list[Path] = []
        self._unchecked: set[Path] = set()
        editor.turned.connect(self._read_again)
        editor.changed.connect(self._take_from_editor)
        editor.session.opened.connect(self._forget)

    def catch_up(self) -> None:
        """Lightroom, or a batch, may have changed the XMP of any. Each is checked when it is next in view."""
        self._unchecked = {path for path, found in self.found.items() if isinstance(found, QImage)}
        self.want(self._in_view)

    def want(self, paths: list[Path]) -> None:
        self._in_view, near = paths, self._editor.session.nearby
        for path in paths:
            if path in self.found:
                self.found[path] = self.found.pop(path)
                if path in self._unchecked and path not in near:
                    self._editor.reread_xmp(path)
            self._unchecked.discard(path)
        self._lane.want(
            Job(path, path, partial(_read, path), self._identify, partial(self._keep, path))
            for path in paths
            if path not in self.found and path not in near
        )

    def _read_again(self, path: Path) -> None:
        self.found.pop(path, None)
        self.want(self._in_view)
        self.changed.emit()

    def _forget(self) -> None:
        self.found.clear()

    def _take_from_editor(self) -> None:
        """The editor decodes the photos near the one in view anyway, and notices when their files change."""
        for file, found in self._editor.studies.items():
            self._keep(file.path, found.thumbnail if isinstance(found, Study) else found)

    def _identify(self, result: tuple[Identity, QImage, Xmp]) -> None:
        identity, image, xmp = result
        if identity.path not in self._editor.session.nearby:
            self._editor.session.photos.identify(identity)
            self._editor.keep_xmp(identity.path, xmp)
            self._keep(identity.path, image)

    def _keep(self, path: Path, found: QImage | PhotoError) -> None:
        self.found.pop(path, None)
        self.found[path] = found
        if len(self.found) > KEPT:
            del self.found[next(iter(self.found))]
        self.changed.emit()


def _read(path: Path) -> tuple[Identity, QImage, Xmp]:
    xmp, photo = read_xmp(path), read_photo(path)
    return Identity.of(path, photo), thumbnail(photo, WHOLE), xmp
