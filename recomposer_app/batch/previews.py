"""Pictures of whole photos, read when they are wanted. Only so many are kept."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from engine import Size
from recomposer_app.pictures import whole_patch
from recomposer_app.workers import Job, Lane

THUMBNAIL = QSize(184, 124)


class Previews(QObject):
    changed = Signal()

    def __init__(self, lane: Lane, kept: int, window: QWidget) -> None:
        super().__init__(window)
        self._lane, self._kept, self._window = lane, kept, window
        self._found: dict[Path, tuple[Size, QImage | None]] = {}  # least recently wanted first; None if unreadable

    def get(self, path: Path) -> QImage | None:
        return self._found[path][1] if path in self._found else None

    def want(self, paths: Iterable[Path], room: Size | None = None) -> None:
        """In this order, in place of those wanted before. Without a `room` they are thumbnails."""
        thumbnail = THUMBNAIL * self._window.devicePixelRatioF()
        room, due = room or (thumbnail.width(), thumbnail.height()), []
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
