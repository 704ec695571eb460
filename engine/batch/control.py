"""Pausing and cancelling a batch, from any thread."""

from threading import Event


class Control:
    """Photos that have been begun are finished first."""

    def __init__(self) -> None:
        self._going, self._cancelled = Event(), Event()
        self._going.set()

    def pause(self) -> None:
        if not self.cancelled:
            self._going.clear()

    def resume(self) -> None:
        self._going.set()

    def cancel(self) -> None:
        self._cancelled.set()
        self._going.set()

    @property
    def paused(self) -> bool:
        return not self._going.is_set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def may_go_on(self) -> bool:
        """Waits out a pause."""
        self._going.wait()
        return not self.cancelled
