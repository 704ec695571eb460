"""Pictures of whole photos, read when they are wanted. Only so many are kept."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from engine import Size
from recomposer_app.images import THUMBNAIL_EDGE
from recomposer_app.pictures import whole_patch
from recomposer_app.workers import Job, Lane


class Previews(QObject):
    changed = Signal()

    def __init__(self, lane: Lane, kept: int, parent: QObject) -> None:
        super().__init__(parent)
        self._lane, self._kept = lane, kept
        self._found: dict[Path, tuple[Size, QImage | None]] = {}  # least recently wanted first; None if unreadable

    def __len__(self) -> int:
        return len(self._found)

    def get(self, path: Path) -> QImage | None:
        return self._found[path][1] if path in self._found else None

    def want(self, paths: Iterable[Path], room: Size = (THUMBNAIL_EDGE, THUMBNAIL_EDGE)) -> None:
        """In this order, in place of those wanted before."""
        due = []
        for path in list(paths)[: self._kept]:
            if path in self._found:
                self._found[path] = self._found.pop(path)
            if path not in self._found or self._found[path][0] != room:
                due.append(path)
        self._lane.want(self._job(path, room) for path in due)

    def clear(self) -> None:
        self.want([])
        self._found.clear()

    def _job(self, path: Path, room: Size) -> Job[QImage]:
        keep = partial(self._keep, path, room)
        return Job((path, room), path, lambda: whole_patch(path, room).image, keep, lambda _: keep(None))

    def _keep(self, path: Path, room: Size, image: QImage | None) -> None:
        self._found[path] = room, image
        if len(self._found) > self._kept:
            del self._found[next(iter(self._found))]
        self.changed.emit()
