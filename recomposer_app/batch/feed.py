"""Brings what an engine generator yields to the UI thread, item by item."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine.batch import BatchError, Control
from recomposer_app.workers import Job, Lane

_END = object()


class Feed(QObject):
    """One generator at a time. Each is read to its end, also when cancelled, so that it always tidies up."""

    got = Signal(object)
    ended = Signal(str)
    """Why it could not go on; empty if it finished or was cancelled."""

    def __init__(self, lane: Lane, parent: QObject) -> None:
        super().__init__(parent)
        self._lane = lane
        self.control = Control()
        self.running = False

    def start(self, make: Callable[[Control], Iterator[Any]]) -> None:
        self.drop()
        self.running = True
        self._fetch(_worded(make, self.control), self.control)

    def drop(self) -> None:
        """Cancel, and hear no more of it."""
        self.control.cancel()
        self.control, self.running = Control(), False

    def _fetch(self, items: Iterator[Any], control: Control) -> None:
        def take(item: object) -> None:
            is_last = item is _END or isinstance(item, str)
            if not is_last:
                self._fetch(items, control)
            if control is not self.control:
                return
            if is_last:
                self.running = False
                self.ended.emit(item if isinstance(item, str) else "")
            else:
                self.got.emit(item)

        self._lane.add(Job(control, "The batch", lambda: next(items, _END), take, lambda error: take(str(error))))


def _worded(make: Callable[[Control], Iterator[Any]], control: Control) -> Iterator[Any]:
    """A foreseen error becomes a last item: its message."""
    try:
        yield from make(control)
    except (BatchError, ValueError) as error:
        yield str(error)
