"""The only place where threads meet Qt."""

import logging
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine import PhotoError

T = TypeVar("T")


@dataclass(frozen=True)
class Job(Generic[T]):
    """`work` runs on a worker; then `done` or `failed` runs on the UI thread."""

    key: Hashable
    """Jobs with equal keys do the same thing."""
    about: Path | str
    """What to name when the work fails in a way that the engine did not foresee."""
    work: Callable[[], T]
    done: Callable[[T], object]
    failed: Callable[[PhotoError], object]


class Lane(QObject):
    """A few threads, and a waiting list that its owner may rewrite at any time."""

    idle = Signal()
    _finished = Signal(object, object)

    def __init__(self, threads: int, parent: QObject) -> None:
        super().__init__(parent)
        self._threads = threads
        self._pool: ThreadPoolExecutor | None = ThreadPoolExecutor(threads)
        self._waiting: list[Job[Any]] = []
        self._running: list[Hashable] = []
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._running or self._waiting)

    def want(self, jobs: Iterable[Job[Any]]) -> None:
        """Run these, in order, in place of whatever was waiting. Those already running are not repeated."""
        self._waiting = [job for job in jobs if job.key not in self._running]
        self._start()

    def add(self, job: Job[Any]) -> None:
        self._waiting.append(job)
        self._start()

    def close(self) -> None:
        """Wait for the running jobs, and drop their results."""
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def _start(self) -> None:
        while self._pool and self._waiting and len(self._running) < self._threads:
            job = self._waiting.pop(0)
            self._running.append(job.key)
            self._pool.submit(job.work).add_done_callback(partial(self._finished.emit, job))

    def _deliver(self, job: Job[Any], future: Future[Any]) -> None:
        if not self._pool:
            return
        self._running.remove(job.key)
        error = future.exception()
        try:
            if error is None:
                job.done(future.result())
            elif isinstance(error, PhotoError):
                job.failed(error)
            else:
                logging.getLogger(__name__).error("Work on %s failed", job.about, exc_info=error)
                job.failed(PhotoError(job.about, str(error) or type(error).__name__))
        finally:
            self._start()
        if not self.busy:
            self.idle.emit()


class Workers(QObject):
    """Hands out lanes, so that one kind of work never queues behind another."""

    def lane(self, threads: int = 1) -> Lane:
        return Lane(threads, self)

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self.findChildren(Lane))

    def close(self) -> None:
        for lane in self.findChildren(Lane):
            lane.close()
